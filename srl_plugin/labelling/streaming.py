"""Labelling a stream on several threads, in order and in bounded memory."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any, TypeVar

from srl_plugin.labelling.queries import Query

T = TypeVar("T")

# Enough that most sentences meet others of their length.
_CHUNK_WORDS = 6000
_PAUSE_SECONDS = 0.05


def in_order(
    work: Callable[[Sequence[Query]], Iterable[T]],
    queries: Iterable[Query | None],
    threads: int,
    skip: int = 0,
) -> Iterator[T]:
    """None among the queries means that no more are ready: all that are held get answered.

    The first `skip` answers are left out. The chunks stay as they would be, since a score's last
    digit can depend on its neighbours.
    """

    def answers(chunk: Sequence[Query], first: int) -> Iterable[T]:
        return islice(work(chunk), first, None)

    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Iterable[T]]] = deque()
    try:
        for chunk, is_pause in _chunks(queries):
            if is_pause and not running:
                # Nothing else is under way, so a thread would only add to the wait.
                yield from answers(chunk, skip) if len(chunk) > skip else ()
            elif len(chunk) > skip:
                running.append(pool.submit(answers, chunk, skip))
            skip = max(skip - len(chunk), 0)
            while running and (is_pause or len(running) > threads + 1 or running[0].done()):
                yield from running.popleft().result()
    finally:
        # Waiting for the batches that are under way would hold up Ctrl-C.
        pool.shutdown(wait=False, cancel_futures=True)


def _chunks(queries: Iterable[Query | None]) -> Iterator[tuple[list[Query], bool]]:
    chunk: list[Query] = []
    # The first chunks are small, so that the first answer comes soon and every thread has work.
    words, limit = 0, _CHUNK_WORDS // 16
    try:
        for query in queries:
            if query is not None:
                chunk.append(query)
                words += 1 + sum(
                    len(request.sentence.words) for request in query.readable_requests()
                )
            if query is None or words >= limit:
                yield chunk, query is None
                chunk, words, limit = [], 0, min(2 * limit, _CHUNK_WORDS)
    except Exception:
        # What was read before the source failed is still answered.
        yield chunk, True
        raise
    yield chunk, True


def with_pauses(items: Iterable[T]) -> Iterator[T | None]:
    """Reads ahead on another thread, and gives None whenever the source falls silent."""
    ready: queue.Queue[tuple[bool, Any]] = queue.Queue(maxsize=64)

    def read() -> None:
        try:
            for item in items:
                ready.put((False, item))
            ready.put((True, None))
        except BaseException as error:
            ready.put((True, error))

    threading.Thread(target=read, daemon=True).start()
    while True:
        try:
            is_over, value = ready.get(timeout=_PAUSE_SECONDS)
        except queue.Empty:
            yield None
            is_over, value = ready.get()
        if is_over:
            if value is not None:
                raise value
            return
        yield value
