"""What the labeller asks of a model."""

from collections.abc import Sequence
from typing import Protocol

from srl_plugin.annotation.sentence import Predicate
from srl_plugin.backends.requests import Answer, Request


class Backend(Protocol):
    """Runs a model on sentences that are already split into words."""

    # The code of the language that the model was trained on.
    language: str
    # Whether it needs each sentence's dependency tree, and the spaCy pipeline that makes one.
    reads_trees: bool
    parser: str | None
    # Whether its predicates have a `pos`.
    gives_pos: bool
    # Whether it finds the words of raw text itself, and gives them as `found_words`.
    reads_characters: bool

    def given(self, predicate: Predicate) -> Predicate:
        """The part of a corpus's predicate that is the question and not the answer."""

    def check(self, request: Request) -> None:
        """Raise an `SrlError` if the request lacks something that the model needs."""

    def label(self, batch: Sequence[Request]) -> list[Answer]:
        """An answer to each request, all of which have passed `check`."""
