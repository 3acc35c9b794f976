"""Which senses or frames a word can have, and how a word is looked up."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from srl_plugin.annotation.sense_names import GAP
from srl_plugin.annotation.sentence import Predicate, Sentence, Span
from srl_plugin.annotation.text import join_words
from srl_plugin.language import Language

# FrameNet's endings for lexical units, by the start of a Penn or UD tag.
_UNIT_ENDINGS = {
    "n": ("NN", "NOUN", "PROPN"),
    "v": ("VB", "MD", "VERB", "AUX"),
    "a": ("JJ", "ADJ", "DT", "DET", "PDT"),
    "adv": ("RB", "RP", "WRB", "ADV"),
    "prep": ("IN", "ADP"),
    "scon": ("IN", "WRB", "SCONJ"),
    "c": ("CC",),
    "num": ("CD", "NUM"),
}
_UNIT = re.compile(r"(.+?)(?:[ _]?[\[(].*[\])])?\.([a-z]+)")
_LONGEST_UNIT = 4
# How many frames an answer ranks after the chosen one.
NEXT_FRAMES = 4


# A lexical unit, lemma or word; a sense; and how often training had the two together.
Entry = tuple[str, str, int]


def lemma_at(sentence: Sentence, index: int, language: Language) -> str:
    if sentence.lemmas and sentence.lemmas[index] != "_":
        return sentence.lemmas[index].lower()
    return language.lemmatize(sentence.words[index])


def form_at(sentence: Sentence, index: int) -> str:
    """The spelling under which a word's own senses are counted."""
    return sentence.words[index].lower().replace("’", "'")


def target_form(words: Sequence[str], pieces: Sequence[Span]) -> str:
    return GAP.join(join_words(words[start:end]) for start, end in pieces)


def lookup_keys(sentence: Sentence, predicate: Predicate, language: Language) -> set[str]:
    """What to file a training sense under, so that it is found with or without given lemmas."""
    if predicate.lexical_unit:
        return {predicate.lexical_unit}
    if not predicate.is_one_word and "." not in (predicate.sense or ""):
        return {target_form(sentence.words, predicate.pieces).lower()}
    index = predicate.index
    return {lemma_at(sentence, index, language), language.lemmatize(sentence.words[index])}


class SenseInventory:
    """Each lexical unit's or lemma's senses, with their counts in training."""

    def __init__(self, entries: Iterable[Entry], language: Language) -> None:
        """Entries of a lexicon have the count 0. Of equal counts, the earlier entry wins."""
        self.language = language
        self._counts: dict[str, dict[str, int]] = {}
        for unit, sense, count in sorted(entries, key=lambda entry: -entry[2]):
            self._counts.setdefault(unit, {}).setdefault(sense, count)
        self._units_by_name: dict[str, list[tuple[str, str | None]]] = defaultdict(list)
        for unit in self._counts:
            match = _UNIT.fullmatch(unit)
            name, ending = match.groups() if match else (unit, None)
            self._units_by_name[name.lower()].append((unit, ending))

    def units(self) -> Iterable[str]:
        return self._counts

    def counts(self, unit: str) -> dict[str, int]:
        """Commonest first; empty for a unit that is unseen."""
        return self._counts.get(unit, {})

    def units_of(self, sentence: Sentence, predicate: Predicate) -> list[str]:
        """What a target can be: as given, or known by its tag, or by its name, or else new."""
        if predicate.lexical_unit:
            return [predicate.lexical_unit]
        known = dict(self._matches(sentence, predicate.pieces))
        agreeing = [unit for unit, agrees in known.items() if agrees]
        return agreeing or list(known) or [target_form(sentence.words, predicate.pieces)]

    def unit_of(self, sentence: Sentence, predicate: Predicate) -> str:
        return self.units_of(sentence, predicate)[0]

    def with_frames(
        self, predicate: Predicate, unit: str, ranked: Sequence[tuple[str, float]]
    ) -> Predicate:
        """The target as this unit, with the first of the ranked frames as its sense."""
        (frame, score), *others = ranked
        return replace(
            predicate.unlabelled(),
            lexical_unit=unit,
            sense=frame,
            score=score,
            next_senses=tuple(others),
            known_senses=tuple(self.counts(unit)),
        )

    def find_targets(self, sentence: Sentence) -> Iterator[Predicate]:
        """The longest known unit at each place, from the left, where its tag agrees."""
        end = 0
        for start in range(len(sentence.words)):
            for stop in range(min(start + _LONGEST_UNIT, len(sentence.words)), start, -1):
                matches = self._matches(sentence, [(start, stop)]) if start >= end else ()
                if unit := next((unit for unit, agrees in matches if agrees), None):
                    end = stop
                    yield Predicate(start, pieces=((start, stop),), lexical_unit=unit)

    def _matches(self, sentence: Sentence, pieces: Sequence[Span]) -> Iterator[tuple[str, bool]]:
        """Known units that these words spell, and whether the part of speech agrees."""
        indices = [index for piece in pieces for index in range(*piece)]
        words = [sentence.words[index].lower() for index in indices]
        lemmas = [lemma_at(sentence, index, self.language) for index in indices]
        tag = sentence.pos[indices[0]] if sentence.pos and len(indices) == 1 else None
        spellings = (words, lemmas[:1] + words[1:], words[:-1] + lemmas[-1:])
        names = [target_form(sentence.words, pieces).lower(), *map(join_words, spellings)]
        for name in dict.fromkeys(names):
            for unit, ending in self._units_by_name.get(name, ()):
                is_open = tag is None or ending is None
                yield unit, is_open or (tag or "").startswith(_UNIT_ENDINGS.get(ending or "", ()))
