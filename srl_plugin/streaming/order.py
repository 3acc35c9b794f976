"""Labelling a stream in chunks, several at once, in order and in bounded memory."""

import os
import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from srl_plugin.labelling.queries import Query
from srl_plugin.results import Result
from srl_plugin.streaming.workers import Workers

if TYPE_CHECKING:
    from srl_plugin.labelling.labeller import Labeller

T = TypeVar("T")

# In bytes of text. Enough that most sentences meet others of their length.
_CHUNK_SIZE = 32_000
# Larger chunks are a little faster, but leave cores idle at the end. So only long input gets them.
_LARGE_CHUNK_SIZE, _LONG_INPUT_SIZE = 64_000, 400_000
# What an input counts for beside its text, so that a chunk of empty ones ends too.
_INPUT_SIZE = 8
_PAUSE_SECONDS = 0.05
# Part of the work is Python's, which runs on one thread at a time.
_MOST_THREADS = 6


class Unread(NamedTuple):
    """Input that is split into sentences and words by the thread or process that labels it."""

    # Is called with a labeller and `arguments`. It is found by its name in a worker.
    read: Callable[..., Iterable[Query]]
    arguments: tuple[object, ...]
    size: int


def default_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min((cores or 1) + 1, _MOST_THREADS)


def size_of(value: object) -> int:
    """About how many bytes of text an input has. A Han character is three, and costs as much."""
    if isinstance(value, str):
        return len(value) if value.isascii() else len(value.encode("utf-8", "replace"))
    if isinstance(value, dict):
        return sum(map(size_of, value.values()))
    if isinstance(value, list | tuple):
        return sum(map(size_of, value)) + len(value)
    if isinstance(value, Query):
        return sum(size_of(request.sentence.text) for request in value.readable_requests())
    return 0


class _Chunk(NamedTuple):
    inputs: list[Query | Unread]
    size: int
    # Whether nothing more is ready to be read.
    is_pause: bool


def queries_in(inputs: Iterable[Query | Unread], labeller: "Labeller") -> Iterator[Query]:
    for one in inputs:
        yield from [one] if isinstance(one, Query) else one.read(labeller, *one.arguments)


def in_order(
    labeller: "Labeller",
    inputs: Iterable[Query | Unread | None],
    finish: Callable[[Result], T],
    skip: int = 0,
) -> Generator[T, None, None]:
    """What `finish` makes of each result. None among the inputs means that no more are ready.

    The first `skip` answers are left out. The chunks do not depend on that, or on where they are
    labelled, since a score's last digit can depend on its neighbours.
    """
    threads, workers = ThreadPoolExecutor(labeller.threads), Workers(labeller)
    running: deque[Future[list[T]]] = deque()
    try:
        for chunk, size, is_pause in _chunks(inputs):
            own_skip = skip
            if skip:
                chunk = [*queries_in(chunk, labeller)]
                skip = max(skip - len(chunk), 0)
            task = (chunk, finish, own_skip)
            has_work = len(chunk) > own_skip
            if has_work and is_pause and not running:
                # Nothing else is under way, so a thread would only add to the wait.
                yield from _answers(labeller, *task)
            elif has_work:
                sent = workers.submit(_answers, task, 0 if is_pause else size)
                running.append(sent or threads.submit(partial(_answers, labeller, *task)))
            most = 2 * labeller.workers if workers.are_ready else labeller.threads + 1
            while running and (is_pause or len(running) > most or running[0].done()):
                yield from workers.result_of(running.popleft())
    finally:
        # Waiting for the chunks that are under way would hold up Ctrl-C.
        threads.shutdown(wait=False, cancel_futures=True)
        workers.stop()


def _answers(
    labeller: "Labeller", chunk: Sequence[Query | Unread], finish: Callable[[Result], T], skip: int
) -> list[T]:
    results = labeller.label(list(queries_in(chunk, labeller)))
    return list(map(finish, islice(results, skip, None)))


def _chunks(inputs: Iterable[Query | Unread | None]) -> Iterator[_Chunk]:
    chunk: list[Query | Unread] = []
    # The first chunks are small, so that the first answer comes soon and every thread has work.
    size, total, limit = 0, 0, _CHUNK_SIZE // 16
    try:
        for one in inputs:
            if one is not None:
                chunk.append(one)
                size += _INPUT_SIZE + (one.size if isinstance(one, Unread) else size_of(one))
            if one is None or size >= limit:
                yield _Chunk(chunk, size, is_pause=one is None)
                total += size
                largest = _LARGE_CHUNK_SIZE if total >= _LONG_INPUT_SIZE else _CHUNK_SIZE
                chunk, size, limit = [], 0, min(2 * limit, largest)
    except Exception:
        # What was read before the source failed is still answered.
        yield _Chunk(chunk, size, is_pause=True)
        raise
    yield _Chunk(chunk, size, is_pause=True)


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
