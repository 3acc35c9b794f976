"""Training and scoring for the benchmarks."""

import time
from pathlib import Path
from typing import Any

from allennlp.commands.train import TrainModel, train_model
from allennlp.common import Params
from allennlp.common.util import prepare_environment
from allennlp.data import DataLoader, DatasetReader
from allennlp.models import Model, load_archive
from allennlp.predictors import Predictor
from allennlp.training.util import evaluate

import srl_plugin.plugin  # noqa: F401
from benchmarks.reporting import CORPORA, ROOT, RUNS, remembered
from srl_plugin import Sentence, formats
from srl_plugin.formats import srl_jsonl
from srl_plugin.language.parsing import parse
from srl_plugin.storage import runs

CONFIGS = ROOT / "training_config"
ENGLISH_VECTORS = CORPORA / "vectors.en.100d.txt.gz"
CHINESE_VECTORS = "spacy:zh_core_web_md"


def config(
    name: str,
    train: Path,
    dev: Path | None,
    overrides: dict[str, Any] | None = None,
    vectors: Path | str = ENGLISH_VECTORS,
    **variables: Any,
) -> Params:
    """`name` is a config in training_config/ or in this folder."""
    variables |= {"SRL_TRAIN_DATA_PATH": train, "SRL_VALIDATION_DATA_PATH": dev}
    variables |= {"SRL_VECTORS_PATH": vectors}
    [path] = ROOT.glob(f"[bt]*/{name}.jsonnet")
    params = Params.from_file(path, overrides or {}, {k: str(v) for k, v in variables.items()})
    params["trainer"]["cuda_device"] = -1
    if dev is None:
        del params["validation_data_path"]
    return params


def trained(run: str, params: Params) -> Path:
    """The folder of an `allennlp train` run, with the whole run's seconds in seconds.txt."""
    folder = RUNS / run
    if not runs.is_finished(folder):
        start = time.perf_counter()
        train_model(params, folder, force=True, file_friendly_logging=True)
        (folder / "seconds.txt").write_text(f"{time.perf_counter() - start:.0f}")
    return folder


def minutes(folder: Path) -> str:
    return f"{int((folder / 'seconds.txt').read_text()) / 60:.1f}"


def training_loop(params: Params, folder: Path) -> TrainModel:
    """A run with no archive and no log file, for when there are many."""
    folder.mkdir(parents=True, exist_ok=True)
    prepare_environment(params)
    params["trainer"]["checkpointer"] = None
    return TrainModel.from_params(params, serialization_dir=str(folder), local_rank=0)


def reader_of(params: Params) -> DatasetReader:
    return DatasetReader.from_params(params["validation_dataset_reader"].duplicate())


def metrics(model: Model, reader: DatasetReader, data: Path) -> dict[str, float]:
    loader = DataLoader.from_params(Params({"batch_size": 64}), reader=reader, data_path=str(data))
    loader.index_with(model.vocab)
    return evaluate(model, loader)


def evaluated(folder: Path, data: Path) -> dict[str, float]:
    def measure() -> dict[str, float]:
        archive = load_archive(folder / "model.tar.gz")
        return metrics(archive.model, archive.validation_dataset_reader, data)

    return remembered(folder / f"metrics.{data.name}.json", measure)


def parsed_copy(source: Path, form: str, parser: str, name: str) -> Path:
    """A corpus with a parser's trees, so that many runs need not each parse it."""
    path = RUNS / "parsed" / f"{name}.jsonl"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        formats.write(parse(formats.read(source, form), parser), path, "srl_jsonl")
    return path


def predictor_of(folder: Path, **arguments: Any) -> Predictor:
    return Predictor.from_archive(load_archive(folder / "model.tar.gz"), extra_args=arguments)


def predictions(predictor: Predictor, data: Path) -> list[Sentence]:
    """What `allennlp predict --use-dataset-reader` gives."""
    instances = list(predictor._dataset_reader.read(str(data)))
    return list(map(srl_jsonl.from_json, predictor.predict_batch_instance(instances)))
