"""How often a corpus has each sense."""

from collections import Counter
from collections.abc import Iterable

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.language import Language
from srl_plugin.senses.inventory import Entry, SenseInventory, form_at, lookup_keys


class SenseCounts:
    """Counts senses by lexical unit or lemma, and by the word as it was written."""

    def __init__(self, language: Language, sentences: Iterable[Sentence] = ()) -> None:
        self.language = language
        # The keys are (unit or word, sense).
        self.by_unit: Counter[tuple[str, str]] = Counter()
        self.by_word: Counter[tuple[str, str]] = Counter()
        self._lexical_units: set[str] = set()
        for sentence in sentences:
            self.add(sentence)

    def add(self, sentence: Sentence) -> None:
        for predicate in sentence.predicates:
            if predicate.sense:
                self.by_word[form_at(sentence, predicate.index), predicate.sense] += 1
                for key in lookup_keys(sentence, predicate, self.language):
                    self.by_unit[key, predicate.sense] += 1
                if predicate.lexical_unit:
                    self._lexical_units.add(predicate.lexical_unit)

    def merged(self, other: "SenseCounts") -> "SenseCounts":
        both = SenseCounts(self.language)
        both.by_unit, both.by_word = self.by_unit + other.by_unit, self.by_word + other.by_word
        both._lexical_units = self._lexical_units | other._lexical_units
        return both

    def lexical_units(self) -> list[tuple[str, str]]:
        """The (unit, frame) pairs that the corpus itself names, as a lexicon would list them."""
        return sorted(pair for pair in self.by_unit if pair[0] in self._lexical_units)

    def inventory(self, lexicon_units: Iterable[tuple[str, str]] = ()) -> SenseInventory:
        return SenseInventory(entries_of(self.by_unit, lexicon_units), self.language)


def count_senses(
    sentences: Iterable[Sentence], language: Language
) -> tuple[SenseCounts, SenseCounts]:
    """The senses of real text, and those of a lexicon's examples, which give rare ones equal room.

    Beside sentences with all their predicates annotated, the others are taken for such examples.
    """
    complete, partial = SenseCounts(language), SenseCounts(language)
    for sentence in sentences:
        (complete if sentence.complete else partial).add(sentence)
    return (complete, partial) if complete.by_word else (partial, complete)


def entries_of(
    counts: Counter[tuple[str, str]], uncounted: Iterable[tuple[str, str]] = ()
) -> list[Entry]:
    """What was counted, in alphabetical order, and then a lexicon's pairs with the count 0."""
    counted = [(key, sense, count) for (key, sense), count in sorted(counts.items())]
    return counted + [(key, sense, 0) for key, sense in uncounted]
