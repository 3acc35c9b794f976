"""A plain BiLSTM."""

import torch
from torch import Tensor, nn


class BiLstm(nn.Module):
    """Equal to a packed `nn.LSTM`, but each direction runs padded, which has a fused CPU kernel.

    The backward direction reads each sequence reversed in place, so padding always comes last.
    """

    def __init__(self, input_size: int, hidden_size: int, num_layers: int, dropout: float) -> None:
        super().__init__()
        sizes = [input_size] + [2 * hidden_size] * (num_layers - 1)
        self.forwards = nn.ModuleList(
            nn.LSTM(size, hidden_size, batch_first=True) for size in sizes
        )
        self.backwards = nn.ModuleList(
            nn.LSTM(size, hidden_size, batch_first=True) for size in sizes
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """(num_sequences, longest, input_size) -> (total_words, 2 * hidden_size)"""
        states = self.padded(inputs, mask)
        return states.flatten(0, 1).index_select(0, mask.flatten().nonzero().flatten())

    def padded(self, inputs: Tensor, mask: Tensor | None) -> Tensor:
        """`forward`, with the padding kept. Sequences of one length need no mask."""
        if mask is not None:
            num_sequences, longest = mask.shape
            position = torch.arange(longest, device=mask.device)
            mirrored = torch.where(mask, mask.sum(dim=1, keepdim=True) - 1 - position, position)
            rows = mirrored + longest * torch.arange(num_sequences, device=mask.device)[:, None]

        def reverse(states: Tensor) -> Tensor:
            if mask is None:
                return states.flip(1)
            return states.flatten(0, 1).index_select(0, rows.flatten()).view(states.shape)

        for ahead, behind in zip(self.forwards, self.backwards, strict=True):
            inputs = torch.cat([ahead(inputs)[0], reverse(behind(reverse(inputs))[0])], dim=2)
            if self.training:
                # One mask for each sequence, which is far cheaper to draw than one for each word.
                inputs = inputs * self.dropout(torch.ones_like(inputs[:, :1]))
        return inputs
