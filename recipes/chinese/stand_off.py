"""The committed labels of sentences whose text is elsewhere.

A reference is the id of a labelled corpus's sentence, or a place in a folder of text:
"news/voa:12:0-45" is the first 45 characters of line 12 of news/voa.txt. Each character is a word.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from recipes.common import notation
from srl_plugin import Sentence
from srl_plugin.annotation.sentence import Span
from srl_plugin.annotation.text import characters_of
from srl_plugin.errors import located
from srl_plugin.storage import files

FOLDER = Path(__file__).with_name("labels") / "stand_off"
_PLACE = re.compile(r"(?P<file>.+):(?P<line>[0-9]+):(?P<start>[0-9]+)-(?P<end>[0-9]+)")


class Sources:
    """Finds the sentence that a reference names."""

    def __init__(self, folder: Path, labelled: Iterable[Sentence]) -> None:
        self._labelled = {sentence.id: sentence for sentence in labelled}
        self._lines = cache(lambda name: files.whole_text(f"{folder / name}.txt").split("\n"))

    def __call__(self, reference: str) -> Sentence | None:
        place = _PLACE.fullmatch(reference)
        if reference in self._labelled or place is None:
            return self._labelled.get(reference)
        lines, number = self._lines(place["file"]), int(place["line"])
        text = "".join(lines[number - 1 : number])[int(place["start"]) : int(place["end"])]
        return Sentence(tuple(characters_of(text)), text=text, id=reference)


class Core(NamedTuple):
    """The core of a thing that an argument names."""

    span: Span
    # "person", "firm" or "place" for such a name, and otherwise "".
    kind: str


# For each span that is an argument, its cores. A clause has none.
Cores = dict[Span, list[Core]]


def cores(sources: Sources) -> dict[str, Cores]:
    """By the sentence's id. A cell of the file is an argument and its cores: "0-9 3-5:person"."""
    path, by_id = FOLDER / "entities.tsv", {}
    for number, line in files.numbered_lines(str(path)):
        with located(f"{path}:{number}"):
            reference, *cells = line.rstrip().split("\t")
            by_id[notation.referenced(reference, sources).id] = dict(map(_cell, cells))
    return by_id


def _cell(cell: str) -> tuple[Span, list[Core]]:
    argument, *items = cell.split()
    parts = (item.partition(":") for item in items)
    return notation.span_of(argument), [Core(notation.span_of(at), kind) for at, _, kind in parts]


def with_entities(sentence: Sentence, known: Cores) -> Sentence:
    entities = {span: tuple(core.span for core in found) for span, found in known.items()}
    predicates = []
    for predicate in sentence.predicates:
        arguments = tuple(
            replace(argument, entities=entities.get((argument.start, argument.end)))
            for argument in predicate.arguments
        )
        predicates.append(predicate.changed(arguments=arguments))
    return sentence.with_predicates(predicates)


def read(name: str, sources: Sources) -> Iterator[Sentence]:
    """A file in the recipes' notation."""
    return notation.read(FOLDER / name, sources)
