"""Trains the English model: a teacher labels text, and a small student learns from the labels."""

import argparse
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from recipes.common import command, corpora, finishing, labelling, pruning, training
from recipes.common.stages import Workspace
from recipes.english import data, propbank_examples
from srl_plugin.formats import lexicon
from srl_plugin.language.table import ENGLISH

_CONFIGS = Path(__file__).with_name("configs")
# The lowest 6 layers of MiniLM have 72 heads, and a width of 1,536.
_PRUNING = pruning.Settings(num_heads=32, width=480, sample_size=2700)
_TEXT_LENGTHS = range(4, 61)


def build(workspace: Workspace, options: argparse.Namespace) -> Path:
    frames = options.frames or options.ewt / "frames"
    ewt = data.ewt(options.ewt, options.treebank)
    without_overlap = data.overlap_filter(
        chain(ewt["dev"], ewt["test"], corpora.labelled(options.held_out))
    )
    written = data.written_sentences()
    gold = [*ewt["train"], *written, *without_overlap(corpora.labelled(options.labelled))]
    examples = []
    if options.examples:
        examples = list(without_overlap(propbank_examples.read(options.examples, frames)))
    text = without_overlap(corpora.unlabelled(options.text, ENGLISH, ENGLISH.split))
    text = corpora.usable(text, _TEXT_LENGTHS, known=[*gold, *examples])
    to_label = workspace.dataset("text", chain(text, examples))
    dev = workspace.dataset("dev", ewt["dev"])
    train = partial(training.train, workspace, dev=dev, lexicon=frames)

    teacher = options.teacher
    if teacher is None:
        with_examples = workspace.dataset("with_examples", [*gold, *data.rare(examples, gold)])
        archive = train("teacher", _CONFIGS / "teacher.jsonnet", data=with_examples)
        teacher = finishing.export(workspace, archive)
    labels = labelling.label(workspace, teacher, to_label)

    student = options.start
    if student is None:
        warm_up = workspace.dataset("gold", gold)
        student = train("warm_up", _CONFIGS / "warm_up.jsonnet", data=warm_up)
        student = pruning.prune(workspace, student, warm_up, _PRUNING)
    silver = data.with_trusted_senses(corpora.labelled([labels]), lexicon.read(str(frames)), gold)
    mixture = workspace.dataset("mixture", chain(data.without_some_stops(silver), gold))
    student = train("student", _CONFIGS / "student.jsonnet", data=mixture, start=student)

    # The model-written sentences count twice.
    finish = workspace.dataset("finish", [*gold, *written])
    student = train("finish", _CONFIGS / "finish.jsonnet", data=finish, start=student)
    return finishing.export(workspace, finishing.calibrate(workspace, student, dev))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = command.parser_for(__package__, __doc__)
    add_folder = partial(parser.add_argument, metavar="DIR", type=command.existing_path)
    add_folder("--ewt", required=True, help="what `srl corpus ewt` wrote")
    add_folder("--frames", help="PropBank 3.1's frame files (default: frames/ in --ewt)")
    add_folder("--examples", help="PropBank 3.4's frame files, for their example sentences")
    command.add_paths(parser, "--treebank", "EWT's trees in CoNLL-U, which teach arguments' heads")
    parser.add_argument(
        "--teacher", metavar="MODEL", type=command.model_path, help="a teacher that is trained"
    )
    stages = ("teacher", "warm_up", "pruning", "student", "finish")
    command.run(build, parser, arguments, bundled="en", stages=stages)


if __name__ == "__main__":
    main()
