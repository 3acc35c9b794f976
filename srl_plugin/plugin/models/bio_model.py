"""Models that tag each word, and so can be experts in a product."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from torch import Tensor

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.decoding import Constraints
from srl_plugin.plugin.models.base import Outcome, SrlModel

# Models of one kind, each with its own encoding of the batch.
Experts = Sequence[tuple[Any, Any]]


class BioModel(SrlModel):
    """Alone, a model is a product of one expert."""

    @abstractmethod
    def find_by(self, experts: Experts, sentences: Sequence[Sentence], with_loss: bool) -> Outcome:
        """`find`, from the experts' mean scores."""

    @abstractmethod
    def label_by(
        self,
        experts: Experts,
        sentences: Sequence[Sentence],
        with_loss: bool,
        constraints: Constraints,
    ) -> Outcome:
        """`label`, from the experts' mean scores."""

    def find(self, encoded: Any, sentences: Sequence[Sentence], with_loss: bool) -> Outcome:
        return self.find_by([(self, encoded)], sentences, with_loss)

    def label(
        self, encoded: Any, sentences: Sequence[Sentence], with_loss: bool, constraints: Constraints
    ) -> Outcome:
        return self.label_by([(self, encoded)], sentences, with_loss, constraints)


def mean_logits(experts: Experts, logits_of: Callable[..., Tensor], *inputs: Any) -> Tensor:
    """The mean of logits and that of log-probabilities differ by a constant for each choice."""
    first, *others = (logits_of(model, encoded, *inputs).float() for model, encoded in experts)
    return sum(others, first) / len(experts) if others else first
