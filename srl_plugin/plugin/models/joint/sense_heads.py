"""Score a predicate's possible senses: how well each fits its context, plus what counting says."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

_SENSE_DIM, _LINK_DIM = 64, 96
_GLOSS_SCALE = 0.15
_NAME_SCALE = 10.0
_CONTEXT_SCALE = 0.3


class RolesetHead(nn.Module):
    """`senses[0]` stands for any sense that training did not have.

    glosses: a vector for the words of each sense's name and roles, which is all that there is to
        go by for a rare one.
    """

    def __init__(
        self,
        word_dim: int,
        senses: Sequence[str],
        feature_weights: Sequence[float],
        glosses: Tensor | None,
    ) -> None:
        super().__init__()
        self.glosses: Tensor | None
        self.register_buffer("glosses", glosses)
        if glosses is not None:
            self.gloss_projection = nn.Linear(word_dim, word_dim, bias=False)
            nn.init.zeros_(self.gloss_projection.weight)
        self.projection = nn.Linear(word_dim, _SENSE_DIM + 2)
        self.senses = nn.Embedding(len(senses), _SENSE_DIM)
        nn.init.normal_(self.senses.weight, std=0.01)
        # A light verb, or a verb with a particle, looks the same whatever its lemma.
        kinds = [(sense.endswith(".LV"), "_" in sense) for sense in senses]
        self.kinds: Tensor
        self.register_buffer("kinds", torch.tensor(kinds).float(), persistent=False)
        self.feature_weights = nn.Parameter(torch.tensor(feature_weights))

    def forward(self, predicates: Tensor, ids: Tensor, features: Tensor) -> Tensor:
        """Shape: (num_predicates, num_options)"""
        vectors = torch.cat([self.senses(ids), self.kinds[ids]], dim=2)
        fit = (vectors * self.projection(predicates).unsqueeze(1)).sum(dim=2)
        if self.glosses is not None:
            query = _GLOSS_SCALE * (predicates + self.gloss_projection(predicates))
            fit = fit + (nn.functional.embedding(ids, self.glosses) @ query.unsqueeze(2)).squeeze(2)
        return fit + features @ self.feature_weights


class LinkHead(nn.Module):
    """Chooses among the few frames that a PropBank predicate is linked with."""

    def __init__(self, word_dim: int, num_frames: int, feature_weights: Sequence[float]) -> None:
        super().__init__()
        self.projection = nn.Linear(word_dim, _LINK_DIM)
        self.frames = nn.Embedding(num_frames, _LINK_DIM)
        nn.init.normal_(self.frames.weight, std=0.01)
        self.feature_weights = nn.Parameter(torch.tensor(feature_weights))

    def forward(self, predicates: Tensor, ids: Tensor, features: Tensor) -> Tensor:
        """Shape: (num_predicates, num_options)"""
        fit = self.frames(ids) @ self.projection(predicates).unsqueeze(2)
        return fit.squeeze(2) + features @ self.feature_weights


class FrameHead(nn.Module):
    """`names` has a vector for each frame's name, which is all there is for an unseen frame."""

    def __init__(self, names: Tensor, feature_weights: Sequence[float]) -> None:
        super().__init__()
        num_frames, word_dim = names.shape
        self.names: Tensor
        self.register_buffer("names", names)
        self.name_projection = nn.Linear(word_dim, word_dim)
        self.senses = nn.Embedding(num_frames, word_dim)
        for weight in (*self.name_projection.parameters(), self.senses.weight):
            nn.init.zeros_(weight)
        self.feature_weights = nn.Parameter(torch.tensor(feature_weights))

    def forward(self, predicates: Tensor, ids: Tensor, features: Tensor) -> Tensor:
        """Shape: (num_predicates, num_options)"""
        query = nn.functional.normalize(predicates + 0.1 * self.name_projection(predicates), dim=1)
        fit = 0.3 * predicates @ self.senses.weight.T + _NAME_SCALE * query @ self.names.T
        return fit.gather(1, ids) + features @ self.feature_weights


class UnitHead(FrameHead):
    """A `FrameHead` whose features count as the context says, so that it can choose a unit."""

    def __init__(self, names: Tensor, feature_weights: Sequence[float]) -> None:
        super().__init__(names, feature_weights)
        self.context_weights = nn.Linear(names.shape[1], len(feature_weights), bias=False)
        nn.init.zeros_(self.context_weights.weight)

    def forward(self, predicates: Tensor, ids: Tensor, features: Tensor) -> Tensor:
        """Shape: (num_predicates, num_options)"""
        weights = _CONTEXT_SCALE * self.context_weights(predicates).unsqueeze(2)
        return super().forward(predicates, ids, features) + (features @ weights).squeeze(2)
