"""A Hugging Face encoder, read out once for each word."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from srl_plugin.joint.word_pieces import CAPITAL


class WordEncoder(nn.Module):
    """A word is a learned mix of all layers, at its first and its last piece."""

    def __init__(self, transformer: Any, num_layers: int, size: int, marks_capitals: bool) -> None:
        super().__init__()
        self._marks_capitals = marks_capitals
        self.transformer = transformer
        # The upper layers start out counting most. The first entry is for the embeddings.
        self.layer_logits = nn.Parameter(torch.linspace(-1.5, 0, num_layers + 1))
        self.last_piece_share = nn.Parameter(torch.full((size,), 0.4))
        self.norm = nn.LayerNorm(size)

    def forward(self, ids: Tensor, mask: Tensor | None, first: Tensor, last: Tensor) -> Tensor:
        """The arguments are those of `Windows`. Shape: (total_words, size)"""
        inputs = self.embedding_inputs(ids)
        output = self.transformer(**inputs, attention_mask=mask, output_hidden_states=True)
        return self.read_out(output.hidden_states, first, last)

    def embedding_inputs(self, ids: Tensor) -> dict[str, Tensor]:
        if not self._marks_capitals:
            return {"input_ids": ids}
        # BERT's embedding for the second of two texts has no other use here.
        is_capital = (ids >= CAPITAL).long()
        return {"input_ids": ids - CAPITAL * is_capital, "token_type_ids": is_capital}

    def read_out(self, hidden_states: Sequence[Tensor], first: Tensor, last: Tensor) -> Tensor:
        """`first` and `last` count the vectors of one layer, whatever its shape."""
        weights = self.layer_logits.softmax(dim=0)
        layers = [layer * weights[number] for number, layer in enumerate(hidden_states)]
        mixed = sum(layers[1:], layers[0]).reshape(-1, *self.norm.normalized_shape)
        opening, closing = mixed.index_select(0, first), mixed.index_select(0, last)
        return self.norm(opening + self.last_piece_share * (closing - opening))
