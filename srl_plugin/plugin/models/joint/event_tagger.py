"""A span tagger that also says whether an event happened, who says so, and what its roles name."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from srl_plugin.annotation.sentence import STATUSES, Argument
from srl_plugin.backends.jobs import Job
from srl_plugin.joint.event_fields import EventScores, entity_kinds, located_source
from srl_plugin.joint.network import RoleScores
from srl_plugin.joint.task import REACH, Task
from srl_plugin.plugin.models.joint.role_tagger import Sizes
from srl_plugin.plugin.models.joint.span_tagger import IMPOSSIBLE, SpanTagger
from srl_plugin.plugin.modules.losses import IGNORED, summed_cross_entropy

_WORD_DIM, _STATUS_DIM = 64, 192
_NUM_OUTPUTS = len(EventScores._fields)
# A predicate has one status, and a loss for the role of every word.
STATUS_WEIGHT = 2.0


class EventTagger(SpanTagger):
    """Its outputs are those of `SpanLogits`, and then those of `EventScores`."""

    output_names = (*SpanTagger.output_names, *EventScores._fields)

    def __init__(self, sizes: Sizes, task: Task) -> None:
        super().__init__(sizes, task)
        # These read the encoder directly, so that the BiLSTM keeps its room for the roles.
        self.event_words = nn.Linear(sizes.word_dim, _WORD_DIM)
        self.event_states = nn.Linear(sizes.hidden, _WORD_DIM)
        self.status_hidden = nn.Linear(sizes.word_dim + sizes.hidden, _STATUS_DIM)
        # The statuses; negation; having no source; and a query for the words of a source.
        self.status_output = nn.Linear(_STATUS_DIM, len(STATUSES) + 3 + _WORD_DIM)
        self.source_output = nn.Linear(_WORD_DIM, 2)
        self.entity_output = nn.Linear(_WORD_DIM, 3)

    def project(self, words: Tensor) -> Tensor:
        return torch.cat([super().project(words), self.event_words(words)], dim=1)

    def forward(
        self,
        words: Tensor,
        predicates: Tensor,
        places: Tensor,
        senses: Tensor,
        tags: Tensor,
        mask: Tensor | None = None,
    ) -> tuple[Tensor, ...]:
        words, event_words = words.split([self.word_projection.out_features, _WORD_DIM], dim=2)
        states, ends, heads = self.spans(words, predicates, self.roleset(senses), places, mask)

        is_predicate = places == REACH if mask is None else (places == REACH) & mask
        at_predicate = (is_predicate.unsqueeze(1).to(states.dtype) @ states).squeeze(1)
        hidden = self.status_hidden(torch.cat([predicates, at_predicate], dim=1)).relu()
        sizes = [len(STATUSES), 2, 1, _WORD_DIM]
        statuses, negation, no_source, query = self.status_output(hidden).split(sizes, dim=1)

        by_word = (event_words + self.event_states(states)).relu()
        sources = self.source_output(by_word * (1 + query.unsqueeze(1))).transpose(1, 2)
        sources = torch.where(is_predicate.unsqueeze(1), no_source.unsqueeze(2) + 3, sources)
        if mask is not None:
            sources = sources.masked_fill(~mask.unsqueeze(1), IMPOSSIBLE)
        roles = self.output(states), ends, heads, self.classes(predicates)
        return *roles, statuses, negation, sources, self.entity_output(by_word)

    def unpadded(self, outputs: RoleScores, length: int) -> RoleScores:
        *roles, statuses, negation, sources, entities = outputs
        events = statuses, negation, sources[:, :length], entities[:length]
        return *super().unpadded(roles, length), *events

    def loss(
        self, logits: Sequence[Tensor], jobs: Sequence[Job], gold: Sequence[Sequence[Argument]]
    ) -> Tensor:
        roles = super().loss(logits[:-_NUM_OUTPUTS], jobs, gold)
        return roles + self.event_loss(logits, jobs)

    def event_loss(self, logits: Sequence[Tensor], jobs: Sequence[Job]) -> Tensor:
        """A predicate with no status was not judged, and so its lack of a source says nothing."""
        status_logits, negation_logits, source_logits, entity_logits = logits[-_NUM_OUTPUTS:]
        statuses, negations, entities = [], [], []
        sources: list[int] = []
        for job in jobs:
            predicate = job.predicate
            statuses.append(STATUSES.index(predicate.status) if predicate.status else IGNORED)
            negations.append(IGNORED if predicate.negated is None else int(predicate.negated))
            sources += _source_targets(job)
            kinds = entity_kinds(predicate)
            entities += [kinds.get(index, IGNORED) for index in range(entity_logits.shape[1])]
        return (
            STATUS_WEIGHT * summed_cross_entropy(status_logits, statuses)
            + summed_cross_entropy(negation_logits, negations)
            + summed_cross_entropy(source_logits.flatten(0, 1), sources)
            + summed_cross_entropy(entity_logits.flatten(0, 1), entities)
        )


def _source_targets(job: Job) -> tuple[int, int]:
    if job.predicate.source is None:
        return (job.predicate.index if job.predicate.status else IGNORED), IGNORED
    span = located_source(job.sentence, job.predicate)
    return (span[0], span[1] - 1) if span else (IGNORED, IGNORED)
