"""Models that can be members of a product of experts."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.backends.jobs import Predicates, answer_requests
from srl_plugin.backends.requests import Answer, Request
from srl_plugin.decoding import Constraints
from srl_plugin.plugin.models.base import Encoded, SrlModel


class Expert(SrlModel[Encoded]):
    """Predicts from the mean scores of several models of its kind. Alone, it is a product of one.

    Each member's encoding of the batch carries that member's weights with it.
    """

    @abstractmethod
    def find_together(
        self, members: Sequence[Encoded], sentences: Sequence[Sentence]
    ) -> Predicates:
        """`find`, from the members' mean scores."""

    @abstractmethod
    def label_together(
        self, members: Sequence[Encoded], sentences: Sequence[Sentence], constraints: Constraints
    ) -> Predicates:
        """`label`, from the members' mean scores."""

    def predict_together(
        self, members: Sequence[Encoded], requests: Sequence[Request], constraints: Constraints
    ) -> list[Answer]:
        """`predict`, from the members' mean scores."""
        label = partial(self.label_together, members, constraints=constraints)
        return answer_requests(requests, partial(self.find_together, members), label)

    def predict(
        self, encoded: Encoded, requests: Sequence[Request], constraints: Constraints
    ) -> list[Answer]:
        return self.predict_together([encoded], requests, constraints)

    def find(self, encoded: Encoded, sentences: Sequence[Sentence]) -> Predicates:
        return self.find_together([encoded], sentences)

    def label(
        self, encoded: Encoded, sentences: Sequence[Sentence], constraints: Constraints
    ) -> Predicates:
        return self.label_together([encoded], sentences, constraints)
