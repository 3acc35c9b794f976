"""The losses that models' choices share."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

# The target that the loss passes over.
IGNORED = -100


def summed_cross_entropy(logits: Tensor, targets: Sequence[int]) -> Tensor:
    """The loss of one right choice in each row. `logits` is (num_targets, num_choices)."""
    gold = torch.tensor(targets, dtype=torch.long, device=logits.device)
    return nn.functional.cross_entropy(logits.float(), gold, reduction="sum")


def summed_set_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """The loss of targets known only to be among the `allowed` choices, a mask like `logits`."""
    log_probabilities = logits.float().log_softmax(dim=1)
    return -log_probabilities.masked_fill(~allowed, -1e4).logsumexp(dim=1).sum()
