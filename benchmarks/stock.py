"""AllenNLP's own BiLSTM labeller, as a baseline."""

from importlib import import_module
from pathlib import Path
from typing import Any

from allennlp.common import Params

from benchmarks import harness


def corpus(split: str) -> Path:
    """EWT with XX for each POS tag, since emoticons break the stock reader's trees."""
    folder = harness.RUNS / "stock-corpus" / split
    folder.mkdir(parents=True, exist_ok=True)
    source = harness.CORPORA / f"ewt/conll2012/{split}.gold_conll"
    rows = (line.split(" ") for line in source.read_text("utf-8").split("\n"))
    lines = (" ".join([*row[:4], "XX", *row[5:]] if len(row) > 10 else row) for row in rows)
    (folder / source.name).write_text("\n".join(lines), "utf-8")
    return folder


def config(layers: int, hidden: int, batch: int, overrides: dict[str, Any]) -> Params:
    import_module("allennlp_models.structured_prediction")
    sizes = {"LAYERS": layers, "HIDDEN": hidden, "BATCH": batch}
    return harness.config("stock_bilstm", corpus("train"), None, overrides, **sizes)
