"""Several trained taggers that are decoded as one (He et al. 2017)."""

from collections.abc import Sequence
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from torch import nn

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.decoding import Constraints
from srl_plugin.plugin.models.base import Outcome, SrlModel
from srl_plugin.plugin.models.bio_model import BioModel, Experts


@Model.register("product_of_experts")
class ProductOfExperts(SrlModel):
    """Averages its members' log-probabilities of predicates, senses and tags.

    members: models of one kind. `srl ensemble` fills them from trained archives.
    """

    def __init__(self, vocab: Vocabulary, members: list[Model], **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        kinds = {type(member) for member in members}
        if len(kinds) != 1 or not isinstance(members[0], BioModel):
            raise ConfigurationError("the members must be all deep_bilstm_srl or all joint_srl")
        self.members: Any = nn.ModuleList(members)
        self.can_find_predicates = members[0].can_find_predicates
        self.constraints = members[0].constraints.updated(kwargs.get("constraints"))

    def new_scorer(self) -> Any:
        return self.members[0].new_scorer()

    def from_corpus(self, predicate: Predicate) -> Predicate:
        return self.members[0].from_corpus(predicate)

    def encode(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Experts:
        return [(member, member.encode(tokens, sentences)) for member in self.members]

    def find(self, encoded: Experts, sentences: Sequence[Sentence], with_loss: bool) -> Outcome:
        return self.members[0].find_by(encoded, sentences, with_loss)

    def label(
        self,
        encoded: Experts,
        sentences: Sequence[Sentence],
        with_loss: bool,
        constraints: Constraints,
    ) -> Outcome:
        return self.members[0].label_by(encoded, sentences, with_loss, constraints)
