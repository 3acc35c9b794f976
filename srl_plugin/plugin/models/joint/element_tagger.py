"""Scores the spans of one target's frame elements.

FrameNet has eleven thousand elements, and most are rare. So an element's vector is a sum: of one
for its name, which "Agent" has in every frame, and of its own and its ancestors' in the hierarchy.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from srl_plugin.annotation.sentence import Argument
from srl_plugin.backends.jobs import Job
from srl_plugin.joint.frame_spans import FrameSpanTask
from srl_plugin.joint.network import RoleScores
from srl_plugin.plugin.models.joint.role_tagger import Sizes
from srl_plugin.plugin.models.joint.span_tagger import IMPOSSIBLE, SpanReader
from srl_plugin.plugin.modules.losses import summed_cross_entropy

_ELEMENT_DIM = 64
# An element itself, and its nearest ancestors.
_LINEAGE = 5


class ElementTagger(SpanReader):
    """The joint model's head for frame elements. Only the target's own frame's are scored."""

    output_names = (*SpanReader.output_names, "pieces")

    def __init__(self, sizes: Sizes, task: FrameSpanTask) -> None:
        super().__init__(sizes, task)
        self._task = task
        role_ids = {role: number for number, role in enumerate(task.tag_set.roles)}
        name_ids = torch.tensor([role_ids[name] for _, name in task.elements], dtype=torch.int32)
        self.name_ids: Tensor
        self.lineages: Tensor
        self.register_buffer("name_ids", name_ids, persistent=False)
        self.register_buffer("lineages", _lineages(task), persistent=False)
        self.frames = nn.Embedding(len(task.sense_ids) + 1, 2 * sizes.hidden)
        self.elements = nn.Embedding(len(task.elements), _ELEMENT_DIM, padding_idx=0)
        nn.init.normal_(self.frames.weight, std=0.02)
        nn.init.zeros_(self.elements.weight)
        self.element_query = nn.Linear(sizes.hidden, _ELEMENT_DIM)
        self.element_summary = nn.Linear(_ELEMENT_DIM, 2 * sizes.hidden, bias=False)
        self.pieces = self.output_layer(2)

    def forward(
        self,
        words: Tensor,
        predicates: Tensor,
        places: Tensor,
        senses: Tensor,
        tags: Tensor,
        mask: Tensor | None = None,
    ) -> tuple[Tensor, ...]:
        """The arguments are those of `RoleTagger`, with rows of the task's `elements` as `tags`."""
        rows = tags.clamp(min=0)
        # Shape: (num_predicates, most_elements, element_dim). Row 0 stays zero.
        elements = self.elements(self.lineages[rows].long()).sum(dim=2)
        frame = self.frames(senses) + self.element_summary(elements.sum(dim=1) / 4)
        states, ends, heads = self.spans(words, predicates, frame, places, mask)

        names = self.name_ids[rows].long()
        by_name = states @ nn.functional.embedding(names, self.output.weight).transpose(1, 2)
        by_lineage = self.element_query(states) @ elements.transpose(1, 2)
        bias = self.output.bias[names].masked_fill(tags < 0, IMPOSSIBLE)
        openings = by_name + by_lineage + bias.unsqueeze(1)
        return openings, ends, heads, self.classes(predicates), self.pieces(states)

    def unpadded(self, outputs: RoleScores, length: int) -> RoleScores:
        return *super().unpadded(outputs[:-1], length), outputs[-1][:length]

    def role_columns(self, job: Job) -> dict[str, int]:
        names = self._task.elements_of(job.predicate.sense).names
        return {name: column for column, name in enumerate(names)}

    def loss(
        self, logits: Sequence[Tensor], jobs: Sequence[Job], gold: Sequence[Sequence[Argument]]
    ) -> Tensor:
        rows, starts, is_piece = [], [], []
        for row, spans in enumerate(gold):
            counts = Counter(span.role for span in spans)
            rows += [row] * len(spans)
            starts += [span.start for span in spans]
            is_piece += [int(counts[span.role] > 1) for span in spans]
        pieces_loss = summed_cross_entropy(logits[-1][rows, starts], is_piece)
        return super().loss(logits[:-1], jobs, gold) + pieces_loss


def _lineages(task: FrameSpanTask) -> Tensor:
    """Each element's row and its ancestors', nearest first, padded with 0."""
    row_of = {f"{frame}.{name}": row for row, (frame, name) in enumerate(task.elements)}
    parents = defaultdict(list)
    for frame, name, parent in task.labels.functions:
        if parent in row_of:
            parents[row_of[f"{frame}.{name}"]].append(row_of[parent])
    lineages = []
    for row in range(len(task.elements)):
        lineage = [row]
        for ancestor in lineage:
            lineage += [parent for parent in parents[ancestor] if parent not in lineage]
        lineages.append((lineage + [0] * _LINEAGE)[:_LINEAGE])
    return torch.tensor(lineages, dtype=torch.int32)
