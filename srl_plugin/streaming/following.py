"""Follows quotations from chunk to chunk, where a running text comes as a query for each sentence.

A thread or a worker finishes the part of its chunk that depends on no other chunk. The sentences at
the two edges come back unfinished, and are followed here, in order.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Generic, NamedTuple, TypeVar

from srl_plugin.events.paragraphs import Position, Stretches
from srl_plugin.events.sources import SourceFollower
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.labelling.queries import Query
from srl_plugin.results import LabelledSentence, Result
from srl_plugin.streaming.chunks import Chunk, queries_in

T = TypeVar("T")


class Placed(NamedTuple):
    result: Result
    # None unless it is one sentence of a longer text.
    position: Position | None


class Answers(Generic[T]):
    """A chunk's results. `finished` is what `finish` made of those between the two edges."""

    def __init__(self, placed: Sequence[Placed], finish: Callable[[Result], T]) -> None:
        positions = [position for _, position in placed]
        cuts = [
            number
            for number, (previous, position) in enumerate(pairwise(positions), 1)
            if position is None or position.is_fresh_after(previous)
        ]
        first = 0 if positions[:1] == [None] else min(cuts, default=len(placed))
        last = len(placed) if positions[-1:] == [None] else max(cuts, default=len(placed))
        follower = ResultFollower()
        inner = chain(follower.add(placed[first:last]), follower.finish())
        self.finished = list(map(finish, inner))
        self.opening, self.closing = placed[:first], placed[last:]


class ResultFollower:
    """Takes results in order, and gives each back once its sources are certain."""

    def __init__(self) -> None:
        self._sources = SourceFollower[LabelledSentence]()
        self._held: deque[Result] = deque()

    def add(self, placed: Iterable[Placed]) -> Iterator[Result]:
        for result, position in placed:
            if position is None:
                yield from self.finish() if self._held else ()
                yield result
            else:
                self._held.append(result)
                [sentence] = result.sentences or [LabelledSentence(())]
                yield from map(self._released, self._sources.add(sentence, position))

    def finish(self) -> Iterator[Result]:
        yield from map(self._released, self._sources.finish())

    def joined(self, answers: Answers[T], finish: Callable[[Result], T]) -> Iterator[T]:
        """Whatever is certain once another chunk has come."""
        yield from map(finish, self.add(answers.opening))
        if answers.finished or answers.closing:
            yield from map(finish, self.finish())
        yield from answers.finished
        yield from map(finish, self.add(answers.closing))

    def _released(self, sentence: LabelledSentence) -> Result:
        result = self._held.popleft()
        return result if result.errors else replace(result, outcomes=(sentence,))


def resumed(chunks: Iterator[Chunk], skip: int, labeller: Labeller) -> tuple[Iterator[Chunk], int]:
    """The chunks that the answers after the first `skip` depend on.

    They start with the stretch that the next answer is in. The number is that of its sentences
    that were answered already.
    """
    stretches, needed = Stretches(), list[Chunk]()
    num_read = first = num_unwanted = 0
    for chunk in chunks:
        queries: list[Query] = list(queries_in(chunk.inputs, labeller))
        for number, query in enumerate(queries[: skip - num_read + 1]):
            if stretches.gap_before(query.position) is None:
                needed, first, num_unwanted = [], num_read + number, number
        needed.append(chunk._replace(inputs=[*queries]))
        num_read += len(queries)
        if num_read > skip:
            needed[0] = needed[0]._replace(num_unwanted=num_unwanted)
            return chain(needed, chunks), skip - first
    return chunks, 0
