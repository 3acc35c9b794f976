"""The loss that every model's choices share."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

# The target that the loss passes over.
IGNORED = -100


def summed_cross_entropy(logits: Tensor, targets: Sequence[int]) -> Tensor:
    """`logits` has the shape (num_targets, num_choices)."""
    gold = torch.tensor(targets, dtype=torch.long, device=logits.device)
    return nn.functional.cross_entropy(logits.float(), gold, reduction="sum")
