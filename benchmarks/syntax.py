"""The gain of the syntax constraint on EWT, with the corpus's trees and with a parser's."""

import argparse
from collections.abc import Sequence

import srl_plugin
from benchmarks import bundled
from benchmarks.deep_bilstm import small_model
from benchmarks.reporting import percent, print_table
from srl_plugin import Sentence
from srl_plugin.language.parsing import parse

PARSER = "en_core_web_sm"
PENALTIES = (0.5, 1, 2, 3, 5, 20)


def f1(model: str, gold: Sequence[Sentence], penalty: float) -> float:
    labeller = srl_plugin.load(model, auxiliaries=True, constraints={"syntax": penalty})
    return bundled.scores(gold, bundled.labelled(labeller, gold))["f1-measure-overall"]


def row(model: str, dev: Sequence[Sentence], test: Sequence[Sentence]) -> list[object]:
    """The penalty is chosen on the development data."""
    on_dev = {penalty: f1(model, dev, penalty) for penalty in PENALTIES}
    print({penalty: percent(score) for penalty, score in on_dev.items()}, flush=True)
    best = max(PENALTIES, key=on_dev.__getitem__)
    return [best, percent(on_dev[best]), percent(f1(model, test, best))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="by default, deep_bilstm_small is trained")
    parser.add_argument("--epochs", type=int, default=5, help="of that training")
    options = parser.parse_args()
    model = options.model or str(small_model(options.epochs))
    splits = [bundled.ewt("dev"), bundled.ewt("test")]
    print_table(
        ("trees", "penalty", "dev F1", "test F1"),
        [
            ("none", 0, *(percent(f1(model, split, 0)) for split in splits)),
            (PARSER, *row(model, *(list(parse(split, PARSER)) for split in splits))),
            ("gold", *row(model, *splits)),
        ],
    )


if __name__ == "__main__":
    main()
