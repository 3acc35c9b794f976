"""A back end that is opened when it is first needed, in each process that needs it."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

from srl_plugin.annotation.sentence import Predicate
from srl_plugin.backends.protocol import Backend
from srl_plugin.backends.requests import Answer, Request


class DeferredBackend:
    """Opens its model with the first sentence, and is told what a labeller needs before that.

    A pickle holds `opener`, and not the model.
    """

    def __init__(
        self,
        opener: Callable[[], Backend],
        *,
        language: str,
        reads_characters: bool,
        gives_pos: bool = True,
        reads_trees: bool = False,
        parser: str | None = None,
    ) -> None:
        self.language, self.reads_trees, self.parser = language, reads_trees, parser
        self.gives_pos, self.reads_characters = gives_pos, reads_characters
        self._opener = opener
        self._opened: Backend | None = None
        self._lock = threading.Lock()

    @classmethod
    def opened_now(cls, opener: Callable[[], Backend]) -> "DeferredBackend":
        """Open at once a model of which nothing is known until it is open."""
        backend = opener()
        deferred = cls(
            opener,
            language=backend.language,
            reads_trees=backend.reads_trees,
            parser=backend.parser,
            gives_pos=backend.gives_pos,
            reads_characters=backend.reads_characters,
        )
        deferred._opened = backend
        return deferred

    @property
    def opened(self) -> Backend:
        with self._lock:
            if self._opened is None:
                self._opened = self._opener()
            return self._opened

    def given(self, predicate: Predicate) -> Predicate:
        return self.opened.given(predicate)

    def check(self, request: Request) -> None:
        self.opened.check(request)

    def label(self, batch: Sequence[Request]) -> list[Answer]:
        return self.opened.label(batch)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_opened": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())
