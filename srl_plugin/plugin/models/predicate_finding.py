"""Predicate finding as a two-way choice for each word."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.plugin.models.base import Outcome

IGNORED = -100


def find_predicates(
    logits: Tensor, sentences: Sequence[Sentence], with_loss: bool, is_training: bool
) -> Outcome:
    """`logits` has the shape (total_words, 2). The loss is summed over each sentence's words."""
    logits = logits.float()
    loss = None
    if with_loss:
        targets = []
        for sentence in sentences:
            row = [0 if sentence.complete else IGNORED] * len(sentence.words)
            for predicate in sentence.predicates:
                row[predicate.index] = 1
            targets += row
        gold = torch.tensor(targets, device=logits.device)
        loss = nn.functional.cross_entropy(logits, gold, reduction="sum") / len(sentences)
    if is_training:
        return loss, []
    by_sentence = logits.softmax(dim=-1)[:, 1].split([len(each.words) for each in sentences])
    return loss, [
        [
            Predicate(index, score=score)
            for index, score in enumerate(scores.tolist())
            if score > 0.5
        ]
        for scores in by_sentence
    ]
