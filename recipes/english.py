"""Trains the bundled English model on a teacher's labels and on gold data, and exports it."""

import argparse
import logging
import random
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from allennlp.models import load_archive

from recipes import english_data, imitating, narrowing, pruning
from recipes.stages import calibrated, english_dev, exported_model, rewrite_archive, stage, written
from srl_plugin import Sentence, pretrained
from srl_plugin.plugin.export.exporting import export

_WIDE_FEED_FORWARD_SIZE = 1024
# Of the wide model's 72 attention heads, and of its feed-forward units in each layer.
_HEADS, _FEED_FORWARD_SIZE = 32, 480
_PASSES = 2


def gold_sentences() -> list[Sentence]:
    sentences = [*english_data.ewt("train"), *english_data.written_sentences()]
    return random.Random(0).sample(sentences, len(sentences))


def finishing_sentences() -> Iterable[Sentence]:
    """PropBank's examples, which often leave modifiers out, are only in the teacher's labels."""
    return chain(gold_sentences(), english_data.written_sentences())


def wide_model(silver: Path) -> Path:
    gold = written("gold", gold_sentences)
    warmed_up = stage("student_warm_up", gold)
    pruned = warmed_up.with_name("pruned.tar.gz")
    if not pruned.exists():
        pruning.prune(warmed_up, gold, _WIDE_FEED_FORWARD_SIZE, pruned)

    def mixture() -> Iterable[Sentence]:
        return chain(english_data.with_noise(english_data.silver(silver)), gold_sentences())

    taught = stage("student_silver", written("mixture", mixture), start=pruned)
    return stage("student_gold", written("finishing", finishing_sentences), start=taught)


def distil(source: Path, silver: Path, output: Path) -> None:
    """A copy with under half the multiplications learns from the wide model and from its data."""
    exported = exported_model(source)
    gold = imitating.lessons(exported, gold_sentences())
    others = imitating.lessons(exported, [*english_data.with_noise(english_data.silver(silver))])
    teacher = load_archive(source).model.eval()
    student = narrowing.narrowed(
        teacher, [*gold, *others], num_heads=_HEADS, width=_FEED_FORWARD_SIZE, sample_size=2700
    )
    noise, course = random.Random(0), [*gold, *gold, *others]
    steps = [batch for _ in range(_PASSES) for batch in imitating.batches(teacher, course, noise)]
    imitating.train(student, teacher, steps)
    rewrite_archive(source, output, student.state_dict(), {"encoder": narrowing.shape_of(student)})


def train(silver: Path) -> Path:
    """The last stage's archive."""
    wide = wide_model(silver)
    narrow = wide.with_name("narrow.tar.gz")
    if not narrow.exists():
        distil(wide, silver, narrow)
    return calibrated(narrow, english_dev())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("silver", type=Path, help="srl_jsonl from recipes.teacher, or a folder")
    parser.add_argument("--output", default=pretrained.resolve("en"))
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO)
    export(str(train(options.silver)), options.output)


if __name__ == "__main__":
    main()
