"""Trains the Chinese model: a teacher, and a small student that is distilled from it."""

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from recipes.chinese import data, treebanks, word_pieces
from recipes.chinese.script import folded
from recipes.common import command, corpora, distillation, finishing, pruning, training
from recipes.common.stages import Workspace

_CONFIGS = Path(__file__).with_name("configs")
# The teacher has 120 heads, and a width of 3,072.
_PRUNING = pruning.Settings(num_heads=44, width=512, sample_size=900)


def build(workspace: Workspace, options: argparse.Namespace) -> Path:
    splits = {name: data.corpus(options.corpus, name) for name in ("train", "dev", "test")}
    without_overlap = data.overlap_filter(
        [*splits["dev"], *splits["test"], *corpora.labelled(options.held_out)]
    )
    parsed = treebanks.read(options.sources) if options.sources else {}
    corpus = [folded(treebanks.with_syntax(sentence, parsed)) for sentence in splits["train"]]
    further = [*data.written_sentences(), *without_overlap(corpora.labelled(options.labelled))]
    labelled = [*corpus, *map(folded, further)]
    text = data.distillation_text(labelled, options.sources, options.text, without_overlap)
    text_path = workspace.dataset("text", text)
    dev = workspace.dataset("dev", map(folded, splits["dev"]))
    train = partial(training.train, workspace, dev=dev)

    corpus_path = workspace.dataset("corpus", corpus)
    teacher = train("teacher_corpus", _CONFIGS / "teacher_corpus.jsonnet", data=corpus_path)
    labelled_path = workspace.dataset("labelled", labelled)
    teacher = train("teacher", _CONFIGS / "teacher.jsonnet", data=labelled_path, start=teacher)

    if options.start:
        student = distillation.student_from(workspace, teacher, options.start)
    else:
        student = pruning.prune(workspace, teacher, text_path, _PRUNING)
        student = word_pieces.reduce(workspace, student)
    student = distillation.distil(workspace, teacher, student, text_path, distillation.Settings())
    return finishing.export(workspace, finishing.calibrate(workspace, student, dev))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = command.parser_for(__package__, __doc__)
    add_folder = partial(parser.add_argument, metavar="DIR", type=command.existing_path)
    add_folder("--corpus", required=True, help="what `srl corpus zh` wrote")
    add_folder("--sources", help="as for `srl corpus zh`: its treebanks, and the rest of its text")
    stages = ("teacher_corpus", "teacher", "pruning", "distillation")
    command.run(build, parser, arguments, bundled="zh", stages=stages)


if __name__ == "__main__":
    main()
