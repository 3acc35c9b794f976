"""FrameNet's lexical units, such as `give up.v`, and the written words that can stand for each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from srl_plugin.language import Language
from srl_plugin.senses.spellings import american
from srl_plugin.senses.word_classes import ADJECTIVE, NOUN, VERB

# A predicate's `pos`, by the ending of its unit.
PARTS_OF_SPEECH = {
    "v": VERB,
    "n": NOUN,
    "a": ADJECTIVE,
    "adv": "adverb",
    "prep": "preposition",
    "num": "number",
    "scon": "conjunction",
    "c": "conjunction",
    "art": "article",
}
_UNIT = re.compile(r"(.+)\.([a-z]+)")
# What tells two units apart, or shows a use: "bank [river].n", "(can't) help.v".
_GLOSS = re.compile(r"\[.*?\]|\(.*?\)")
_SEPARATORS = re.compile(r"[\s_-]+")
_MOST_INFLECTED_WORDS = 4
# Forms that FrameNet files under another word than a lemmatiser gives.
_OTHER_LEMMAS = {"could": "can", "ca": "can", "worse": "bad", "lives": "life"}


class UnitName(NamedTuple):
    lemma: str
    pos: str | None


@lru_cache(maxsize=20_000)
def split_unit(unit: str) -> UnitName:
    """A unit with no ending, as CFN's are, has no part of speech."""
    match = _UNIT.fullmatch(unit)
    name, ending = match.groups() if match else (unit, "")
    lemma = " ".join(_GLOSS.sub("", name).replace("_", " ").split())
    return UnitName(lemma or name, PARTS_OF_SPEECH.get(ending))


def _key(words: Iterable[str]) -> str:
    """The same for "take-over", "take over" and "Takeover"."""
    return _SEPARATORS.sub("", "".join(words).lower())


class LexicalUnits:
    """Looks units up by a target's words, in any inflection.

    >>> LexicalUnits(["fall.v", "fell.v", "fall.n"], ENGLISH).spelled_by(("fell",))
    ('fell.v', 'fall.v', 'fall.n')
    """

    def __init__(self, units: Iterable[str], language: Language) -> None:
        self._language = language
        self._by_key: dict[str, list[str]] = defaultdict(list)
        self._by_american: dict[str, list[str]] = defaultdict(list)
        for unit in units:
            lemma = split_unit(unit).lemma.lower()
            self._by_key[_key(lemma)].append(unit)
            self._by_american[_key(map(american, lemma.split()))].append(unit)
        self.spelled_by = lru_cache(maxsize=50_000)(self._spelled_by)

    def _spelled_by(self, words: Sequence[str]) -> tuple[str, ...]:
        spellings: Sequence[Sequence[str]] = [words]
        if len(words) <= _MOST_INFLECTED_WORDS:
            spellings = list(product(*map(self._lemmas, words)))
        found = [unit for lemmas in spellings for unit in self._by_key.get(_key(lemmas), ())]
        if not found:
            keys = (_key(map(american, lemmas)) for lemmas in spellings)
            found = [unit for key in keys for unit in self._by_american.get(key, ())]
        return tuple(dict.fromkeys(found))

    def _lemmas(self, word: str) -> Iterable[str]:
        word = word.lower().replace("’", "'")
        stems = self._language.stems(word) if self._language.stems else []
        return dict.fromkeys(
            [word, self._language.lemmatize(word), *stems, _OTHER_LEMMAS.get(word, word)]
        )
