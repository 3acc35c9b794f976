"""Mapping labels between two divisions of one text, such as a model's words and the user's."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import starmap
from typing import NamedTuple

from srl_plugin.annotation.sentence import Argument, Predicate, Span, runs


class Alignment(NamedTuple):
    """Word `i` stands for the source's words from `starts[i]` up to `ends[i]`, in their order.

    It may leave some of the source out, as it does markup, or a list's other items.
    """

    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of_edges(cls, edges: Sequence[int]) -> Alignment:
        """Each word is all of the source's between two edges."""
        return cls(edges[:-1], edges[1:])

    @classmethod
    def of_indices(cls, indices: Sequence[int]) -> Alignment:
        """Each word is one of the source's."""
        return cls(tuple(indices), tuple(index + 1 for index in indices))

    def source_span(self, start: int, end: int) -> Span:
        return self.starts[start], self.ends[end - 1]

    def span_over(self, start: int, end: int) -> Span:
        """The words that stand for any of a span of the source. Empty if it is all left out."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def covers(self, index: int) -> bool:
        """Whether some word stands for this word of the source."""
        start, end = self.span_over(index, index + 1)
        return start < end

    def to_source(self, predicate: Predicate) -> Predicate:
        pieces = tuple(self.source_span(*piece) for piece in predicate.pieces)
        return _mapped(predicate, pieces, self.source_span)

    def from_source(self, predicate: Predicate) -> Predicate:
        """Pieces that come to touch are joined, and those that are left out are dropped."""
        pieces = runs(word for piece in predicate.pieces for word in range(*self.span_over(*piece)))
        return _mapped(predicate, pieces, self.span_over)


def _mapped(
    predicate: Predicate, pieces: tuple[Span, ...], span_of: Callable[[int, int], Span]
) -> Predicate:
    """Every field of a predicate or an argument that counts words is mapped here.

    Of a word that becomes several, the first is the predicate, and the last is a head.
    """

    def mapped(argument: Argument) -> Argument:
        start, end = span_of(argument.start, argument.end)
        heads = dict.fromkeys(span_of(head, head + 1)[1] - 1 for head in argument.heads)
        entities = argument.entities and tuple(dict.fromkeys(starmap(span_of, argument.entities)))
        return argument.changed(start=start, end=end, heads=tuple(heads), entities=entities)

    index, _ = span_of(predicate.index, predicate.index + 1)
    arguments = tuple(map(mapped, predicate.arguments))
    source = predicate.source_words and span_of(*predicate.source_words)
    return predicate.changed(index=index, pieces=pieces, arguments=arguments, source_words=source)
