"""Writing a format in two steps, so that a worker process can take the costly one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from srl_plugin.annotation.sentence import Sentence

Part = TypeVar("Part")


@dataclass(frozen=True)
class Writer(Generic[Part]):
    """Is called with sentences, and gives a file's chunks."""

    # All that depends on one sentence alone. It is pickled, and so is the part that it gives.
    render: Callable[[Sentence], Part]
    # Adds what depends on their order: a header, numbers, separators.
    join: Callable[[Iterable[Part]], Iterable[str | bytes]]

    def __call__(self, sentences: Iterable[Sentence]) -> Iterable[str | bytes]:
        return self.join(map(self.render, sentences))
