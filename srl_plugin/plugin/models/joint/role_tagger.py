"""Tags a sentence's roles for one predicate, from words that were encoded once for all."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from srl_plugin.joint.network import RoleScores
from srl_plugin.joint.task import REACH
from srl_plugin.plugin.modules.bilstm import BiLstm


class Sizes(NamedTuple):
    """Of the encoder's word vectors, and of the tagger's BiLSTMs with their dropout."""

    word_dim: int
    hidden: int
    num_layers: int
    dropout: float


class PredicateReader(nn.Module):
    """Reads a sentence for one predicate.

    Projections of word and predicate, their product and their distance go through residual BiLSTMs.
    `word_projection` has `extra_dim` more outputs for a subclass.
    """

    # Of what a subclass's `forward` gives.
    output_names: tuple[str, ...] = ("scores",)

    def __init__(self, sizes: Sizes, extra_dim: int = 0) -> None:
        super().__init__()
        self.size = sizes.hidden
        self.word_projection = nn.Linear(sizes.word_dim, 2 * sizes.hidden + extra_dim)
        self.predicate_projection = nn.Linear(sizes.word_dim, 2 * sizes.hidden)
        self.places = nn.Embedding(2 * REACH + 1, sizes.hidden)
        nn.init.normal_(self.places.weight, std=0.3)
        self.norms = nn.ModuleList(nn.LayerNorm(sizes.hidden) for _ in range(sizes.num_layers + 1))
        self.layers: Any = nn.ModuleList(
            BiLstm(sizes.hidden, sizes.hidden // 2, 1, sizes.dropout)
            for _ in range(sizes.num_layers)
        )

    def project(self, words: Tensor) -> Tensor:
        """The work on each word that is the same for every predicate."""
        return self.word_projection(words)

    def output_layer(self, num_outputs: int) -> nn.Linear:
        """Most words get output 0, and one that is rarely trained should start out unlikely."""
        layer = nn.Linear(self.size, num_outputs)
        nn.init.normal_(layer.weight, std=0.02)
        nn.init.constant_(layer.bias[1:], -3.0)
        return layer

    def states(
        self, words: Tensor, predicates: Tensor, places: Tensor, mask: Tensor | None
    ) -> Tensor:
        """From the two projections. Shape: (num_predicates, longest, size)"""
        word_terms, word_factors = words.split(self.size, dim=2)
        terms, factors = predicates.unsqueeze(1).split(self.size, dim=2)
        states = word_terms + terms + word_factors * factors + self.places(places)
        for norm, layer in zip(self.norms, self.layers, strict=False):
            states = states + layer.padded(norm(states), mask)
        return self.norms[-1](states)

    def unpadded(self, outputs: RoleScores, length: int) -> RoleScores:
        """One predicate's outputs, cut to the length of its sentence."""
        return [output[:length] for output in outputs]


class RoleTagger(PredicateReader):
    """Gives each word a BIO tag.

    With `num_frames`, the predicate's frame is an input too, and only its own tags are scored.
    """

    def __init__(self, sizes: Sizes, num_tags: int, num_frames: int) -> None:
        super().__init__(sizes)
        self.frames = nn.Embedding(num_frames, 2 * sizes.hidden) if num_frames else None
        if self.frames:
            nn.init.normal_(self.frames.weight, std=0.02)
        self.output = self.output_layer(num_tags)

    def forward(
        self,
        words: Tensor,
        predicates: Tensor,
        places: Tensor,
        frames: Tensor,
        tags: Tensor,
        mask: Tensor | None = None,
    ) -> tuple[Tensor]:
        """`words` are each predicate's sentence after `project`; see `TaggerInputs`.

        Shape: (num_predicates, longest, num_tags)
        """
        predicates = self.predicate_projection(predicates)
        if not self.frames:
            return (self.output(self.states(words, predicates, places, mask)),)
        states = self.states(words, predicates + self.frames(frames), places, mask)
        rows = tags.clamp(min=0)
        bias = self.output.bias[rows].masked_fill(tags < 0, -1e4)
        weights = nn.functional.embedding(rows, self.output.weight)
        return (torch.bmm(states, weights.transpose(1, 2)) + bias.unsqueeze(1),)
