"""What the labeller asks of a model."""

from collections.abc import Sequence
from typing import Protocol

from srl_plugin.annotation.sentence import Predicate
from srl_plugin.backends.requests import Answer, Request


class Backend(Protocol):
    """Runs a model on sentences that are already split into words."""

    @property
    def language(self) -> str:
        """The code of the language that the model was trained on."""

    @property
    def parser(self) -> str | None:
        """The spaCy pipeline that makes trees for sentences that come without one."""

    @property
    def reads_trees(self) -> bool:
        """Whether it needs each sentence's dependency tree."""

    @property
    def gives_pos(self) -> bool:
        """Whether its predicates have a `pos`."""

    @property
    def reads_characters(self) -> bool:
        """Whether it finds the words of raw text itself, and gives them as `found_words`."""

    def given(self, predicate: Predicate) -> Predicate:
        """The part of a corpus's predicate that is the question and not the answer."""

    def check(self, request: Request) -> None:
        """Raise an `SrlError` if the request lacks something that the model needs."""

    def label(self, batch: Sequence[Request]) -> list[Answer]:
        """An answer to each request, all of which have passed `check`."""
