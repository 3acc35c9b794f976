"""How often a corpus has each sense."""

from collections import Counter
from collections.abc import Iterable

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.language import Language
from srl_plugin.senses.inventory import Entry, SenseInventory, form_at, lookup_keys


class SenseCounts:
    """Counts senses by lexical unit or lemma, and by the word as it was written."""

    def __init__(self, language: Language, sentences: Iterable[Sentence] = ()) -> None:
        self._language = language
        # The keys are (unit or word, sense).
        self.by_unit: Counter[tuple[str, str]] = Counter()
        self.by_word: Counter[tuple[str, str]] = Counter()
        for sentence in sentences:
            self.add(sentence)

    def add(self, sentence: Sentence) -> None:
        for predicate in sentence.predicates:
            if predicate.sense:
                self.by_word[form_at(sentence, predicate.index), predicate.sense] += 1
                for key in lookup_keys(sentence, predicate, self._language):
                    self.by_unit[key, predicate.sense] += 1

    def inventory(self, lexicon_units: Iterable[tuple[str, str]] = ()) -> SenseInventory:
        return SenseInventory(entries_of(self.by_unit, lexicon_units), self._language)


def entries_of(
    counts: Counter[tuple[str, str]], uncounted: Iterable[tuple[str, str]] = ()
) -> list[Entry]:
    """What was counted, in alphabetical order, and then a lexicon's pairs with the count 0."""
    counted = [(key, sense, count) for (key, sense), count in sorted(counts.items())]
    return counted + [(key, sense, 0) for key, sense in uncounted]
