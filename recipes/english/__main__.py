"""Trains the English model: a teacher, and a small student that is distilled from it."""

import argparse
import random
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from recipes.common import command, corpora, distillation, finishing, pruning, training
from recipes.common.stages import Workspace
from recipes.english import completion, data, framing, propbank_examples
from srl_plugin import Sentence
from srl_plugin.formats import lexicon
from srl_plugin.language.table import ENGLISH

_CONFIGS = Path(__file__).with_name("configs")
# The lowest 6 layers of MiniLM have 72 heads, and a width of 1,536.
_PRUNING = pruning.Settings(num_heads=32, width=480, sample_size=2700)
_DISTILLATION = distillation.Settings(
    num_epochs=4, encoder_rate=4e-4, head_rate=1.2e-3, pieces=2048
)
_TEXT_LENGTHS = range(4, 51)


class Recipe:
    def __init__(self, workspace: Workspace, options: argparse.Namespace) -> None:
        self._workspace, self._options = workspace, options
        self._rolesets = options.frames or options.ewt / "frames"
        ewt = data.ewt(options.ewt, options.treebank)
        held_out = [*ewt["dev"], *ewt["test"], *corpora.labelled(options.held_out)]
        self._without_overlap = data.overlap_filter(held_out)
        self._senses = {*lexicon.read(str(self._rolesets)).frames, *data.sense_counts(ewt["train"])}
        self._gold = [*ewt["train"], *self._checked(corpora.labelled(options.labelled))]
        self._examples: list[Sentence] = []
        if options.examples:
            examples = self._checked(propbank_examples.read(options.examples, self._rolesets))
            self._examples = data.rare(examples, self._gold)
        self._dev = workspace.dataset("dev", ewt["dev"])
        self._train = partial(training.train, workspace, dev=self._dev, lexicon=self._rolesets)

    def _checked(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        return list(data.with_known_senses(self._without_overlap(sentences), self._senses))

    def teacher(self) -> tuple[Path, list[Sentence]]:
        """Its archive, and the labelled sentences that it learned from."""
        workspace = self._workspace
        with_examples = workspace.dataset("with_examples", 2 * self._gold + self._examples)
        first = self._train("role_teacher", _CONFIGS / "role_teacher.jsonnet", data=with_examples)

        model_labelled = list(self._without_overlap(data.model_labelled(self._options.stand_off)))
        corrected = self._checked(sentence for sentence in model_labelled if sentence.complete)
        partly = workspace.dataset("partly", (s for s in model_labelled if not s.complete))
        completed = completion.complete(workspace, finishing.export(workspace, first), partly)
        labelled = [*self._gold, *corrected, *corpora.labelled([completed])]

        counts = workspace.dataset("counts", data.checked_senses(labelled))
        twice = [sentence for sentence in labelled if not data.has_only_senses(sentence)]
        archive = self._train(
            "teacher",
            _CONFIGS / "teacher.jsonnet",
            data=workspace.dataset("labelled", labelled + twice),
            start=first,
            overrides={"vocabulary.sense_counts": str(counts)},
        )
        return archive, labelled

    def text(self, known: Sequence[Sentence]) -> list[Sentence]:
        text = corpora.unlabelled(self._options.text, ENGLISH, ENGLISH.split)
        usable = list(corpora.usable(self._without_overlap(text), _TEXT_LENGTHS, known))
        sample = random.Random(0).sample(usable, min(len(usable), self._options.most_text))
        return list(data.without_some_stops(sample))

    def start(self) -> Path:
        """The model that the student starts from."""
        if self._options.start:
            return self._options.start
        gold = self._workspace.dataset("gold", self._gold)
        warmed_up = self._train("warm_up", _CONFIGS / "warm_up.jsonnet", data=gold)
        return pruning.prune(self._workspace, warmed_up, gold, _PRUNING)

    def build(self) -> Path:
        workspace, options = self._workspace, self._options
        text = self.text(known=self._gold)
        teacher, labelled = self.teacher()
        known = {sentence.words for sentence in labelled}
        text = [sentence for sentence in text if sentence.words not in known]
        # PropBank's examples often leave modifiers out, so only their senses are learned.
        sentences = [*labelled, *map(data.without_roles, self._examples), *text]
        inputs = framing.Inputs(teacher, self._rolesets, options.framenet, options.parser)
        framenet = framing.framenet_sentences(inputs, self._without_overlap)
        mixture, tables = framing.label(workspace, inputs, sentences, framenet)
        student = distillation.student_from(
            workspace, teacher, self.start(), tables, marks_capitals=True
        )
        student = distillation.distil(workspace, teacher, student, mixture, _DISTILLATION)
        return finishing.export(workspace, finishing.calibrate(workspace, student, self._dev))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = command.parser_for(__package__, __doc__)
    add_folder = partial(parser.add_argument, metavar="DIR", type=command.existing_path)
    add_folder("--ewt", required=True, help="what `srl corpus ewt` wrote")
    add_folder("--frames", help="PropBank 3.1's frame files (default: frames/ in --ewt)")
    add_folder("--examples", help="PropBank 3.4's frame files, for their example sentences")
    add_folder("--stand-off", help="the corpus whose sentences labels/stand_off refers to")
    add_folder("--framenet", help="what `srl corpus framenet` wrote, which teaches frames")
    command.add_paths(parser, "--treebank", "EWT's trees in CoNLL-U, for heads and entities")
    parser.add_argument(
        "--parser",
        metavar="MODEL",
        type=command.model_path,
        help="a frame parser's export, which chooses among a sense's frames in other text",
    )
    command.add_most_text(parser, default=70_000)
    stages = ("role_teacher", "teacher", "warm_up", "pruning", "distillation")
    command.run(
        lambda workspace, options: Recipe(workspace, options).build(),
        parser,
        arguments,
        bundled="en",
        stages=stages,
    )


if __name__ == "__main__":
    main()
