"""Opens a joint model's file, and writes changed copies of its archive."""

import io
import json
from collections.abc import Mapping
from pathlib import Path

import torch

from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.models.joint.model import JointSrl
from srl_plugin.storage import archives


def load(path: Path) -> JointSrl:
    """The model of an archive or of an export, ready to predict."""
    model = JointSrl(vocabulary.stored_vocabulary(str(path)), initializer={"archive": str(path)})
    return model.eval()


def rewrite_archive(
    source: Path, output: Path, weights: Mapping[str, torch.Tensor], **changes: object
) -> None:
    """Copy an archive, with other weights and with `changes` to the fields of its blueprint."""
    contents = dict(archives.members(str(source)))
    blueprint_name = f"vocabulary/{vocabulary.BLUEPRINT}.txt"
    blueprint = {**json.loads(contents[blueprint_name]), **changes}
    contents[blueprint_name] = json.dumps(blueprint).encode() + b"\n"
    buffer = io.BytesIO()
    torch.save(weights, buffer)
    contents["weights.th"] = buffer.getvalue()
    archives.write(str(output), contents)
