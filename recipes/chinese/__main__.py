"""Trains the Chinese model: a teacher, and a small student that is distilled from it."""

import argparse
import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from more_itertools import sliced

from recipes.chinese import data, framing, stand_off, treebanks, variants, word_pieces
from recipes.chinese.script import folded
from recipes.common import (
    command,
    corpora,
    distillation,
    finishing,
    models,
    narrowing,
    pruning,
    training,
)
from recipes.common.stages import Workspace
from srl_plugin import Sentence
from srl_plugin.joint.characters import WordNetwork, spelled

_CONFIGS = Path(__file__).with_name("configs")
# The teacher has 120 heads, 3,072 units in each layer, and states of 768.
_PRUNING = pruning.Settings(num_heads=44, width=512, sample_size=900, layer_heads=6)
_NARROWING = narrowing.Settings(size=384, sample_size=1500)
_DISTILLATION = distillation.Settings(
    num_epochs=3, encoder_rate=4e-4, head_rate=8e-4, pieces=2048, trains_embeddings=True
)
# How many variants there are for each labelled sentence, for the teacher and for the student.
_TEACHER_VARIANTS, _STUDENT_VARIANTS = 0.2, 0.7
# Short sentences make the most variants for their cost.
_TEMPLATE_LENGTH = 45


class Recipe:
    def __init__(self, workspace: Workspace, options: argparse.Namespace) -> None:
        self._workspace, self._options = workspace, options
        splits = {name: data.corpus(options.corpus, name) for name in ("train", "dev", "test")}
        held_out = [*splits["dev"], *splits["test"], *corpora.labelled(options.held_out)]
        self._without_overlap = data.overlap_filter(held_out)
        further = list(corpora.labelled(options.labelled))
        self._public = data.merged(splits["train"], further, self._without_overlap)
        self._written = list(self._without_overlap(data.written_sentences()))
        self._corrected: list[Sentence] = []
        self._framed: list[Sentence] = []
        self._cores: dict[str, stand_off.Cores] = {}
        if options.stand_off:
            self._read_stand_off(stand_off.Sources(options.stand_off, further))
        self._parsed = treebanks.read(options.sources) if options.sources else {}
        name_folders = [variants.WRITTEN_NAMES, *options.names]
        held_out_text = "\n".join(sentence.text for sentence in held_out)
        self._names = variants.Names(name_folders, held_out_text, random.Random(0))
        self._dev = workspace.dataset("dev", map(folded, splits["dev"]))
        self._train = partial(training.train, workspace, dev=self._dev)

    def _read_stand_off(self, sources: stand_off.Sources) -> None:
        self._corrected = list(self._without_overlap(stand_off.read("roles.tsv", sources)))
        framed = self._without_overlap(stand_off.read("frames.tsv", sources))
        self._framed = list(framing.examples(map(folded, framed)))
        self._cores = stand_off.cores(sources)

    def _with_entities(self, sentence: Sentence) -> Sentence:
        known = self._cores.get(sentence.id)
        return folded(stand_off.with_entities(sentence, known) if known else sentence)

    def _for_training(self, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            yield folded(treebanks.with_syntax(self._with_entities(sentence), self._parsed))

    def first_teacher(self) -> Path:
        sentences = self._for_training([*self._public, *self._written])
        dataset = self._workspace.dataset("corpus", sentences)
        return self._train("first_teacher", _CONFIGS / "first_teacher.jsonnet", data=dataset)

    def templates(self, teacher: Path) -> list[tuple[Sentence, dict[int, str]]]:
        """The short sentences in the teacher's words, with the words that names can replace."""
        model = models.exported(finishing.export(self._workspace, teacher))
        templates = []
        sentences = [*self._public, *self._corrected]
        short = [sentence for sentence in sentences if len(sentence.words) <= _TEMPLATE_LENGTH]
        for batch in sliced(list(map(self._with_entities, short)), 500):
            alignments = WordNetwork(model.encode(batch), batch).alignments
            for sentence, found_words in zip(batch, alignments, strict=True):
                slots = variants.name_slots(sentence, self._cores.get(sentence.id, {}))
                templates.append(variants.in_words(sentence, found_words, slots))
        for sentence in map(folded, self._written):
            if len(sentence.words) < len(spelled(sentence).words):
                slots = variants.name_slots(sentence, {})
                templates.append((sentence, {start: kind for (start, _), kind in slots.items()}))
        return templates

    def teacher(self) -> tuple[Path, list[Sentence]]:
        """Its archive, and the labelled sentences for the student."""
        first = self.first_teacher()
        templates = self.templates(first)
        corrected = list(self._for_training(self._corrected))
        labelled = [*self._for_training([*self._public, *self._written]), *corrected]
        draw = partial(variants.drawn, templates, self._names)
        changed = list(draw(int(_TEACHER_VARIANTS * len(labelled))))
        # The first teacher has not seen the corrected sentences, so they come twice.
        sentences = [*labelled, *corrected, *changed]
        dataset = self._workspace.dataset("labelled", sentences)
        archive = self._train("teacher", _CONFIGS / "teacher.jsonnet", data=dataset, start=first)
        return archive, [*labelled, *labelled, *draw(int(_STUDENT_VARIANTS * len(labelled)))]

    def mixture(self, labelled: Sequence[Sentence]) -> Path:
        """What the student reads, with each character as a word."""
        options = self._options
        sentences = [*map(spelled, labelled), *self._framed]
        text = data.text(options.sources, options.text, self._without_overlap, known=sentences)
        sample = random.Random(0).sample(text, min(len(text), options.most_text))
        return self._workspace.dataset("mixture", [*sentences, *sample])

    def start(self, teacher: Path, mixture: Path) -> Path:
        """The model that the student starts from."""
        if self._options.start:
            return self._options.start
        pruned = pruning.prune(self._workspace, teacher, mixture, _PRUNING)
        narrowed = narrowing.narrow(self._workspace, pruned, mixture, _NARROWING)
        return word_pieces.reduce(self._workspace, narrowed)

    def build(self) -> Path:
        """The student's export."""
        workspace, framenet = self._workspace, self._options.framenet
        teacher, labelled = self.teacher()
        mixture = self.mixture(labelled)
        tables = framing.tables(self._framed, framenet) if framenet else None
        start = self.start(teacher, mixture)
        student = distillation.student_from(workspace, teacher, start, tables)
        student = distillation.distil(workspace, teacher, student, mixture, _DISTILLATION)
        return finishing.export(workspace, finishing.calibrate(workspace, student, self._dev))


def parser() -> argparse.ArgumentParser:
    arguments = command.parser_for(__package__, __doc__)
    add_folder = partial(arguments.add_argument, metavar="DIR", type=command.existing_path)
    add_folder("--corpus", required=True, help="what `srl corpus zh` wrote")
    add_folder("--sources", help="as for `srl corpus zh`: its treebanks, and the rest of its text")
    add_folder("--stand-off", help="the text that labels/stand_off refers to, beside --labelled")
    add_folder("--framenet", help="what `srl corpus framenet` wrote; without it, no frames")
    command.add_paths(arguments, "--names", "folders of further lists of names")
    command.add_most_text(arguments, default=45_000)
    return arguments


def main(arguments: Sequence[str] | None = None) -> None:
    command.run(
        lambda workspace, options: Recipe(workspace, options).build(),
        parser(),
        arguments,
        bundled="zh",
        stages=("first_teacher", "teacher", "pruning", "narrowing", "distillation"),
    )


if __name__ == "__main__":
    main()
