"""Scores whole argument spans for one predicate: where each opens, and where it then ends.

The score of ending at word j, for a span that opens at word i, is

    query(i) . key(j) / sqrt(size)  +  closing(j)  +  the sum over words t <= j of inside(t)

The sum lets any one word that cannot be inside an argument rule out every span that crosses it.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from srl_plugin.annotation.head_spans import main_head
from srl_plugin.annotation.sentence import Argument
from srl_plugin.backends.jobs import Job
from srl_plugin.decoding.tag_set import OUTSIDE
from srl_plugin.joint.network import RoleScores
from srl_plugin.joint.task import Task
from srl_plugin.plugin.models.joint.role_tagger import PredicateReader, Sizes
from srl_plugin.plugin.modules.losses import IGNORED, summed_cross_entropy
from srl_plugin.senses.word_classes import WORD_CLASSES, annotated_class

_POINTER_DIM = 64
IMPOSSIBLE = -1e4


class SpanLogits(NamedTuple):
    # Shape: (num_predicates, longest, num_roles). Role 0 is for a word where no span opens.
    openings: Tensor
    # Shape: (num_predicates, longest, longest). From a span's first word to its last.
    ends: Tensor
    # Shape: (num_predicates, longest). A span's head is its word with the highest.
    heads: Tensor
    # Shape: (num_predicates, 3). The predicate's part of speech.
    classes: Tensor


class SpanReader(PredicateReader, ABC):
    """What PropBank's and FrameNet's heads share. The outputs start with those of `SpanLogits`."""

    output_names: tuple[str, ...] = SpanLogits._fields

    def __init__(self, sizes: Sizes, task: Task) -> None:
        # Phrases are much the same for every predicate, so the words add to the pointers directly.
        super().__init__(sizes, 2 * _POINTER_DIM)
        self.output = self.output_layer(len(task.tag_set.roles))
        # A query and a key; then inside, closing and head.
        self.pointers = nn.Linear(sizes.hidden, 2 * _POINTER_DIM + 3)
        self.classes = nn.Linear(sizes.word_dim, len(WORD_CLASSES))

    @abstractmethod
    def role_columns(self, job: Job) -> Mapping[str, int]:
        """Where each role is in the job's openings."""

    def spans(
        self, words: Tensor, predicates: Tensor, sense: Tensor, places: Tensor, mask: Tensor | None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The states, ends and heads. `sense` is added to each predicate's projection."""
        words, word_pointers = words.split([2 * self.size, 2 * _POINTER_DIM], dim=2)
        states = self.states(words, self.predicate_projection(predicates) + sense, places, mask)
        pointers, others = self.pointers(states).split([2 * _POINTER_DIM, 3], dim=2)
        queries, keys = (pointers + word_pointers).split(_POINTER_DIM, dim=2)
        inside, closing, heads = others.float().unbind(dim=2)

        # This is log(sigmoid(inside + 3)), so that a word starts out likely to be inside.
        last_words = closing - nn.functional.softplus(-3 - inside).cumsum(dim=1)
        ends = (queries @ keys.transpose(1, 2)).float() / _POINTER_DIM**0.5 + last_words[:, None]
        position = torch.arange(ends.shape[1], device=ends.device)
        is_barred = position < position[:, None]
        if mask is not None:
            is_barred = is_barred | ~mask[:, None]
            heads = heads.masked_fill(~mask, IMPOSSIBLE)
        return states, ends.masked_fill(is_barred, IMPOSSIBLE), heads

    def unpadded(self, outputs: RoleScores, length: int) -> RoleScores:
        openings, ends, heads, classes = outputs
        return openings[:length], ends[:length, :length], heads[:length], classes

    def loss(
        self, logits: Sequence[Tensor], jobs: Sequence[Job], gold: Sequence[Sequence[Argument]]
    ) -> Tensor:
        """`gold` has each job's spans, no two of which start together. The loss is summed."""
        opening_logits, end_logits, head_logits, class_logits = logits
        longest = end_logits.shape[1]
        openings: list[int] = []
        rows, starts, lasts, heads = [], [], [], []
        for row, (job, spans) in enumerate(zip(jobs, gold, strict=True)):
            roles = [OUTSIDE] * job.length + [IGNORED] * (longest - job.length)
            columns = self.role_columns(job)
            for span in spans:
                # A label that training never saw has no output to be scored on.
                roles[span.start] = columns.get(span.role, IGNORED)
                rows.append(row)
                starts.append(span.start)
                lasts.append(span.end - 1)
                head = main_head(span, job.sentence)
                heads.append(IGNORED if head is None else head)
            openings += roles
        classes = [annotated_class(job.sentence, job.predicate) for job in jobs]

        position = torch.arange(longest, device=end_logits.device)
        first, last = position.new_tensor([starts, lasts])[:, :, None]
        within = head_logits[rows].masked_fill((position < first) | (position > last), IMPOSSIBLE)
        return (
            summed_cross_entropy(opening_logits.flatten(0, 1), openings)
            + summed_cross_entropy(end_logits[rows, starts], lasts)
            + summed_cross_entropy(within, heads)
            + summed_cross_entropy(
                class_logits, [WORD_CLASSES.index(name) if name else IGNORED for name in classes]
            )
        )


class SpanTagger(SpanReader):
    """The joint model's head for PropBank's roles.

    It is told the function tags of the sense's numbered roles, such as that ARG2 is a goal, so that
    what it learns of one roleset carries over to others like it.
    """

    def __init__(self, sizes: Sizes, task: Task) -> None:
        super().__init__(sizes, task)
        self._role_ids = {role: number for number, role in enumerate(task.tag_set.roles)}
        self.function_names, function_ids = _function_table(task)
        self.function_ids: Tensor
        self.register_buffer("function_ids", function_ids, persistent=False)
        self.functions = nn.Embedding(len(self.function_names), 2 * sizes.hidden)
        nn.init.normal_(self.functions.weight, std=0.05)

    def forward(
        self,
        words: Tensor,
        predicates: Tensor,
        places: Tensor,
        senses: Tensor,
        tags: Tensor,
        mask: Tensor | None = None,
    ) -> tuple[Tensor, ...]:
        """The arguments are those of `RoleTagger`. `tags` is not read."""
        states, ends, heads = self.spans(words, predicates, self.roleset(senses), places, mask)
        return self.output(states), ends, heads, self.classes(predicates)

    def roleset(self, senses: Tensor) -> Tensor:
        return self.functions(self.function_ids[senses].long()).sum(dim=1)

    def role_columns(self, job: Job) -> Mapping[str, int]:
        return self._role_ids


def _function_table(task: Task) -> tuple[list[str], Tensor]:
    """The names of the (role, function tag) pairs, and each sense's pairs padded with 0."""
    ids = {"": 0}
    of_sense: list[list[int]] = [[] for _ in range(len(task.sense_ids) + 1)]
    for sense, role, function in task.labels.functions:
        of_sense[task.sense_ids[sense]].append(ids.setdefault(f"{role}-{function}", len(ids)))
    width = max(1, *map(len, of_sense))
    rows = [row + [0] * (width - len(row)) for row in of_sense]
    return list(ids), torch.tensor(rows, dtype=torch.int32)
