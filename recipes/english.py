"""Trains the bundled English model on a teacher's labels and on gold data, and exports it."""

import argparse
import random
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from recipes import english_data, pruning
from recipes.stages import stage, written
from srl_plugin import Sentence, pretrained
from srl_plugin.plugin.export.exporting import export

_FEED_FORWARD_SIZE = 1024


def gold_sentences() -> list[Sentence]:
    sentences = [*english_data.ewt("train"), *english_data.written_sentences()]
    return random.Random(0).sample(sentences, len(sentences))


def finishing_sentences() -> Iterable[Sentence]:
    """PropBank's examples, which often leave modifiers out, are only in the teacher's labels."""
    return chain(gold_sentences(), english_data.written_sentences())


def train(silver: Path) -> Path:
    """The last stage's archive."""
    gold = written("gold", gold_sentences)
    warmed_up = stage("student_warm_up", gold)
    pruned = warmed_up.with_name("pruned.tar.gz")
    if not pruned.exists():
        pruning.prune(warmed_up, gold, _FEED_FORWARD_SIZE, pruned)

    def mixture() -> Iterable[Sentence]:
        return chain(english_data.with_noise(english_data.silver(silver)), gold_sentences())

    taught = stage("student_silver", written("mixture", mixture), start=pruned)
    return stage("student_gold", written("finishing", finishing_sentences), start=taught)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("silver", type=Path, help="srl_jsonl from recipes.teacher, or a folder")
    parser.add_argument("--output", default=pretrained.resolve("en"))
    options = parser.parse_args()
    export(str(train(options.silver)), options.output)


if __name__ == "__main__":
    main()
