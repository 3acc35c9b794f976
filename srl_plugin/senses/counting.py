"""How often a corpus has each sense."""

from collections import Counter
from collections.abc import Iterable, Sequence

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


def sense_entries(
    training: Sequence[Sentence],
    counted: Iterable[Sentence] | None,
    language: Language,
    *,
    earlier_forms: Sequence[Entry],
    earlier_units: Sequence[Entry],
) -> tuple[list[Entry], list[Entry]]:
    """A model's senses by word, and by lexical unit or lemma. An uncounted one has the count 0.

    Beside sentences with all their predicates annotated, the others are taken for a lexicon's
    examples. Those give rare senses equal room, and so are not counted.
    counted: the sentences to count, in place of the training data and the earlier counts.
    """
    if counted is None:
        counted = [sentence for sentence in training if sentence.complete] or training
    else:
        earlier_forms = [(word, sense, 0) for word, sense, _ in earlier_forms]
        earlier_units = [entry for entry in earlier_units if not entry[2]]
    counts = SenseCounts(language, counted)
    forms, units = set(), set()
    for sentence in training:
        for predicate in sentence.predicates:
            if predicate.sense:
                forms.add((form_at(sentence, predicate.index), predicate.sense))
                units.add((predicate.lexical_unit or "", predicate.sense))
    uncounted_units = {pair for pair in units if pair[0]} - counts.by_unit.keys()
    return (
        _merged(counts.by_word, earlier_forms, sorted(forms - counts.by_word.keys())),
        _merged(counts.by_unit, earlier_units, sorted(uncounted_units)),
    )


def _merged(
    counts: Counter[tuple[str, str]], earlier: Sequence[Entry], uncounted: Iterable[tuple[str, str]]
) -> list[Entry]:
    earlier_counts = Counter({(key, sense): count for key, sense, count in earlier if count})
    listed = [(key, sense) for key, sense, count in earlier if not count]
    return entries_of(counts + earlier_counts, [*listed, *uncounted])


def entries_of(
    counts: Counter[tuple[str, str]], uncounted: Iterable[tuple[str, str]] = ()
) -> list[Entry]:
    """What was counted, in alphabetical order, and then a lexicon's pairs with the count 0."""
    counted = [(key, sense, count) for (key, sense), count in sorted(counts.items())]
    return counted + [(key, sense, 0) for key, sense in uncounted]
