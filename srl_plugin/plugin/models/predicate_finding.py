"""Predicate identification as a two-way choice for each word.

The logits have the shape (total_words, 2).
"""

from collections.abc import Sequence

from torch import Tensor

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.backends.jobs import Predicates
from srl_plugin.plugin.modules.losses import IGNORED, summed_cross_entropy


def finder_loss(logits: Tensor, gold: Sequence[Sentence]) -> Tensor:
    """The loss, summed over each sentence's words, and averaged over the sentences."""
    targets = []
    for sentence in gold:
        row = [0 if is_settled else IGNORED for is_settled in sentence.settled_words()]
        for predicate in sentence.predicates:
            row[predicate.index] = 1
        targets += row
    return summed_cross_entropy(logits, targets) / len(gold)


def found_predicates(logits: Tensor, sentences: Sequence[Sentence]) -> Predicates:
    probabilities = logits.float().softmax(dim=-1)[:, 1]
    return [
        [Predicate(index, score=score) for index, score in enumerate(row.tolist()) if score > 0.5]
        for row in probabilities.split([len(sentence.words) for sentence in sentences])
    ]
