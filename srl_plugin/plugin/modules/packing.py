"""Sequences laid out time step by time step, with no padding."""

from collections.abc import Sequence

import numpy as np
import torch


class Packing:
    """A batch's packed layout: row i is word `position[i]` of sequence `sequence[i]`.

    Step t holds `step_sizes[t]` rows: word t of each sequence that is long enough, longest first.
    """

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        sizes = np.array(lengths)
        order = np.argsort(-sizes, kind="stable")
        # Shape: (longest, num_sequences)
        is_word = np.arange(sizes.max())[:, None] < sizes[order]
        position, rank = is_word.nonzero()
        self.step_sizes: list[int] = is_word.sum(axis=1).tolist()
        self.position = torch.as_tensor(position, device=device)
        self.sequence = torch.as_tensor(order[rank], device=device)
        word_of_row = (np.cumsum(sizes) - sizes)[order[rank]] + position
        self._word_of_row = torch.as_tensor(word_of_row, device=device)
        self._row_of_word = torch.as_tensor(np.argsort(word_of_row), device=device)

    def packed(self, in_sequence_order: torch.Tensor) -> torch.Tensor:
        return in_sequence_order.index_select(0, self._word_of_row)

    def in_sequence_order(self, packed: torch.Tensor) -> torch.Tensor:
        """The rows of the first sequence, then those of the second, and so on."""
        return packed.index_select(0, self._row_of_word)
