"""Lays a sentence out as lines of words, with a row of labelled spans for each predicate."""

import unicodedata
import zlib
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from srl_plugin.annotation import bio
from srl_plugin.annotation.roles import base_role
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence

# In characters of Latin text.
LINE_WIDTH = 130
# A longer meaning wraps.
_MEANING_WIDTH = 16
_HUES = {"V": 0, "ARG0": 212, "ARG1": 135, "ARG2": 275, "ARG3": 178, "ARG4": 320, "ARGM": 38}
_GLOSSES = {
    "V": "the predicate",
    "ARG0": "mostly the agent",
    "ARG1": "mostly what is acted on",
    "ARG2": "a recipient, result or attribute",
    "ARG3": "often a starting point",
    "ARG4": "often an end point",
    "ARGM": "a modifier: TMP time, LOC place, MNR manner, CAU cause, NEG negation, MOD modal",
}
LEGEND = [(role, _HUES[role], gloss) for role, gloss in _GLOSSES.items()]


class Row(NamedTuple):
    title: str
    predicate: Predicate | None
    # Spans to mark as wrong.
    marked: Collection[Argument] = ()


class Cell(NamedTuple):
    width: int
    span: Argument | None = None
    hue: int = 0
    # CSS classes: whether it goes on from the line before or into the next, or is marked.
    kinds: str = ""


class Lane(NamedTuple):
    # Empty on the further lanes that a row's nested spans take.
    title: str
    cells: list[Cell]


class Line(NamedTuple):
    words: Sequence[str]
    lanes: list[Lane]


def rows_of(sentence: Sentence) -> list[Row]:
    return [Row(verb.sense or sentence.words[verb.index], verb) for verb in sentence.predicates]


def lines(
    sentence: Sentence,
    rows: Sequence[Row],
    line_width: int = LINE_WIDTH,
    with_meanings: bool = False,
) -> Iterator[Line]:
    """A sentence in lines, each with the rows that reach into it and any room for meanings."""
    layers = [list(_layers(row.predicate)) for row in rows]
    widths = [_width(word) + 1.5 for word in sentence.words]
    for span in (span for row in layers for layer in row for span in layer):
        meaning = min(len(span.meaning or ""), _MEANING_WIDTH) if with_meanings else 0
        share = (0.9 * max(_width(span.role), meaning) + 2) / (span.end - span.start)
        widths[span.start : span.end] = [
            max(width, share) for width in widths[span.start : span.end]
        ]
    for start, end in _breaks(widths, line_width):
        lanes = []
        for row, row_layers in zip(rows, layers, strict=True):
            drawn = [_cells(layer, start, end, row.marked) for layer in row_layers]
            drawn = [cells for cells in drawn if any(cell.span for cell in cells)]
            lanes += [Lane("" if n else row.title, cells) for n, cells in enumerate(drawn)]
        yield Line(sentence.words[start:end], lanes)


def _layers(predicate: Predicate | None) -> Iterator[list[Argument]]:
    """Spans that do not overlap, the outermost first."""
    left = [*bio.verb_spans(predicate), *predicate.arguments] if predicate else []
    while left:
        yield (layer := bio.outermost(left))
        for span in layer:
            left.remove(span)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def _breaks(widths: Sequence[float], line_width: int) -> Iterator[tuple[int, int]]:
    start, used = 0, 0.0
    for index, width in enumerate(widths):
        # A last word, such as a full stop, may overhang.
        if index > start and used + width > line_width + 6 * (index + 1 == len(widths)):
            yield start, index
            start, used = index, 0.0
        used += width
    if widths:
        yield start, len(widths)


def _cells(
    layer: Sequence[Argument], start: int, end: int, marked: Collection[Argument]
) -> list[Cell]:
    cells, position = [], start
    for span in layer:
        left, right = max(span.start, start), min(span.end, end)
        if left < right:
            kinds = {"from": span.start < start, "on": span.end > end, "wrong": span in marked}
            if left > position:
                cells.append(Cell(left - position))
            classes = " ".join(kind for kind, applies in kinds.items() if applies)
            cells.append(Cell(right - left, span, _hue(span.role), classes))
            position = right
    if end > position:
        cells.append(Cell(end - position))
    return cells


def _hue(role: str) -> int:
    base = base_role(role)
    return _HUES.get(base.partition("-")[0], 25 + zlib.crc32(base.encode()) % 300)
