"""Accuracy of the small deep BiLSTM: on EWT, beside stock at equal size, or on Chinese."""

import argparse
from pathlib import Path
from typing import Any

from allennlp.common import Params

from benchmarks import harness, stock
from benchmarks.reporting import CORPORA, percent, print_table

EWT = {split: CORPORA / f"ewt/conll2012/{split}.gold_conll" for split in ("train", "dev", "test")}
VIEWS = ("overall", "predicates", "pipeline")


def small_config(dev: Path | None, **overrides: Any) -> Params:
    return harness.config("deep_bilstm_small", EWT["train"], dev, overrides)


def small_model(epochs: int | None = None) -> Path:
    """By default, with the config's own number of epochs."""
    if epochs is None:
        return harness.trained("deep_bilstm_small", small_config(EWT["dev"]))
    params = small_config(EWT["dev"], **{"trainer.num_epochs": epochs})
    return harness.trained(f"deep_bilstm_small_{epochs}", params)


def report(folder: Path, dev: Path, test: Path) -> None:
    results = {"dev": harness.evaluated(folder, dev), "test": harness.evaluated(folder, test)}
    print_table(
        ("F1", "roles, gold predicates", "predicates", "pipeline"),
        (
            (split, *(percent(metrics[f"f1-measure-{view}"]) for view in VIEWS))
            for split, metrics in results.items()
        ),
    )
    print(f"Trained in {harness.minutes(folder)} minutes")


def english(_: int) -> None:
    report(small_model(), EWT["dev"], EWT["test"])


def chinese(_: int) -> None:
    train, dev, test = (CORPORA / f"up2-chinese/{split}.conllup" for split in EWT)
    params = harness.config("deep_bilstm_zh", train, dev, vectors=harness.CHINESE_VECTORS)
    report(harness.trained("deep_bilstm_zh", params), dev, test)


def beside_stock(epochs: int) -> None:
    overrides = {"trainer.num_epochs": epochs}
    ours = small_config(None, **overrides)
    batch = ours["data_loader"]["batch_sampler"]["max_predicates"]
    theirs = stock.config(
        ours["model"]["num_layers"], ours["model"]["hidden_size"], batch, overrides
    )
    rows = []
    for name, params in (("ours", ours), ("stock", theirs)):
        folder = harness.trained(f"{name}_{epochs}_epochs", params)
        dev = harness.evaluated(folder, EWT["dev"]) if name == "ours" else stock.dev_metrics(folder)
        rows.append((name, percent(dev["f1-measure-overall"]), harness.minutes(folder)))
    print_table(("system", "dev F1", "minutes"), rows)


if __name__ == "__main__":
    parts = {"english": english, "stock": beside_stock, "chinese": chinese}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--epochs", type=int, default=2, help="for the comparison with stock")
    options = parser.parse_args()
    parts[options.part](options.epochs)
