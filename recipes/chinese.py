"""Builds the bundled Chinese model: a teacher, a narrower copy that imitates it, and its export."""

import argparse
import logging
import pickle
import random
from pathlib import Path

from allennlp.models import load_archive

from benchmarks.reporting import RUNS
from recipes import chinese_pieces, chinese_teacher, chinese_unlabelled, imitating, narrowing
from recipes.imitating import Lesson
from recipes.stages import calibrated, exported_model, rewrite_archive
from srl_plugin import Sentence, pretrained
from srl_plugin.joint.characters import spelling
from srl_plugin.plugin.export.exporting import export
from srl_plugin.plugin.models.joint.model import JointSrl

# Of the teacher's 120 attention heads, and of the 3,072 feed-forward units in each layer.
_HEADS, _FEED_FORWARD_SIZE = 44, 512
_WIKIPEDIA_SENTENCES = 18_000
_FURTHER_STEPS = 1200
_EMBEDDINGS = "encoder.transformer.embeddings.word_embeddings.weight"


def stored_lessons(teacher: Path) -> dict[str, list[Lesson]]:
    """By the kind of their text."""
    path = RUNS / "zh-lessons.pickle"
    if not path.exists():
        model = exported_model(teacher)
        labelled = [tuple(spelling(own.words)) for own in chinese_teacher.labelled_sentences()]
        others = random.Random(0).sample(chinese_unlabelled.wikipedia(), _WIKIPEDIA_SENTENCES)
        texts = {
            "labelled": set(labelled),
            "everyday": set(chinese_unlabelled.everyday()).difference(labelled),
            "other": {*chinese_unlabelled.news(), *others}.difference(labelled),
        }
        lessons = {
            kind: imitating.lessons(model, list(map(Sentence, sorted(own))))
            for kind, own in texts.items()
        }
        path.write_bytes(pickle.dumps(lessons))
    return pickle.loads(path.read_bytes())


def distil(source: Path, output: Path) -> None:
    lessons = stored_lessons(source)
    # What has labels behind it, or is nearest to users' text, comes in every pass.
    core = [*lessons["labelled"], *lessons["everyday"]]
    course = [*core, *lessons["other"]]
    passes = (course, [*core, *lessons["other"][::2]], core)
    teacher = load_archive(source).model.eval()
    student = narrowing.narrowed(
        teacher, course, num_heads=_HEADS, width=_FEED_FORWARD_SIZE, sample_size=900
    )
    noise = random.Random(0)
    steps = [batch for own in passes for batch in imitating.batches(teacher, own, noise)]
    imitating.train(student, teacher, steps)
    further = imitating.batches(teacher, course, random.Random(1))[:_FURTHER_STEPS]
    imitating.train(student, teacher, further, pace=0.5)
    save(student, source, output)


def save(student: JointSrl, source: Path, output: Path) -> None:
    """The teacher's archive, with the student's weights and a tokenizer that reads any script."""
    tokenizer, rows = chinese_pieces.reduced(student.blueprint.tokenizer, student.word_pieces)
    weights = student.state_dict()
    weights[_EMBEDDINGS] = weights[_EMBEDDINGS][rows]
    encoder = {**narrowing.shape_of(student), "vocab_size": len(rows)}
    rewrite_archive(source, output, weights, {"encoder": encoder, "tokenizer": tokenizer})


def train() -> Path:
    """The student's archive."""
    distilled = RUNS / "zh-distilled.tar.gz"
    if not distilled.exists():
        distil(chinese_teacher.trained_teacher(), distilled)
    return calibrated(distilled, chinese_teacher.dev_file())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", default=pretrained.resolve("zh"))
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO)
    export(str(train()), options.output)


if __name__ == "__main__":
    main()
