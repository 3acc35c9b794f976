"""What pruning and narrowing share: a BERT's states on sample text, and least squares on them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from srl_plugin import Sentence
from srl_plugin.plugin.models.joint.model import JointSrl

_RIDGE = 1e-3


def layers_of(model: JointSrl) -> Any:
    return model.encoder.transformer.encoder.layer


def ids_by_length(model: JointSrl, sample: Sequence[Sentence]) -> list[Tensor]:
    groups = defaultdict(list)
    for sentence in sample:
        pieces = model.word_pieces.split(sentence.words)
        groups[len(pieces.ids)].append(pieces)
    return [torch.as_tensor(model.word_pieces.windows(group).ids) for group in groups.values()]


def rows(parts: Sequence[Tensor]) -> Tensor:
    return torch.cat([part.flatten(0, 1) for part in parts])


def linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0])
    layer.load_state_dict({"weight": weight, "bias": bias})
    return layer


def moments(features: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """The features' covariance, with a ridge, and their covariance with the targets."""
    centred = features - features.mean(dim=0)
    covariance = centred.T @ centred
    covariance.diagonal().add_(_RIDGE * covariance.diagonal().mean())
    return covariance, centred.T @ targets


def fitted(features: Tensor, targets: Tensor) -> nn.Linear:
    covariance, with_targets = moments(features, targets)
    weights = torch.linalg.solve(covariance.double(), with_targets.double()).float()
    return linear(weights.T, targets.mean(dim=0) - features.mean(dim=0) @ weights)
