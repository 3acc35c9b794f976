"""A stream of inputs -> chunks that are each worth a thread's or a worker's while."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.labelling.queries import Input, Query, as_json

T = TypeVar("T")

# In bytes of text. Enough that most sentences meet others of their length.
_CHUNK_SIZE = 48_000
# Larger chunks are a little faster, but leave cores idle at the end. So only long input gets them.
_LARGE_CHUNK_SIZE, _LONG_INPUT_SIZE = 64_000, 400_000
# What an input counts for beside its text, so that a chunk of empty ones ends too.
_INPUT_SIZE = 8
_PAUSE_SECONDS = 0.05


class Unread(NamedTuple):
    """Input that is split into sentences and words by the thread or process that labels it."""

    # Is called with a labeller and `arguments`. It is found by its name in a worker.
    read: Callable[..., Query | Iterable[Query]]
    arguments: tuple[object, ...]
    size: int

    @classmethod
    def of(cls, text: Input, place: str, find_predicates: bool = False) -> "Unread":
        """Hold a copy of Python code's input, which may change a list or a dict in the meantime."""
        copy = as_json(text)
        size = size_of(copy.text if isinstance(copy, Sentence) else copy)
        return cls(Labeller.read, (copy, place, find_predicates), size)


def size_of(value: object) -> int:
    """About how many bytes of text an input has. A Han character is three, and costs as much."""
    if isinstance(value, str):
        return len(value) if value.isascii() else len(value.encode("utf-8", "replace"))
    if isinstance(value, dict):
        return sum(map(size_of, value.values()))
    if isinstance(value, list | tuple):
        return sum(map(size_of, value)) + len(value)
    if isinstance(value, Query):
        return sum(size_of(part.sentence.text) for part in value.readable_parts())
    return 0


class Chunk(NamedTuple):
    inputs: list[Query | Unread]
    size: int
    # Whether nothing more is ready to be read.
    is_pause: bool
    is_last: bool = False
    # How many of its first answers are left out, as an earlier run gave them.
    num_unwanted: int = 0


def queries_in(inputs: Iterable[Query | Unread], labeller: Labeller) -> Iterator[Query]:
    for item in inputs:
        read = item if isinstance(item, Query) else item.read(labeller, *item.arguments)
        yield from [read] if isinstance(read, Query) else read


def chunks_of(inputs: Iterable[Query | Unread | None]) -> Iterator[Chunk]:
    chunk: list[Query | Unread] = []
    # The first chunks are small, so that the first answer comes soon and every thread has work.
    size, total, limit = 0, 0, _CHUNK_SIZE // 16
    try:
        for item in inputs:
            if item is not None:
                chunk.append(item)
                size += _INPUT_SIZE + (item.size if isinstance(item, Unread) else size_of(item))
            if item is None or size >= limit:
                yield Chunk(chunk, size, is_pause=item is None)
                total += size
                largest = _LARGE_CHUNK_SIZE if total >= _LONG_INPUT_SIZE else _CHUNK_SIZE
                chunk, size, limit = [], 0, min(2 * limit, largest)
    except Exception:
        # What was read before the source failed is still answered.
        yield Chunk(chunk, size, is_pause=True, is_last=True)
        raise
    yield Chunk(chunk, size, is_pause=True, is_last=True)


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
