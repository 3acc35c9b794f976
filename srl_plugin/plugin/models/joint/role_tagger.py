"""Tags a sentence's roles for one predicate, from words that were encoded once for all."""

from typing import Any

import torch
from torch import Tensor, nn

from srl_plugin.plugin.modules.bilstm import BiLstm


class RoleTagger(nn.Module):
    """Projections of word and predicate, their product and their distance, then residual BiLSTMs.

    With `num_frames`, the predicate's frame is an input too, and only its own tags are scored.
    """

    def __init__(
        self,
        word_dim: int,
        size: int,
        num_layers: int,
        num_places: int,
        num_tags: int,
        num_frames: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.word_projection = nn.Linear(word_dim, 2 * size)
        self.predicate_projection = nn.Linear(word_dim, 2 * size)
        self.places = nn.Embedding(num_places, size)
        nn.init.normal_(self.places.weight, std=0.3)
        self.frames = nn.Embedding(num_frames, 2 * size) if num_frames else None
        if self.frames:
            nn.init.normal_(self.frames.weight, std=0.02)
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(num_layers + 1))
        self.layers: Any = nn.ModuleList(
            BiLstm(size, size // 2, 1, dropout) for _ in range(num_layers)
        )
        self.output = nn.Linear(size, num_tags)
        # Most words are outside, and a tag that is rarely trained should start out unlikely.
        nn.init.normal_(self.output.weight, std=0.02)
        nn.init.constant_(self.output.bias[1:], -3.0)

    def forward(
        self,
        words: Tensor,
        predicates: Tensor,
        places: Tensor,
        frames: Tensor,
        tags: Tensor,
        mask: Tensor | None = None,
    ) -> Tensor:
        """`words` are each predicate's sentence after `word_projection`; see `TaggerInputs`.

        Shape: (num_predicates, longest, num_tags)
        """
        predicates = self.predicate_projection(predicates)
        if self.frames:
            predicates = predicates + self.frames(frames)
        word_terms, word_factors = words.chunk(2, dim=2)
        terms, factors = predicates.unsqueeze(1).chunk(2, dim=2)
        states = word_terms + terms + word_factors * factors + self.places(places)
        for norm, layer in zip(self.norms, self.layers, strict=False):
            states = states + layer.padded(norm(states), mask)
        states = self.norms[-1](states)
        if not self.frames:
            return self.output(states)
        own = tags.clamp(min=0)
        bias = self.output.bias[own].masked_fill(tags < 0, -1e4)
        weights = nn.functional.embedding(own, self.output.weight)
        return torch.bmm(states, weights.transpose(1, 2)) + bias.unsqueeze(1)
