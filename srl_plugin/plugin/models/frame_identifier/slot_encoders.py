"""A target's row of slots -> one vector. Empty slots hold zeros."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn


def _layers(sizes: Sequence[int], activation: type[nn.Module], dropout: float) -> list[nn.Module]:
    return [
        nn.Sequential(nn.Linear(inputs, outputs), activation(), nn.Dropout(dropout))
        for inputs, outputs in pairwise(sizes)
    ]


class TanhEncoder(nn.Module):
    """The network of Zhao et al. (2016): tanh layers over all the slots side by side."""

    def __init__(self, num_slots: int, word_dim: int, sizes: Sequence[int], dropout: float) -> None:
        super().__init__()
        self._num_slots = num_slots
        self.layers = nn.Sequential(*_layers([num_slots * word_dim, *sizes], nn.Tanh, dropout))

    def forward(self, vectors: Tensor, targets: Tensor, slots: Tensor, num_targets: int) -> Tensor:
        """`vectors[i]` fills slot `slots[i]` of target `targets[i]`."""
        rows = vectors.new_zeros(num_targets * self._num_slots, vectors.shape[1])
        rows = rows.index_add_(0, targets * self._num_slots + slots, vectors)
        return self.layers(rows.view(num_targets, -1))


class ConvolutionEncoder(nn.Module):
    """The paper's next step: ReLU filters that all slots share, then the maximum over the slots.

    Neighbours in the row are unrelated paths, so a filter is one slot wide. It knows which slot it
    is on by a bias of that slot's own.
    """

    def __init__(self, num_slots: int, word_dim: int, sizes: Sequence[int], dropout: float) -> None:
        super().__init__()
        self.filters = nn.Linear(word_dim, sizes[0], bias=False)
        self.slot_bias = nn.Embedding(num_slots, sizes[0])
        nn.init.normal_(self.slot_bias.weight, std=0.1)
        self.layers = nn.Sequential(nn.Dropout(dropout), *_layers(sizes, nn.ReLU, dropout))

    def forward(self, vectors: Tensor, targets: Tensor, slots: Tensor, num_targets: int) -> Tensor:
        # Shape: (num_filled_slots, num_filters)
        responses = self.filters(vectors) + self.slot_bias(slots)
        # A maximum that includes zero is the maximum of the ReLUs.
        pooled = torch.scatter_reduce(
            responses.new_zeros(num_targets, responses.shape[1]),
            0,
            targets.unsqueeze(1).expand_as(responses),
            responses,
            "amax",
        )
        return self.layers(pooled)
