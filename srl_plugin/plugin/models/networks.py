"""What a joint model and its export share: both predict by `joint.inference`."""

from collections.abc import Sequence

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.backends.jobs import Predicates
from srl_plugin.backends.requests import Answer, Request
from srl_plugin.decoding import Constraints
from srl_plugin.joint import inference
from srl_plugin.joint.network import Network
from srl_plugin.joint.task import Task
from srl_plugin.plugin.models.base import SrlModel
from srl_plugin.scoring.scorer import Scorer


class NetworkModel(SrlModel[Network]):
    """A model whose encoding of a batch is a `Network`."""

    task: Task

    def new_scorer(self) -> Scorer:
        return self.task.new_scorer()

    def find(self, encoded: Network, sentences: Sequence[Sentence]) -> Predicates:
        return inference.find_predicates(self.task, encoded, sentences)

    def label(
        self, encoded: Network, sentences: Sequence[Sentence], constraints: Constraints
    ) -> Predicates:
        return inference.label_predicates(self.task, encoded, sentences, constraints)

    def predict(
        self, encoded: Network, requests: Sequence[Request], constraints: Constraints
    ) -> list[Answer]:
        return inference.answer(self.task, encoded, requests, constraints)
