"""A BERT's layers over windows of several lengths, with no work on their padding.

The pieces of all windows are the rows of one matrix. Only attention sees them as padded windows.
"""

from typing import Any

import torch
from torch import Tensor

from srl_plugin.plugin.models.joint.word_encoder import WordEncoder

_IMPOSSIBLE = -1e4


def can_pack(encoder: WordEncoder) -> bool:
    config = encoder.transformer.config
    return (
        config.model_type in ("bert", "roberta", "xlm-roberta")
        and config.position_embedding_type == "absolute"
        and not config.is_decoder
    )


def encode(
    encoder: WordEncoder, ids: Tensor, is_piece: Tensor, first: Tensor, last: Tensor
) -> Tensor:
    """Equal to `encoder(ids, is_piece, first, last)`."""
    transformer, packing = encoder.transformer, _Packing(is_piece)
    ids = packing.packed(ids)
    # BERT's default has a type for only as many pieces as fit in one window.
    inputs = {"token_type_ids": torch.zeros_like(ids), **encoder.embedding_inputs(ids)}
    # RoBERTa's positions start after its id for padding.
    first_position = getattr(transformer.embeddings, "padding_idx", -1) + 1
    positions = packing.positions[None] + first_position
    layers = [transformer.embeddings(**inputs, position_ids=positions)[0]]
    for layer in transformer.encoder.layer:
        attended = packing.attend(layer.attention.self, layers[-1])
        layers.append(layer.feed_forward_chunk(layer.attention.output(attended, layers[-1])))
    rows = packing.rows.flatten()
    return encoder.read_out(layers, rows[first], rows[last])


class _Packing:
    """Where each piece is, among the rows and in the windows."""

    def __init__(self, is_piece: Tensor) -> None:
        self._width = is_piece.shape[1]
        # Shapes: (total_pieces,)
        self._windows, self.positions = is_piece.nonzero().unbind(dim=1)
        # Shape: (num_windows, width). Padding repeats the row of its window's last piece.
        self.rows = is_piece.flatten().cumsum(dim=0).view_as(is_piece) - 1
        self._bias = (1 - is_piece[:, None, None]).float() * _IMPOSSIBLE

    def packed(self, ids: Tensor) -> Tensor:
        """(num_windows, width) -> (1, total_pieces)"""
        return ids.flatten()[self._windows * self._width + self.positions][None]

    def attend(self, attention: Any, states: Tensor) -> Tensor:
        """(total_pieces, size) -> (total_pieces, num_heads * head_size)"""
        num_heads, head_size = attention.num_attention_heads, attention.attention_head_size
        heads = torch.arange(num_heads)
        # One lookup both pads the windows and sorts them by head, and one undoes that.
        padding = self.rows[:, None] * num_heads + heads[:, None]
        undoing = (self._windows[:, None] * num_heads + heads) * self._width
        undoing = undoing + self.positions[:, None]
        # Shapes: (num_windows, num_heads, width, head_size)
        queries, keys, values = (
            projection(states).view(-1, head_size)[padding]
            for projection in (attention.query, attention.key, attention.value)
        )
        scores = queries @ keys.transpose(2, 3) / head_size**0.5 + self._bias
        attended = scores.softmax(dim=3) @ values
        return attended.view(-1, head_size)[undoing].view(-1, num_heads * head_size)
