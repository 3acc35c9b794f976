"""What the FrameNet formats share: annotation by characters, with inclusive ends."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from srl_plugin.annotation.sentence import Argument, Predicate, Span
from srl_plugin.annotation.text import split_at, words_within
from srl_plugin.errors import SrlError, located


class Element(NamedTuple):
    role: str
    characters: Span
    abbreviation: str | None = None


class Target(NamedTuple):
    place: str
    pieces: Sequence[Span]
    elements: Sequence[Element]
    # Holds everything but the positions.
    predicate: Predicate


def checked_range(start: int, last: int, text: str, name: str) -> Span:
    """An inclusive range as an exclusive one."""
    if last < start:
        raise SrlError(f"{name} ends at {last}, before its start at {start}")
    if start < 0 or last >= len(text):
        raise SrlError(
            f"{name} ({start} to {last}) is outside the text's {len(text)} characters; "
            "offsets count from 0, and ends are inclusive"
        )
    return start, last + 1


def place_targets(
    words: Iterable[Span], targets: Sequence[Target]
) -> tuple[list[Span], tuple[Predicate, ...]]:
    """The words, split wherever a span cuts one, and the targets as predicates over them."""
    ranges = [piece for target in targets for piece in target.pieces]
    ranges += [element.characters for target in targets for element in target.elements]
    offsets = split_at(words, chain.from_iterable(ranges))
    predicates = []
    for place, pieces, elements, predicate in targets:
        with located(place):
            spans = sorted(words_within(offsets, *piece) for piece in pieces)
            arguments = tuple(
                Argument(role, *words_within(offsets, *characters), abbreviation=abbreviation)
                for role, characters, abbreviation in elements
            )
            placed = predicate.changed(index=spans[0][0], pieces=spans, arguments=arguments)
        predicates.append(placed)
    return offsets, tuple(predicates)
