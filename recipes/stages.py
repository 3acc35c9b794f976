"""The steps of a recipe. Each keeps its result among the runs, and is not done twice."""

import io
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import torch
from allennlp.common import Params
from allennlp.data.data_loaders import SimpleDataLoader
from allennlp.models import load_archive

from benchmarks import harness
from benchmarks.reporting import RUNS
from recipes import english_data
from srl_plugin import Sentence, formats
from srl_plugin.joint.exported import ExportedModel
from srl_plugin.plugin.dataset_readers.vocabulary import BLUEPRINT
from srl_plugin.plugin.export.exporting import export
from srl_plugin.plugin.models.joint.calibrating import calibrate
from srl_plugin.storage import archives


def written(name: str, sentences: Callable[[], Iterable[Sentence]]) -> Path:
    path = RUNS / f"{name}.jsonl"
    if not path.exists():
        RUNS.mkdir(parents=True, exist_ok=True)
        formats.write(sentences(), path, "srl_jsonl")
    return path


def stage(config: str, data: Path, start: Path | None = None, dev: Path | None = None) -> Path:
    """Train a config from configs/, validating on `dev` or else on EWT dev. Gives the archive."""
    variables = {
        "SRL_TRAIN_DATA_PATH": data,
        "SRL_VALIDATION_DATA_PATH": dev or english_dev(),
        "SRL_LEXICON_PATH": english_data.PROPBANK,
        "SRL_ARCHIVE_PATH": start,
    }
    path = Path(__file__).with_name("configs") / f"{config}.jsonnet"
    params = Params.from_file(path, ext_vars={name: str(own) for name, own in variables.items()})
    return harness.trained(config, params) / "model.tar.gz"


def exported_model(archive: Path) -> ExportedModel:
    """In 8 bits, in which it reads a large corpus soonest."""
    path = str(archive.with_name("export.tar.gz"))
    export(str(archive), path)
    return ExportedModel(dict(archives.members(path)), path)


def calibrated(source: Path, dev: Path) -> Path:
    """A copy of an archive, whose scores are fitted to the development data."""
    archive, output = load_archive(source), source.with_name(f"calibrated-{source.name}")
    model, instances = archive.model, list(archive.validation_dataset_reader.read(dev))
    calibrate(model, model.task, SimpleDataLoader(instances, batch_size=64, vocab=model.vocab))
    rewrite_archive(source, output, model.state_dict(), {})
    return output


def english_dev() -> Path:
    return written("dev", lambda: english_data.ewt("dev"))


def rewrite_archive(
    source: Path, output: Path, weights: Mapping[str, torch.Tensor], changes: Mapping[str, object]
) -> None:
    """Copy a joint model's archive, with other weights and with `changes` to its blueprint."""
    contents, stored = dict(archives.members(str(source))), f"vocabulary/{BLUEPRINT}.txt"
    blueprint = {**json.loads(contents[stored]), **changes}
    torch.save(weights, buffer := io.BytesIO())
    contents |= {stored: json.dumps(blueprint).encode() + b"\n", "weights.th": buffer.getvalue()}
    archives.write(str(output), contents)
