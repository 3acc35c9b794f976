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
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from srl_plugin import errors, extras
from srl_plugin.errors import SetupError
from srl_plugin.labelling.labeller import Labeller

T = TypeVar("T")

# In bytes of text: how much threads label before workers start. A worker takes a second or two to
# load its model, and on few cores threads are nearly as fast, so there it is more.
_LEAST_SIZE, _SIZE_FOR_ONE_CORE = 100_000, 2_000_000
_WORKER_BYTES = 600_000_000
_MEMORY_LIMIT = Path("/sys/fs/cgroup/memory.max")
# Part of the work is Python's, which runs on one thread at a time.
_MOST_THREADS = 6


class _UnreadableTaskError(Exception):
    """The input holds an object of a class that a worker lacks, such as one of `__main__`."""


@cache
def usable_cores() -> int:
    """The number of cores, within the process's affinity and its container's CPU quota."""
    import loky

    return loky.cpu_count()


def default_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min((cores or 1) + 1, _MOST_THREADS)


def default_count() -> int:
    """One for each core that a container's memory allows. In another program's worker, just one."""
    if multiprocessing.parent_process() is not None or getattr(sys, "frozen", False):
        return 1
    limit = _MEMORY_LIMIT.read_text().strip() if _MEMORY_LIMIT.exists() else ""
    fitting = int(limit) // _WORKER_BYTES - 1 if limit.isdecimal() else usable_cores()
    return max(min(usable_cores(), fitting), 1)


class Workers:
    """Processes that label chunks. Until they have warmed up, the caller's threads go on.

    count: None is one for each core.
    """

    def __init__(self, labeller: Labeller, count: int | None) -> None:
        self._labeller, self._count, self._size = labeller, count, 0
        self._pool: Any = None
        self._warm_ups: list[Future[None]] = []
        self._tasks: dict[Future[Any], Callable[[], Any]] = {}
        self.are_ready = False

    @property
    def count(self) -> int:
        return self._count or default_count()

    def submit(
        self, work: Callable[..., T], arguments: tuple[object, ...], size: int
    ) -> "Future[T] | None":
        """Have a worker call `work` with its labeller and `arguments`. None if none takes it."""
        self._size += size
        if self._pool is None and self._size >= _LEAST_SIZE and self._are_worth_starting():
            self._start()
        if self._warm_ups and any(warm_up.done() for warm_up in self._warm_ups):
            self._note_warm_up()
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
        # Python lets no daemon have children.
        if self.count == 1 or multiprocessing.current_process().daemon:
            return False
        return self._size >= _SIZE_FOR_ONE_CORE / self.count**2

    def _start(self) -> None:
        import loky

        arguments = (pickle.dumps(self._labeller), os.getpid())
        self._pool = loky.ProcessPoolExecutor(self.count, initializer=_begin, initargs=arguments)
        self._warm_ups = [self._pool.submit(_warm_up) for _ in range(self.count)]

    def _note_warm_up(self) -> None:
        error = next(warm_up for warm_up in self._warm_ups if warm_up.done()).exception()
        self._warm_ups, self.are_ready = [], error is None
        if error:
            errors.warn(f"worker processes could not start, so threads go on alone: {error!r:.300}")


def _death(error: BaseException) -> SetupError:
    codes = next((line for line in str(error).splitlines() if "exit codes" in line), "")
    return SetupError(
        "a worker process died, perhaps for lack of memory; use fewer, with --workers or "
        f"load(workers=...). {codes}".strip()
    )


# In a worker.
_labeller: Labeller


def _begin(labeller: bytes, parent: int) -> None:
    global _labeller
    # Ctrl-C is the parent's to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    extras.hide_pytorch()
    _labeller = pickle.loads(labeller)


def _end_with(parent_id: int) -> None:
    """Exit once the parent has gone, since one that is killed cannot stop its workers."""
    import psutil

    # On Windows, `os.getppid` goes on naming a parent that has died.
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)


def _warm_up() -> None:
    _labeller.warm_up([_labeller.router.default])


def _run(task: bytes) -> Any:
    try:
        work, arguments = pickle.loads(task)
    except Exception:
        raise _UnreadableTaskError from None
    return work(_labeller, *arguments)
