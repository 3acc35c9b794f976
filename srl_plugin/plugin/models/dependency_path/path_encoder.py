"""LSTMs over the tree paths between predicates and words (Guo et al. 2016).

A pair's two paths climb from the predicate and from the word to their nearest common ancestor,
inclusive. The state at the end of a path depends only on where it starts and how long it is, so
one pass from each word up to the root holds the states of all pairs.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from srl_plugin.plugin.modules.packing import Packing

Indices = NDArray[np.int64]


class Climbs(NamedTuple):
    """Paths up to the root, one after another."""

    words: Indices
    lengths: Indices


class Forest:
    """A batch's trees. Words are numbered through the batch, one sentence after another."""

    def __init__(self, heads: Sequence[Sequence[int]]) -> None:
        self.sizes = np.array([len(tree) for tree in heads])
        self.first_word = np.cumsum(self.sizes) - self.sizes
        local = np.array([head for tree in heads for head in tree], dtype=np.int64)
        # The extra last entry makes -1 its own parent.
        parents = np.append(np.where(local < 0, -1, local + self.first_word.repeat(self.sizes)), -1)
        levels = [np.arange(len(local))]
        # Shape: (num_words,). 1 or 0, which is also what a root has.
        self.is_before_parent = (levels[0] < parents[:-1]).astype(np.int64)
        while (above := parents[levels[-1]]).max() >= 0:
            levels.append(above)
        # Shape: (num_words, deepest). Each word, then its ancestors, then -1.
        self._ancestors = np.stack(levels, axis=1)
        self._depths = (self._ancestors >= 0).sum(axis=1)
        # The same, from the root down. Two words' rows agree down to their common ancestor.
        steps = self._depths[:, None] - 1 - np.arange(len(levels))
        self._from_root = np.where(steps >= 0, np.take_along_axis(self._ancestors, steps, 1), -1)

    def climbs(self, starts: Indices) -> Climbs:
        ancestors = self._ancestors[starts]
        return Climbs(ancestors[ancestors >= 0], self._depths[starts])

    def steps_to_meet(self, left: Indices, right: Indices) -> tuple[Indices, Indices]:
        """How far each word is below the pair's ancestor, or below its root if they share none."""
        rows = self._from_root[left]
        shared = ((rows == self._from_root[right]) & (rows >= 0)).sum(axis=1).clip(min=1)
        return self._depths[left] - shared, self._depths[right] - shared


class PathLstm(nn.Module):
    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(input_size, hidden_size)

    def forward(self, inputs: Tensor, climbs: Climbs) -> Tensor:
        """(num_words, input_size) -> the state after each entry of `climbs.words`."""
        packing = Packing(climbs.lengths.tolist(), inputs.device)
        words = packing.packed(torch.as_tensor(climbs.words, device=inputs.device))
        packed = PackedSequence(inputs.index_select(0, words), torch.tensor(packing.step_sizes))
        return packing.in_sequence_order(self.lstm(packed)[0].data)


class PathEncoder(nn.Module):
    """One side of the pairs: an LSTM over the words on a path, and one over their relations."""

    def __init__(self, word_dim: int, relation_dim: int, hidden_size: int) -> None:
        super().__init__()
        self.over_words = PathLstm(word_dim, hidden_size)
        self.over_relations = PathLstm(relation_dim, hidden_size)

    def forward(
        self, words: Tensor, relations: Tensor, forest: Forest, starts: Indices, steps: Indices
    ) -> Tensor:
        """The last states of the paths that go `steps[i]` up from `starts[i]`.

        Shape: (num_paths, 2 * hidden_size)
        """
        distinct, which = np.unique(starts, return_inverse=True)
        climbs = forest.climbs(distinct)
        states = torch.cat(
            [self.over_words(words, climbs), self.over_relations(relations, climbs)], dim=1
        )
        rows = (np.cumsum(climbs.lengths) - climbs.lengths)[which] + steps
        return states.index_select(0, torch.as_tensor(rows, device=words.device))
