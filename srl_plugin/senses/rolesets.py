"""The senses that a written word can have: those of any lemma that it can be a form of."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.language import Language
from srl_plugin.language.table import ENGLISH
from srl_plugin.senses.inventory import Entry
from srl_plugin.senses.spellings import american


class Candidate(NamedTuple):
    sense: str
    # How often training had the sense with this very word, and with any word.
    with_word: int
    overall: int


class Rolesets:
    """PropBank files "sale" under sell.01 and "gave" under give_up.07, so spelling is not all."""

    def __init__(
        self,
        senses: Iterable[str],
        forms: Iterable[Entry],
        units: Iterable[Entry],
        language: Language,
    ) -> None:
        self._language = language
        self._by_word: dict[str, dict[str, int]] = defaultdict(dict)
        self._overall: Counter[str] = Counter()
        for word, sense, count in forms:
            self._by_word[word].setdefault(sense, count)
            self._overall[sense] += count
        self._particles: dict[str, str] = {}
        self._by_lemma: dict[str, list[str]] = defaultdict(list)
        for sense in senses:
            verb, *particles = split_sense(sense).lemma.split("_")
            self._by_lemma[verb].append(sense)
            if particles:
                self._particles[sense] = particles[0]
        for alias, sense, count in units:
            if count == 0:
                self._by_lemma[alias].append(sense)

    def candidates(self, word: str, lemma: str | None = None) -> list[Candidate]:
        word = word.lower()
        seen = self._by_word.get(word, {})
        lemma = lemma or self._language.lemmatize(word)
        stems = self._stems(word)
        senses = [*seen, *self._of_lemma(lemma), *self._by_lemma.get(word, ())]
        senses += [sense for stem in stems for sense in self._of_lemma(stem)]
        if not senses and self._language is ENGLISH:
            respelled = map(american, dict.fromkeys([word, lemma, *stems]))
            senses = [sense for spelling in respelled for sense in self._of_lemma(spelling)]
            seen = self._by_word.get(american(word), {})
        if not senses and stems and not self._language.is_listed_word(word):
            lemma = next(filter(self._language.is_listed_word, stems), stems[0])
        # PropBank numbers a new lemma's first sense 01.
        return [
            Candidate(sense, seen.get(sense, 0), self._overall[sense])
            for sense in dict.fromkeys(senses or [f"{lemma}.01"])
        ]

    def particle(self, sense: str) -> str | None:
        """The "up" of give_up.07."""
        return self._particles.get(sense)

    def needed_word(self, word: str, sense: str) -> str | None:
        """The particle that the sentence must have for `word` to have the sense, if any.

        A compound such as "takeovers" or "ongoing" brings its own.
        """
        particle = self.particle(sense)
        if particle is None:
            return None
        verb = split_sense(sense).lemma.partition("_")[0]
        singular = word.removesuffix("s")
        for rest in (word.removeprefix(particle), singular.removesuffix(particle)):
            form = rest.strip("-")
            if rest not in (word, singular) and verb in (form, *self._stems(form)):
                return None
        return particle

    def _stems(self, word: str) -> list[str]:
        return self._language.stems(word) if self._language.stems else []

    def _of_lemma(self, lemma: str) -> list[str]:
        # "sales" shares the senses of "sale", but "founded" not those of "found", a form of "find".
        shared = self._by_word.get(lemma, ()) if self._language.lemmatize(lemma) == lemma else ()
        return [*self._by_lemma.get(lemma, ()), *shared]
