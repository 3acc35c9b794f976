"""What every scorer can do, whether it counts spans, heads or frames."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.scoring.tally import Tally


class Scorer(ABC):
    """Counts how well a system's labels match the gold ones, a sentence at a time."""

    @abstractmethod
    def add(self, gold: Sentence, predicted: Sentence, found: Sentence | None = None) -> None:
        """Add a sentence. `predicted` labels the gold predicates, and `found` the system's own."""

    def add_labellings(self, gold: Sentence, labellings: Sequence[Sentence]) -> None:
        """Add what a file of predictions has for a sentence. Only frames may come in several."""
        [predicted] = labellings
        self.add(gold, predicted)

    @abstractmethod
    def overall(self) -> Tally:
        """The counts whose F1 two systems are compared by."""

    @abstractmethod
    def views(self) -> dict[str, Tally]:
        """The counts for each way of looking at the task, by name."""

    @abstractmethod
    def roles(self) -> dict[str, Tally]:
        """The counts for each role."""

    @abstractmethod
    def summary(self) -> dict[str, float]:
        """The few metrics that a progress bar has room for."""

    @abstractmethod
    def details(self) -> dict[str, float]:
        """The other metrics."""
