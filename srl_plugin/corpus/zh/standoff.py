"""The file of labels, which points into the sources and holds none of their text.

A line is a sentence, with tabs between its cells:

    dev    drcd:dev:7:2    31-37    0a1b2c3d    1-3 ARG0:0-1 ARG1:3-5

They are its split, its id, its characters within a passage, the CRC-32 of those, and then a cell
for each predicate: its words, and each argument's role and words. A range leaves out its end.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from srl_plugin.errors import SrlError
from srl_plugin.storage import files


@dataclass(frozen=True)
class Span:
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.start}-{self.end}"


@dataclass(frozen=True)
class Proposition:
    predicate: Span
    arguments: list[tuple[str, Span]]


@dataclass(frozen=True)
class Entry:
    """The labels of one sentence."""

    split: str
    id: str
    characters: Span
    checksum: str
    propositions: list[Proposition]


def checksum_of(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def source_and_passage(sentence_id: str) -> tuple[str, str]:
    """An id is SOURCE:PASSAGE, or SOURCE:PART:PARAGRAPH:SENTENCE where a passage is a paragraph.

    >>> source_and_passage("hk:12"), source_and_passage("drcd:dev:7:2")
    (('hk', '12'), ('drcd', 'dev:7'))
    """
    source, *parts = sentence_id.split(":")
    return source, ":".join(parts[:2])


def to_line(entry: Entry) -> str:
    cells = [entry.split, entry.id, str(entry.characters), entry.checksum]
    for proposition in entry.propositions:
        arguments = [f"{role}:{span}" for role, span in proposition.arguments]
        cells.append(" ".join([str(proposition.predicate), *arguments]))
    return "\t".join(cells) + "\n"


def read(path: Path) -> Iterator[Entry]:
    for number, line in files.numbered_lines(str(path)):
        if line.startswith("#"):
            continue
        try:
            split, sentence_id, characters, checksum, *cells = line.split("\t")
            propositions = [_proposition(cell) for cell in cells]
            yield Entry(split, sentence_id, _span(characters), checksum, propositions)
        except ValueError:
            raise SrlError(f"{path}:{number}: the line is damaged; reinstall srl_plugin") from None


def _proposition(cell: str) -> Proposition:
    predicate, *items = cell.split(" ")
    arguments = []
    for item in items:
        role, span = item.split(":")
        arguments.append((role, _span(span)))
    return Proposition(_span(predicate), arguments)


def _span(text: str) -> Span:
    start, end = text.split("-")
    return Span(int(start), int(end))
