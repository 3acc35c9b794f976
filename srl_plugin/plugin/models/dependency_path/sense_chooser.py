"""Chooses a predicate's sense among those that training saw for its lemma."""

import math
from collections.abc import Sequence
from dataclasses import replace

import torch
from allennlp.data import Vocabulary
from torch import Tensor, nn

from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.backends.jobs import Job
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.modules.losses import IGNORED, summed_cross_entropy
from srl_plugin.senses.inventory import lemma_at

_SENSE_DIM = 64


class SenseChooser(nn.Module):
    """Scores a sense by its log count, and by how well it and its number fit the context."""

    def __init__(self, vocab: Vocabulary, context_dim: int) -> None:
        super().__init__()
        self._inventory = vocabulary.sense_inventory(vocab)
        self._ids = vocabulary.numbered(vocab, vocabulary.SENSES, first=1)
        # Some numbers mean the same for every lemma, such as LV for a light verb.
        numbers = ["", *(split_sense(sense).number for sense in self._ids)]
        distinct = {number: index for index, number in enumerate(dict.fromkeys(numbers))}
        self.number_of: Tensor
        self.register_buffer(
            "number_of", torch.tensor([distinct[number] for number in numbers]), persistent=False
        )
        self.projection = nn.Linear(context_dim, _SENSE_DIM)
        self.senses = nn.Embedding(len(numbers), _SENSE_DIM)
        self.numbers = nn.Embedding(len(distinct), _SENSE_DIM)
        for embedding in (self.senses, self.numbers):
            nn.init.normal_(embedding.weight, std=0.02)

    def loss(self, contexts: Tensor, jobs: Sequence[Job]) -> Tensor:
        """The loss, summed over the jobs. `contexts` has a row for each."""
        lemmas = [self._lemma(job) for job in jobs]
        gold = []
        for job, lemma in zip(jobs, lemmas, strict=True):
            senses = list(self._inventory.counts(lemma))
            sense = job.predicate.sense
            gold.append(senses.index(sense) if sense in senses else IGNORED)
        return summed_cross_entropy(self(contexts, lemmas), gold)

    def predict(self, contexts: Tensor, jobs: Sequence[Job]) -> list[Job]:
        """The jobs, with a sense on each predicate."""
        lemmas = [self._lemma(job) for job in jobs]
        choices = self(contexts, lemmas).argmax(dim=1).tolist()
        chosen = []
        for job, lemma, choice in zip(jobs, lemmas, choices, strict=True):
            # PropBank numbers a new lemma's first sense 01.
            senses = list(self._inventory.counts(lemma)) or [f"{lemma}.01"]
            sense = senses[choice] if self._ids else None
            predicate = replace(job.predicate.unlabelled(), lemma=None, sense=sense)
            chosen.append(job._replace(predicate=predicate))
        return chosen

    def forward(self, contexts: Tensor, lemmas: Sequence[str]) -> Tensor:
        """The logits of each lemma's senses, commonest first."""
        options = [self._inventory.counts(lemma) for lemma in lemmas]
        width = max(1, *map(len, options))
        # Shape: (num_predicates, width)
        ids = [[self._ids[sense] for sense in row] + [0] * (width - len(row)) for row in options]
        priors = [
            [math.log(max(count, 0.5)) for count in row.values()] + [-1e4] * (width - len(row))
            for row in options
        ]
        candidates = torch.tensor(ids, device=contexts.device)
        vectors = self.senses(candidates) + self.numbers(self.number_of[candidates])
        fit = (vectors * self.projection(contexts).unsqueeze(1)).sum(dim=2)
        return fit + contexts.new_tensor(priors)

    def _lemma(self, job: Job) -> str:
        """The corpus's lemma, unless training knew only the lemmatiser's."""
        language, index = self._inventory.language, job.predicate.index
        given = lemma_at(job.sentence, index, language)
        guess = language.lemmatize(job.sentence.words[index])
        counts = self._inventory.counts
        return guess if counts(guess) and not counts(given) else given
