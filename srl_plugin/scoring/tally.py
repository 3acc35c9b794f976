"""Counts of right, predicted and gold items."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)


def common(gold: Sequence[Item], predicted: Sequence[Item]) -> Collection[Item]:
    """Each item as often as both have it."""
    distinct = set(gold)
    if len(distinct) == len(gold):
        return distinct.intersection(predicted)
    return list((Counter(gold) & Counter(predicted)).elements())


@dataclass
class Tally:
    correct: float = 0
    predicted: float = 0
    gold: float = 0

    def compare(self, gold: Iterable[Hashable], predicted: Iterable[Hashable]) -> None:
        wanted, given = list(gold), list(predicted)
        self.count(len(common(wanted, given)), len(given), len(wanted))

    def count(self, correct: float, predicted: float, gold: float) -> None:
        self.correct += correct
        self.predicted += predicted
        self.gold += gold

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold
        )

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.predicted + self.gold) if self.correct else 0.0

    def metrics(self, name: str) -> dict[str, float]:
        return {
            f"precision-{name}": self.precision,
            f"recall-{name}": self.recall,
            f"f1-measure-{name}": self.f1,
        }
