"""A back end that is opened when it is first needed, in each process that needs it."""

import threading
from collections.abc import Callable
from typing import Any

from srl_plugin.backends.protocol import Backend


class DeferredBackend:
    """Stands in for the back end that `opener` gives. A pickle holds only the opener.

    known: attributes of the back end that can be told without opening it.
    """

    def __init__(self, opener: Callable[[], Backend], **known: object) -> None:
        vars(self).update(known)
        self._opener = opener
        self._opened: Backend | None = None
        self._lock = threading.Lock()

    @property
    def opened(self) -> Backend:
        with self._lock:
            if self._opened is None:
                self._opened = self._opener()
            return self._opened

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.opened, name)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_opened": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())
