"""The unlabelled sentences on which the bundled Chinese model imitates its teacher."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from recipes import chinese_data
from recipes.chinese_data import TEXT
from recipes.chinese_script import folded_text
from srl_plugin.annotation.text import characters_of
from srl_plugin.corpus.zh.sources import SOURCES
from srl_plugin.documents import passages
from srl_plugin.language.table import CHINESE

Characters = tuple[str, ...]

_WRITTEN = Path(__file__).with_name("chinese_text")
_SHORTEST, _LONGEST = 4, 90
# A sentence that shares this many characters in a row with held-out data is left out.
_SHARED_CHARACTERS = 10


def _lines(paths: Iterable[Path]) -> list[str]:
    return [line for path in sorted(paths) for line in path.read_text("utf-8-sig").splitlines()]


def _passages_of(name: str) -> Iterable[str]:
    source = SOURCES[name]
    return source.passages_in(source.find(TEXT, source.text_paths)).values()


def everyday() -> list[Characters]:
    """Model-written prose, subtitles and essays."""
    return _sentences(chain(_lines(_WRITTEN.glob("*.txt")), *map(_passages_of, ("hk", "cfl"))))


def news() -> list[Characters]:
    """NTREX's traditional translation is not read: its wording hides the held-out lines."""
    return _sentences(chain(*map(_passages_of, ("ntrex", "tico19", "pud", "gsdsimp"))))


def wikipedia() -> list[Characters]:
    return _sentences(_lines([*TEXT.glob("cmrc2018/*.txt"), *TEXT.glob("drcd/*.txt")]))


def _runs(characters: Iterable[str]) -> set[Characters]:
    """Each run of `_SHARED_CHARACTERS`, or the whole of a shorter sentence."""
    letters = tuple(filter(str.isalnum, characters))
    starts = range(max(len(letters) - _SHARED_CHARACTERS, 0) + 1)
    return {letters[start : start + _SHARED_CHARACTERS] for start in starts}


def _split(paragraphs: Iterable[str]) -> Iterator[Characters]:
    for paragraph in paragraphs:
        for passage in passages.of_text(paragraph, CHINESE):
            yield tuple(characters_of(folded_text(passage.cleaned.text)))


def _sentences(paragraphs: Iterable[str]) -> list[Characters]:
    """Each sentence of a usable length once, unless it overlaps the data that is measured on."""
    tests = chain(chinese_data.corpus("dev"), chinese_data.corpus("test"))
    held_out = {run for test in tests for run in _runs(characters_of(folded_text(test.text)))}
    return [
        sentence
        for sentence in dict.fromkeys(_split(paragraphs))
        if _SHORTEST <= len(sentence) <= _LONGEST and held_out.isdisjoint(_runs(sentence))
    ]
