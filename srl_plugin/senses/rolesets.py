"""The senses that a written word can have: those of its own lemma, and no others."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.language import Language
from srl_plugin.senses.inventory import Entry

_ENDINGS = (("ied", "y"), ("ies", "y"), ("ing", ""), ("ed", ""), ("es", ""), ("s", ""))
# Regular verbs that end so before -ed or -ing have a silent e: -ize, -ate, -ive, -uce, -gle.
_BEFORE_SILENT_E = ("iz", "yz", "is", "at", "ut", "v", "c", "u", "dg", "bl", "dl", "gl", "pl", "tl")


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
            self._by_word[word][sense] = count
            self._overall[sense] += count
        self._by_lemma: dict[str, list[str]] = defaultdict(list)
        for sense in senses:
            self._by_lemma[split_sense(sense).lemma.partition("_")[0]].append(sense)
        for alias, sense, count in units:
            if count == 0:
                self._by_lemma[alias].append(sense)

    def candidates(self, word: str, lemma: str | None = None) -> list[Candidate]:
        word = word.lower()
        seen = self._by_word.get(word, {})
        lemma = lemma or self._language.lemmatize(word)
        senses = [*seen, *self._of_lemma(lemma), *self._by_lemma.get(word, ())]
        if not senses:
            stems = _stems(word) if self._language.word_list == "en" else []
            senses = next(filter(None, map(self._of_lemma, stems)), [])
            if stems and not self._language.is_listed_word(word):
                lemma = next(filter(self._language.is_listed_word, stems), stems[0])
        # PropBank numbers a new lemma's first sense 01.
        return [
            Candidate(sense, seen.get(sense, 0), self._overall[sense])
            for sense in dict.fromkeys(senses or [f"{lemma}.01"])
        ]

    def _of_lemma(self, lemma: str) -> list[str]:
        # "sales" shares the senses of "sale", but "founded" not those of "found", a form of "find".
        shared = self._by_word.get(lemma, ()) if self._language.lemmatize(lemma) == lemma else ()
        return [*self._by_lemma.get(lemma, ()), *shared]


def _stems(word: str) -> list[str]:
    """What a regular English inflection may come from, likeliest first."""
    if word.endswith(("ss", "us", "is")):
        return []
    for ending, restored in _ENDINGS:
        stem = word.removesuffix(ending) + restored
        if word.endswith(ending) and len(stem) >= 3:
            return [stem] if restored or ending == "s" else _spellings(stem, ending)
    return []


def _spellings(stem: str, ending: str) -> list[str]:
    """Before -es, -ed or -ing, a verb may have doubled its last letter or lost a silent e."""
    if stem[-1] == stem[-2] and stem[-1] not in "flsz":
        return [stem[:-1], stem]
    is_plain_s = ending == "es" and not stem.endswith(("s", "x", "ch", "sh"))
    if is_plain_s or stem.endswith(_BEFORE_SILENT_E):
        return [stem + "e", stem]
    return [stem, stem + "e"]
