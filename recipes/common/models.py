"""Opens a joint model's file, and writes changed copies of its archive."""

import io
import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

import torch

from srl_plugin.joint.exported import ExportedModel
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.models.joint.model import JointSrl
from srl_plugin.storage import archives

_WEIGHTS = "weights.th"


def load(path: Path) -> JointSrl:
    """The model of an archive or of an export, ready to predict."""
    model = JointSrl(vocabulary.stored_vocabulary(str(path)), initializer={"archive": str(path)})
    return model.eval()


def exported(path: Path) -> ExportedModel:
    return ExportedModel(dict(archives.members(str(path))), str(path))


def write_archive(source: Path, output: Path, model: JointSrl) -> None:
    """Archive a model with its own vocabulary, under the config of the archive `source`."""
    contents = {archives.CONFIG: dict(archives.members(str(source)))[archives.CONFIG]}
    with tempfile.TemporaryDirectory() as folder:
        model.vocab.save_to_files(folder)
        for path in sorted(Path(folder).glob("*.txt")):
            contents[f"vocabulary/{path.name}"] = path.read_bytes()
    archives.write(str(output), {**contents, _WEIGHTS: _saved(model.state_dict())})


def _saved(weights: Mapping[str, torch.Tensor]) -> bytes:
    buffer = io.BytesIO()
    torch.save(weights, buffer)
    return buffer.getvalue()


def rewrite_archive(
    source: Path, output: Path, weights: Mapping[str, torch.Tensor], **changes: object
) -> None:
    """Copy an archive, with other weights and with `changes` to the fields of its blueprint."""
    contents = dict(archives.members(str(source)))
    blueprint_name = f"vocabulary/{vocabulary.BLUEPRINT}.txt"
    blueprint = {**json.loads(contents[blueprint_name]), **changes}
    contents[blueprint_name] = json.dumps(blueprint).encode() + b"\n"
    contents[_WEIGHTS] = _saved(weights)
    archives.write(str(output), contents)
