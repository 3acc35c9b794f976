"""Extra losses from whatever syntax the corpus has. Prediction needs none of it."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.plugin.modules.losses import IGNORED

_POINTERS, _POINTER_DIM = 3, 64


class SyntaxLoss(nn.Module):
    """Each word predicts its tag, and points to other words.

    It points to the far ends of the largest phrases that it opens and closes, and to its parent.
    """

    def __init__(self, word_dim: int, tag_ids: Mapping[str, int]) -> None:
        super().__init__()
        self._tag_ids = tag_ids
        self.tags = nn.Linear(word_dim, max(len(tag_ids), 1))
        self.pointers = nn.Linear(word_dim, 2 * _POINTERS * _POINTER_DIM)

    def forward(self, words: Tensor, sentences: Sequence[Sentence]) -> Tensor:
        """`words` has the shape (total_words, word_dim). The loss is summed over them."""
        tags = [
            self._tag_ids.get(tag, IGNORED)
            for sentence in sentences
            for tag in sentence.pos or [""] * len(sentence.words)
        ]
        gold_tags = torch.tensor(tags, device=words.device)
        loss = nn.functional.cross_entropy(self.tags(words), gold_tags, reduction="sum")
        if not any(sentence.tree or sentence.heads for sentence in sentences):
            return loss

        lengths = gold_tags.new_tensor([len(sentence.words) for sentence in sentences])
        mask = torch.arange(int(lengths.max()), device=words.device) < lengths[:, None]
        projected = self.pointers(words)
        padded = projected.new_zeros(*mask.shape, projected.shape[1]).index_put((mask,), projected)
        # Shapes: (num_sentences, num_pointers, longest, pointer_dim)
        queries, keys = padded.view(*mask.shape, 2, _POINTERS, -1).permute(2, 0, 3, 1, 4)
        scores = (queries @ keys.transpose(2, 3)).float() / _POINTER_DIM**0.5
        scores = scores.masked_fill(~mask[:, None, None], -1e4).transpose(1, 2)[mask]
        gold = gold_tags.new_tensor([row for sentence in sentences for row in pointers(sentence)])
        return loss + nn.functional.cross_entropy(
            scores.flatten(0, 1), gold.flatten(), reduction="sum"
        )


def pointers(sentence: Sentence) -> list[tuple[int, int, int]]:
    """A word with nothing to point to, such as the root, points to itself."""
    size = len(sentence.words)
    ends, starts, parents = [[IGNORED] * size] * 3
    if sentence.constituents is not None:
        ends, starts = list(range(size)), list(range(size))
        for start, end in sentence.constituents - {(0, size)}:
            ends[start], starts[end - 1] = max(ends[start], end - 1), min(starts[end - 1], start)
    if sentence.heads is not None:
        parents = [word if head < 0 else head for word, head in enumerate(sentence.heads)]
    return list(zip(ends, starts, parents, strict=True))
