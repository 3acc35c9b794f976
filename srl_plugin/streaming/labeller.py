"""The labeller that `load()` gives: it takes any number of inputs, on threads or in processes."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.backends.protocol import Backend
from srl_plugin.errors import SrlError
from srl_plugin.formats import arrow_tables, spreadsheet
from srl_plugin.formats.arrow_tables import Row
from srl_plugin.garbage import rare_collections
from srl_plugin.labelling import reporting
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.labelling.queries import Input, Query
from srl_plugin.results import Diagnostic, Result
from srl_plugin.streaming import following
from srl_plugin.streaming.chunks import Chunk, Unread, chunks_of, queries_in
from srl_plugin.streaming.following import Answers, Placed
from srl_plugin.streaming.workers import Workers

T = TypeVar("T")


class StreamingLabeller(Labeller):
    """Labels a stream in chunks, several at once, in order and in bounded memory.

    threads: how many chunks are labelled at once.
    workers: how many processes take over from those on long input. None is one for each core.
    """

    def __init__(
        self, *backends: Backend, threads: int = 1, workers: int | None = 1, **options: Any
    ) -> None:
        super().__init__(*backends, **options)
        self.threads, self._workers = threads, workers

    def pipe(self, texts: Iterable[Input], *, find_predicates: bool = False) -> Iterator[Result]:
        """One result for each input, in order. A failure is in its `errors`, with a warning."""
        results = self.stream(_unread(texts, find_predicates))
        return (reporting.report(result, reporting.warn) for result in results)

    def table(self, texts: Iterable[Input], rows: str = "events") -> Any:
        """The "events" or the "triples" of many inputs, as a `pyarrow.Table`.

        Its first column, `input`, has the number of each row's input, from 0.
        """
        if rows not in ("events", "triples"):
            raise SrlError(f'a table has "events" or "triples", and not {rows!r}')
        sheet = spreadsheet.SHEETS[rows]
        answers = self.in_order(_unread(texts), partial(_rows_and_problems, sheet.rows_of))
        return arrow_tables.table_of(_numbered(answers), {"input": int, **(sheet.types or {})})

    def stream(self, inputs: Iterable[Query | Unread | None]) -> Iterator[Result]:
        """`label` for any number of inputs. None among them means that no more are ready yet."""
        return self.in_order(inputs, _unchanged)

    def in_order(
        self, inputs: Iterable[Query | Unread | None], finish: Callable[[Result], T], skip: int = 0
    ) -> Generator[T, None, None]:
        """What `finish` makes of each result of `stream`, in the thread or process that has it.

        The first `skip` answers are left out. The chunks do not depend on that, or on where they
        are labelled, since a score's last digit can depend on its neighbours.
        """
        chunks, num_repeated = chunks_of(inputs), 0
        if skip:
            chunks, num_repeated = following.resumed(chunks, skip, self)
        with closing(self._finished(chunks, finish)) as answers:
            yield from islice(answers, num_repeated, None)

    def _finished(
        self, chunks: Iterable[Chunk], finish: Callable[[Result], T]
    ) -> Generator[T, None, None]:
        threads, workers = ThreadPoolExecutor(self.threads), Workers(self, self._workers)
        running: deque[Future[Answers[T]]] = deque()
        follower = following.ResultFollower()
        try:
            for inputs, size, is_pause, is_last, num_unwanted in chunks:
                task = (inputs, finish, num_unwanted)
                if inputs and is_pause and not running:
                    # Nothing else is under way, so a thread would only add to the wait.
                    yield from follower.joined(_answers(self, *task), finish)
                elif inputs:
                    sent = workers.submit(_answers, task, 0 if is_pause else size)
                    running.append(sent or threads.submit(partial(_answers, self, *task)))
                most = 2 * workers.count if workers.are_ready else self.threads + 1
                while running and (is_pause or len(running) > most or running[0].done()):
                    yield from follower.joined(workers.result_of(running.popleft()), finish)
                if is_last:
                    yield from map(finish, follower.finish())
        finally:
            # Waiting for the chunks that are under way would hold up Ctrl-C.
            threads.shutdown(wait=False, cancel_futures=True)
            workers.stop()


@rare_collections()
def _answers(
    labeller: Labeller, chunk: Sequence[Query | Unread], finish: Callable[[Result], T], skip: int
) -> Answers[T]:
    queries = list(queries_in(chunk, labeller))
    placed = map(Placed, labeller.label(queries), (query.position for query in queries))
    return Answers(list(placed)[skip:], finish)


def _unread(texts: Iterable[Input], find_predicates: bool = False) -> Iterator[Unread]:
    if isinstance(texts, str | Mapping | Sentence):
        raise TypeError("pipe takes many inputs; call the labeller itself on one")
    return (
        Unread.of(text, f"input {number}", find_predicates)
        for number, text in enumerate(_items_of(texts))
    )


def _rows_and_problems(
    rows_of: Callable[[Sentence], list[Row]], result: Result
) -> tuple[list[Row], tuple[Diagnostic, ...]]:
    return [row for sentence in result.sentences for row in rows_of(sentence)], result.problems


def _numbered(answers: Iterable[tuple[list[Row], tuple[Diagnostic, ...]]]) -> Iterator[Row]:
    for number, (rows, problems) in enumerate(answers):
        for problem in problems:
            reporting.warn(problem)
        yield from ((number, *row) for row in rows)


def _unchanged(result: Result) -> Result:
    return result


def _items_of(texts: Any) -> Iterable[Input]:
    """Any iterable's items. In a table's column, an empty cell is a text with no sentences."""
    if hasattr(type(texts), "columns"):
        raise TypeError('pipe takes one column of a table, such as table["text"]')
    if hasattr(texts, "isna"):
        cells = (
            None if is_empty else cell for cell, is_empty in zip(texts, texts.isna(), strict=True)
        )
    elif hasattr(texts, "to_pylist"):
        cells = (cell.as_py() for cell in texts)
    elif hasattr(texts, "null_count"):
        cells = texts
    else:
        return texts
    return ("" if cell is None else cell for cell in cells)
