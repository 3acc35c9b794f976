"""Lays a sentence out for every page: a column for each word, over a lane of spans for each row.

The browser wraps the columns, by the style in templates/drawing.html alone. Since any word may
start a line, each word of a span has a bar that runs to the span's end, and hides the later ones.
Widths are in CSS's `ch`.
"""

import math
import os
import unicodedata
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from srl_plugin.annotation import bio
from srl_plugin.annotation.roles import VERB, base_role
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence

# This fits on a phone. A longer word wraps.
_WIDEST_WORD = 20
# A longer meaning wraps.
_WIDEST_MEANING = 14
# The size of a label's letters, and of a title's, against a word's.
_LABEL_SCALE, _TITLE_SCALE = 0.82, 0.87
_LETTER_WIDTHS = dict.fromkeys("fijlrt.,:;!'’|()- ", 0.6) | dict.fromkeys("mwMW@%—…", 1.6)
_HUES = {"V": 0, "ARG0": 212, "ARG1": 135, "ARG2": 275, "ARG3": 178, "ARG4": 320, "ARGM": 38}


class Row(NamedTuple):
    title: str
    predicate: Predicate | None
    # Spans to mark as wrong.
    marked: Collection[Argument] = ()


class Placed(NamedTuple):
    """An argument, or a piece of the predicate, in its place."""

    argument: Argument
    label: str
    row: int
    # Its place among its predicate's arguments, or None for a piece of the predicate.
    number: int | None
    # From 0. A row takes further lanes for its nested spans.
    lane: int


class Bar(NamedTuple):
    """A span from one of its words to its end."""

    span: Placed
    width: int
    is_first: bool


class Column(NamedTuple):
    word: str
    width: int
    bars: list[Bar]


class Layout(NamedTuple):
    columns: list[Column]
    num_lanes: int
    title_width: int


def names_of(sentence: Sentence, number: int) -> list[str]:
    """What every page calls a sentence: its number from 1, its id, and where it was read."""
    return [f"#{number}", *own_names(sentence)]


def own_names(sentence: Sentence) -> list[str]:
    # A page is for sharing, so it names files and not the folders that they are in.
    names = (sentence.id, os.path.basename(sentence.place))
    return [str(name) for name in names if name not in (None, "")]


def rows_of(sentence: Sentence) -> list[Row]:
    """A row for each predicate. Its title is its words, with a number if another has the same."""
    names = [predicate_text(sentence, predicate) for predicate in sentence.predicates]
    totals, seen = Counter(names), Counter[str]()
    rows = []
    for name, predicate in zip(names, sentence.predicates, strict=True):
        seen[name] += 1
        rows.append(Row(f"{name} ({seen[name]})" if totals[name] > 1 else name, predicate))
    return rows


def predicate_text(sentence: Sentence, predicate: Predicate) -> str:
    return "…".join(
        sentence.text[start:end] for start, end in sentence.target_characters(predicate)
    )


def layout(sentence: Sentence, rows: Sequence[Row], with_meanings: bool = False) -> Layout:
    spans = list(_spans(rows))
    widths = [min(math.ceil(_width(word) + 0.8), _WIDEST_WORD) for word in sentence.words]
    for span in sorted(spans, key=lambda span: span.argument.end - span.argument.start):
        start, end = span.argument.start, span.argument.end
        # If a word at either end can hold the label, no line break cuts it in every piece.
        # In a tie the last grows, since a gap after the first could fall inside a Chinese word.
        roomier = max(end - 1, start, key=widths.__getitem__)
        widths[roomier] = max(widths[roomier], min(_room_for(span.label), _WIDEST_WORD))
        if with_meanings and span.argument.meaning:
            needed = min(_room_for(span.argument.meaning), _WIDEST_MEANING)
            widths[end - 1] += max(needed - sum(widths[start:end]), 0)
    columns = [Column(word, width, []) for word, width in zip(sentence.words, widths, strict=True)]
    for span in spans:
        start, end = span.argument.start, span.argument.end
        for index in range(start, end):
            columns[index].bars.append(Bar(span, sum(widths[index:end]), index == start))
    title_width = _TITLE_SCALE * max((_width(row.title) for row in rows), default=0)
    return Layout(columns, spans[-1].lane + 1 if spans else 0, math.ceil(title_width) + 2)


def hue(role: str) -> int:
    base = base_role(role)
    return _HUES.get(base.partition("-")[0], 25 + zlib.crc32(base.encode()) % 300)


def _spans(rows: Sequence[Row]) -> Iterator[Placed]:
    """Lane by lane. Within a row, the outermost spans come first."""
    lane = 0
    for row, (_, predicate, _) in enumerate(rows):
        if predicate is None:
            continue
        first, *later = bio.verb_spans(predicate)
        waiting = [Placed(first, predicate.sense or VERB, row, None, lane)]
        waiting += [Placed(piece, piece.role, row, None, lane) for piece in later]
        waiting += [
            Placed(argument, argument.role, row, number, lane)
            for number, argument in enumerate(predicate.arguments)
        ]
        while waiting:
            for argument in bio.outermost([span.argument for span in waiting]):
                span = next(span for span in waiting if span.argument is argument)
                waiting.remove(span)
                yield span._replace(lane=lane)
            lane += 1


def _room_for(label: str) -> int:
    return math.ceil(_LABEL_SCALE * _width(label) + 1.2)


def _width(text: str) -> float:
    """A little more than the text takes in the usual sans-serif fonts."""
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.85
    return _LETTER_WIDTHS.get(character, 1.2 if character.isupper() else 1.0)
