"""Several trained taggers that are decoded as one (He et al. 2017)."""

from collections.abc import Sequence
from typing import Any, cast

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from torch import nn

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.backends.jobs import Predicates
from srl_plugin.backends.requests import Answer, Request
from srl_plugin.decoding import Constraints
from srl_plugin.plugin.models.base import SrlModel
from srl_plugin.plugin.models.expert import Expert
from srl_plugin.scoring.scorer import Scorer


@Model.register("product_of_experts")
class ProductOfExperts(SrlModel[list[object]]):
    """Averages its members' log-probabilities of predicates, senses and tags.

    members: models of one kind. `srl ensemble` fills them from trained archives.
    """

    def __init__(self, vocab: Vocabulary, members: list[Model], **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        kinds = {type(member) for member in members}
        if len(kinds) != 1 or not isinstance(members[0], Expert):
            raise ConfigurationError("the members must be all deep_bilstm_srl or all joint_srl")
        self.members: Any = nn.ModuleList(members)
        self.can_find_predicates = members[0].can_find_predicates
        self.gives_pos, self.reads_characters = members[0].gives_pos, members[0].reads_characters
        self.constraints = members[0].constraints.updated(kwargs.get("constraints"))

    @property
    def _first(self) -> Expert[object]:
        return cast(Expert[object], self.members[0])

    def new_scorer(self) -> Scorer:
        return self._first.new_scorer()

    def from_corpus(self, predicate: Predicate) -> Predicate:
        return self._first.from_corpus(predicate)

    def encode(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> list[object]:
        return [member.encode(tokens, sentences) for member in self.members]

    def loss(self, encoded: list[object], gold: Sequence[Sentence]) -> torch.Tensor:
        """The mean of the members' own losses."""
        pairs = zip(self.members, encoded, strict=True)
        return torch.stack([member.loss(states, gold) for member, states in pairs]).mean()

    def find(self, encoded: list[object], sentences: Sequence[Sentence]) -> Predicates:
        return self._first.find(self._first.pooled(encoded), sentences)

    def predict(
        self, encoded: list[object], requests: Sequence[Request], constraints: Constraints
    ) -> list[Answer]:
        return self._first.predict(self._first.pooled(encoded), requests, constraints)

    def label(
        self, encoded: list[object], sentences: Sequence[Sentence], constraints: Constraints
    ) -> Predicates:
        return self._first.label(self._first.pooled(encoded), sentences, constraints)
