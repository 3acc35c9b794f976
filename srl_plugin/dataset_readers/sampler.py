"""Training batches of bounded work. Counting sentences will not do: some have 20 predicates."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import Optional

import torch
from allennlp.data import BatchSampler, Instance


@BatchSampler.register("srl_budget")
class BudgetBatchSampler(BatchSampler):
    """Sentences of similar length, in shuffled batches. Unannotated sentences are left out.

    max_predicates: the most predicates in a batch. A sentence with none counts as one.
    max_words: the most words in a batch, counting a sentence once for each predicate.

    A sentence that is over a limit by itself is a batch of its own.
    """

    def __init__(self, max_predicates: Optional[int] = None, max_words: int = 8000) -> None:
        self._max_predicates = max_predicates or math.inf
        self._max_words = max_words
        # Its own generator, so that `--recover` replays the same batches.
        self._noise = random.Random(torch.initial_seed())

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterator[list[int]]:
        batches = self._batches(instances, self._noise)
        self._noise.shuffle(batches)
        return iter(batches)

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        """For progress and schedules. An epoch's own shuffle can give a few more or fewer."""
        return len(self._batches(instances, random.Random(0)))

    def _batches(self, instances: Sequence[Instance], noise: random.Random) -> list[list[int]]:
        sentences = [instance["examples"].metadata.sentence for instance in instances]
        order = [number for number, sentence in enumerate(sentences) if sentence.is_annotated]
        order.sort(key=lambda number: len(sentences[number].words) * noise.uniform(0.8, 1.2))
        batches: list[list[int]] = []
        predicates = words = 0
        for number in order:
            count = max(len(sentences[number].predicates), 1)
            work = count * len(sentences[number].words)
            predicates, words = predicates + count, words + work
            if not batches or predicates > self._max_predicates or words > self._max_words:
                batches.append([])
                predicates, words = count, work
            batches[-1].append(number)
        return batches
