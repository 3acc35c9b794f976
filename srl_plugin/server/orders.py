"""One request's work, which is done in turns, so that it can be put aside or dropped midway."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from srl_plugin.documents import passages
from srl_plugin.documents.blocks import Parsed
from srl_plugin.errors import SrlError
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.labelling.queries import Query
from srl_plugin.results import Result
from srl_plugin.storage import records
from srl_plugin.streaming.chunks import queries_in, size_of
from srl_plugin.streaming.following import Placed, ResultFollower
from srl_plugin.streaming.sections import Document, sections

# In bytes of text: a fraction of a second's work.
TURN_SIZE = 16_000
# What a query counts for beside its text, so that a turn of empty ones ends too.
_QUERY_SIZE = 8


class Order:
    """Records of JSON input, on their way to a response.

    size: the length of the request's body.
    render: makes the response. On the event loop, that would hold up every connection.
    """

    def __init__(
        self,
        labeller: Labeller,
        inputs: Sequence[object],
        size: int,
        render: Callable[[list[Result]], object],
    ) -> None:
        self.size, self._render = size, render
        self._unread = (
            (number, query)
            for number, value in enumerate(inputs)
            for query in _queries_of(value, labeller)
        )
        self._is_all_read = False
        # For each query that was read, the number of its input.
        self._numbers: list[int] = []
        self._placed: list[Placed] = []
        # What `render` made, or the error that ended the work. None until then.
        self.answer: object = None

    @property
    def num_characters_done(self) -> int:
        """How far into a long text the last turn got."""
        sentences = self._placed[-1].result.sentences if self._placed else ()
        return sentences[-1].char_end if sentences else 0

    def read_turn(self) -> list[Query]:
        """The queries of the next turn."""
        queries, size = [], 0
        for number, query in self._unread:
            self._numbers.append(number)
            queries.append(query)
            size += _QUERY_SIZE + size_of(query)
            if size >= TURN_SIZE:
                return queries
        self._is_all_read = True
        return queries

    def end_turn(self, queries: Sequence[Query], results: Sequence[Result]) -> None:
        """Keep the results of a turn's queries, and answer if those were the last."""
        self._placed += map(Placed, results, (query.position for query in queries))
        if self._is_all_read:
            numbered = zip(self._numbers, ResultFollower().add(self._placed), strict=True)
            by_input = groupby(numbered, key=itemgetter(0))
            self.answer = self._render(
                [_joined([result for _, result in group]) for _, group in by_input]
            )


def take_turn(labeller: Labeller, orders: Sequence[Order]) -> None:
    """Label a turn of each order, as one batch. A fault ends only the order that caused it."""
    turns = {}
    for order in orders:
        try:
            turns[order] = order.read_turn()
        except Exception as error:
            order.answer = error
    try:
        together = labeller.label([query for queries in turns.values() for query in queries])
    except Exception:
        together = None
    start = 0
    for order, queries in turns.items():
        end = start + len(queries)
        try:
            results = labeller.label(queries) if together is None else together[start:end]
            order.end_turn(queries, results)
        except Exception as error:
            order.answer = error
        start = end


def _queries_of(value: object, labeller: Labeller) -> Iterator[Query]:
    """One query. Before a long text's, which is then empty, comes one for each sentence."""
    if isinstance(value, dict) and _is_long_text(value.get("text")):
        empty = labeller.read_json({**value, "text": ""})
        if empty.is_text:
            blocks = passages.blocks_in(Parsed(value["text"]))
            document, language = Document("", id=value.get("id")), labeller.router.default.language
            yield from queries_in(filter(None, sections(blocks, document, language)), labeller)
            yield empty
            return
    yield labeller.read_json(value)


def _is_long_text(text: object) -> bool:
    try:
        return size_of(text) > TURN_SIZE and bool(records.checked(text, str, "text"))
    # Reading the record whole reports it.
    except SrlError:
        return False


def _joined(results: Sequence[Result]) -> Result:
    """The result of one input, from those of its queries."""
    if len(results) == 1:
        return results[0]
    outcomes = (outcome for result in results for outcome in result.outcomes)
    return replace(results[-1], outcomes=tuple(outcomes))
