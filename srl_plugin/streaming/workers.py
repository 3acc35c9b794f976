"""Worker processes for one stream, which start once it has proved long.

They are loky's, which do not import the program's `__main__`, so a script needs no guard.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from srl_plugin import errors, extras
from srl_plugin.errors import SetupError
from srl_plugin.garbage import rare_collections

if TYPE_CHECKING:
    from srl_plugin.labelling.labeller import Labeller

T = TypeVar("T")

# In bytes of text: how much threads label before workers start. A worker takes a second or two to
# load its model, and on few cores threads are nearly as fast, so there it is more.
_LEAST_SIZE, _SIZE_FOR_ONE_CORE = 100_000, 2_000_000
_WORKER_BYTES = 600_000_000
_MEMORY_LIMIT = Path("/sys/fs/cgroup/memory.max")


class _UnreadableTaskError(Exception):
    """The input holds an object of a class that a worker lacks, such as one of `__main__`."""


@cache
def usable_cores() -> int:
    """Within the process's affinity and its container's CPU quota."""
    import loky

    return loky.cpu_count()


def default_count() -> int:
    """One for each core that a container's memory allows. In another program's worker, just one."""
    if multiprocessing.parent_process() is not None or getattr(sys, "frozen", False):
        return 1
    limit = _MEMORY_LIMIT.read_text().strip() if _MEMORY_LIMIT.exists() else ""
    fitting = int(limit) // _WORKER_BYTES - 1 if limit.isdecimal() else usable_cores()
    return max(min(usable_cores(), fitting), 1)


class Workers:
    """Until they have loaded their models, the caller goes on with its own threads."""

    def __init__(self, labeller: "Labeller") -> None:
        self._labeller, self._size = labeller, 0
        self._pool: Any = None
        self._greetings: list[Future[None]] = []
        self._tasks: dict[Future[Any], Callable[[], Any]] = {}
        self.are_ready = False

    def submit(
        self, work: Callable[..., T], arguments: tuple[object, ...], size: int
    ) -> "Future[T] | None":
        """`work` gets a worker's labeller before `arguments`. None if no worker takes it."""
        self._size += size
        if self._pool is None and self._size >= _LEAST_SIZE and self._are_worth_starting():
            self._start()
        if self._greetings and any(greeting.done() for greeting in self._greetings):
            self._note_greeting()
        if not self.are_ready:
            return None
        try:
            task = pickle.dumps((work, arguments))
        # An input's "id" can be any object.
        except (pickle.PicklingError, TypeError, AttributeError):
            return None
        try:
            future = self._pool.submit(_run, task)
        except BrokenExecutor as error:
            raise _death(error) from None
        self._tasks[future] = partial(work, self._labeller, *arguments)
        return future

    def result_of(self, future: "Future[T]") -> T:
        do_here = self._tasks.pop(future, None)
        try:
            return future.result()
        except _UnreadableTaskError:
            assert do_here
            return do_here()
        except BrokenExecutor as error:
            raise _death(error) from None

    def stop(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)

    def _are_worth_starting(self) -> bool:
        count = self._labeller.workers
        # Python lets no daemon have children.
        if count == 1 or multiprocessing.current_process().daemon:
            return False
        return self._size >= _SIZE_FOR_ONE_CORE / count**2

    def _start(self) -> None:
        import loky

        count = self._labeller.workers
        arguments = (pickle.dumps(self._labeller), os.getpid())
        self._pool = loky.ProcessPoolExecutor(count, initializer=_begin, initargs=arguments)
        self._greetings = [self._pool.submit(_load_models) for _ in range(count)]

    def _note_greeting(self) -> None:
        error = next(greeting for greeting in self._greetings if greeting.done()).exception()
        self._greetings, self.are_ready = [], error is None
        if error:
            errors.warn(f"worker processes could not start, so threads go on alone: {error!r:.300}")


def _death(error: BaseException) -> SetupError:
    codes = next((line for line in str(error).splitlines() if "exit codes" in line), "")
    return SetupError(
        "a worker process died, perhaps for lack of memory; use fewer, with --workers or "
        f"load(workers=...). {codes}".strip()
    )


# In a worker.
_labeller: "Labeller"


def _begin(labeller: bytes, parent: int) -> None:
    global _labeller
    # Ctrl-C is the parent's to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    extras.hide_pytorch()
    _labeller = pickle.loads(labeller)


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _load_models() -> None:
    _labeller.label([_labeller.read(_labeller.reader.language.samples[0])])


def _run(task: bytes) -> Any:
    try:
        work, arguments = pickle.loads(task)
    except Exception:
        raise _UnreadableTaskError from None
    with rare_collections():
        return work(_labeller, *arguments)
