"""Chooses a predicate's sense among those that training saw for its lemma."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Optional

import torch
from allennlp.data import Vocabulary
from torch import Tensor, nn

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.models.predicate_finding import IGNORED
from srl_plugin.senses.inventory import lemma_at, lemmatize

_SENSE_DIM = 64


class SenseChooser(nn.Module):
    """A sense's score is its log count, plus how well it fits the context and its own number."""

    def __init__(self, vocab: Vocabulary, context_dim: int) -> None:
        super().__init__()
        self._inventory = vocabulary.sense_inventory(vocab)
        self._ids = vocabulary.numbered(vocab, vocabulary.SENSES, first=1)
        # Some numbers mean the same for every lemma, such as LV for a light verb.
        numbers = ["", *(sense.rpartition(".")[2] for sense in self._ids)]
        distinct = {number: index for index, number in enumerate(dict.fromkeys(numbers))}
        self.number_of: Tensor
        self.register_buffer(
            "number_of", torch.tensor([distinct[each] for each in numbers]), persistent=False
        )
        self.projection = nn.Linear(context_dim, _SENSE_DIM)
        self.senses = nn.Embedding(len(numbers), _SENSE_DIM)
        self.numbers = nn.Embedding(len(distinct), _SENSE_DIM)
        for embedding in (self.senses, self.numbers):
            nn.init.normal_(embedding.weight, std=0.02)

    def forward(
        self, contexts: Tensor, jobs: Sequence[tuple[Sentence, Predicate]], with_loss: bool
    ) -> tuple[Optional[Tensor], list[Predicate]]:
        """The summed loss and, outside training, the predicates with senses and no arguments."""
        lemmas = [self._lemma(sentence, predicate.index) for sentence, predicate in jobs]
        options = [self._inventory.counts(lemma) for lemma in lemmas]
        width = max(1, *map(len, options))
        # Shape: (num_predicates, width)
        ids = [[self._ids[sense] for sense in each] + [0] * (width - len(each)) for each in options]
        priors = [
            [math.log(max(count, 0.5)) for count in each.values()] + [-1e4] * (width - len(each))
            for each in options
        ]
        candidates = torch.tensor(ids, device=contexts.device)
        vectors = self.senses(candidates) + self.numbers(self.number_of[candidates])
        logits = (vectors * self.projection(contexts).unsqueeze(1)).sum(
            dim=2
        ) + contexts.new_tensor(priors)

        loss = None
        if with_loss:
            gold = [
                list(each).index(predicate.sense) if predicate.sense in each else IGNORED
                for each, (_, predicate) in zip(options, jobs, strict=True)
            ]
            loss = nn.functional.cross_entropy(logits, candidates.new_tensor(gold), reduction="sum")
        if self.training:
            return loss, []
        chosen = []
        for (_, predicate), lemma, each, best in zip(
            jobs, lemmas, options, logits.argmax(dim=1).tolist(), strict=True
        ):
            # PropBank numbers a new lemma's first sense 01.
            sense = list(each)[best] if each else f"{lemma}.01" if self._ids else None
            chosen.append(replace(predicate.unlabelled(), lemma=None, sense=sense))
        return loss, chosen

    def _lemma(self, sentence: Sentence, index: int) -> str:
        given, own = lemma_at(sentence, index), lemmatize(sentence.words[index])
        return own if self._inventory.counts(own) and not self._inventory.counts(given) else given
