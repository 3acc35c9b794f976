"""Training batches of bounded work. Counting sentences will not do: some have 20 predicates."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import Optional

import torch
from allennlp.data import BatchSampler, Instance

from srl_plugin.annotation.folds import is_in_fold
from srl_plugin.annotation.sentence import Sentence


@BatchSampler.register("srl_budget")
class BudgetBatchSampler(BatchSampler):
    """Sentences of similar length, in shuffled batches. Unannotated sentences are left out.

    max_predicates: the most predicates in a batch. A sentence with none counts as one.
    max_words: the most words in a batch, counting a sentence once for each predicate.
    max_pieces: the most word pieces in a batch, padding included, for a model that reads them.
    leave_out: [k, n] leaves out fold k of n, counting from 0. A sentence's text decides its fold.

    A sentence that is over a limit by itself is a batch of its own.
    """

    def __init__(
        self,
        max_predicates: Optional[int] = None,
        max_words: int = 8000,
        max_pieces: Optional[int] = None,
        leave_out: Optional[tuple[int, int]] = None,
    ) -> None:
        self._max_pieces, self._leave_out = max_pieces, leave_out
        self._max_predicates = max_predicates or math.inf
        self._max_words = max_words
        # Its own generator, so that `--recover` replays the same batches.
        self._rng = random.Random(torch.initial_seed())

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterator[list[int]]:
        batches = self._batches(instances, self._rng)
        self._rng.shuffle(batches)
        return iter(batches)

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        """For progress and schedules. An epoch's own shuffle can give a few more or fewer."""
        return len(self._batches(instances, random.Random(0)))

    def _is_used(self, sentence: Sentence) -> bool:
        is_left_out = self._leave_out is not None and is_in_fold(sentence, self._leave_out)
        return sentence.is_annotated and not is_left_out

    def _batches(self, instances: Sequence[Instance], rng: random.Random) -> list[list[int]]:
        sentences = [instance["examples"].metadata.sentence for instance in instances]
        order = [number for number, sentence in enumerate(sentences) if self._is_used(sentence)]
        lengths, spread = [len(sentence.words) for sentence in sentences], 0.2
        if self._max_pieces:
            # A transformer pays in full for padding, so its batches are more even.
            lengths, spread = list(map(_num_pieces, instances)), 0.02
        order.sort(key=lambda number: lengths[number] * rng.uniform(1 - spread, 1 + spread))
        batches: list[list[int]] = []
        predicates = words = 0
        for number in order:
            count = max(len(sentences[number].predicates), 1)
            work = count * len(sentences[number].words)
            predicates, words = predicates + count, words + work
            is_full = not batches or predicates > self._max_predicates or words > self._max_words
            if is_full or (len(batches[-1]) + 1) * lengths[number] > (self._max_pieces or math.inf):
                batches.append([])
                predicates, words = count, work
            batches[-1].append(number)
        return batches


def _num_pieces(instance: Instance) -> int:
    """With the two special ones that encoders put around a sentence."""
    return 2 + max(instance["tokens"].get_padding_lengths().values())
