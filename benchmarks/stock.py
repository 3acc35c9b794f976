"""AllenNLP's own BiLSTM labeller, as a baseline."""

from importlib import import_module
from pathlib import Path
from typing import Any

from allennlp.common import Params
from allennlp.data.data_loaders import SimpleDataLoader
from allennlp.models import load_archive
from allennlp.training.util import evaluate

from benchmarks import harness
from benchmarks.reporting import CORPORA, RUNS


def corpus(split: str) -> Path:
    """EWT with XX for each POS tag, since emoticons break the stock reader's trees."""
    folder = RUNS / "stock-corpus" / split
    folder.mkdir(parents=True, exist_ok=True)
    source = CORPORA / f"ewt/conll2012/{split}.gold_conll"
    rows = (line.split(" ") for line in source.read_text("utf-8").split("\n"))
    lines = (" ".join([*row[:4], "XX", *row[5:]] if len(row) > 10 else row) for row in rows)
    (folder / source.name).write_text("\n".join(lines), "utf-8")
    return folder


def config(layers: int, hidden: int, batch: int, overrides: dict[str, Any]) -> Params:
    import_module("allennlp_models.structured_prediction")
    sizes = {"LAYERS": layers, "HIDDEN": hidden, "BATCH": batch}
    return harness.config("stock_bilstm", corpus("train"), None, overrides, **sizes)


def dev_metrics(folder: Path) -> dict[str, float]:
    import_module("allennlp_models.structured_prediction")
    archive = load_archive(folder / "model.tar.gz")
    instances = list(archive.dataset_reader.read(str(corpus("dev"))))
    # A tag that training never saw would be a KeyError. Scoring reads the metadata's own copy.
    known = archive.model.vocab.get_token_to_index_vocabulary("labels")
    for instance in instances:
        instance["tags"].labels = [tag if tag in known else "O" for tag in instance["tags"].labels]
    instances.sort(key=lambda instance: len(instance["tokens"]))
    loader = SimpleDataLoader(instances, 64)
    loader.index_with(archive.model.vocab)
    return evaluate(archive.model, loader)
