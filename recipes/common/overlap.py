"""Keeps what a model is measured on out of what it learns from."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from recipes.common.stages import logger
from srl_plugin import Sentence


class OverlapFilter:
    """Leaves out a sentence that shares an n-gram with a held-out one, ignoring punctuation.

    A sentence that is shorter than an n-gram is compared as a whole.
    units_of: a sentence's words or characters, in the form in which they are compared.
    """

    def __init__(
        self, held_out: Iterable[Sentence], units_of: Callable[[Sentence], Sequence[str]], n: int
    ) -> None:
        self._units_of, self._n = units_of, n
        self._held_out = {ngram for sentence in held_out for ngram in self._ngrams(sentence)}

    def __call__(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        left_out = 0
        for sentence in sentences:
            if self._held_out.isdisjoint(self._ngrams(sentence)):
                yield sentence
            else:
                left_out += 1
        if left_out:
            logger.info("Left out %d sentences that overlap held-out data", left_out)

    def _ngrams(self, sentence: Sentence) -> set[tuple[str, ...]]:
        units = tuple(filter(str.isalnum, self._units_of(sentence)))
        starts = range(max(len(units) - self._n, 0) + 1)
        return {units[start : start + self._n] for start in starts}
