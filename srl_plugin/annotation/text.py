"""Words and the text that they came from."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from itertools import accumulate, repeat
from operator import add

from srl_plugin.errors import SrlError

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HAN_CHARACTER = re.compile(f"[{HAN}]")
_UNSPACED = re.compile(f"[{HAN}\u3000-\u303f\uff00-\uffef]")
_LATIN_WORD = re.compile("[A-Za-z\u00c0-\u024f]+")
_OTHER_WORD = re.compile(f"[^\\W\\d_A-Za-z\u00c0-\u024f{HAN}]+")
# The Chinese corpus's labels, and every model that reads characters, depend on this.
_CHARACTER = re.compile(r"[0-9]+(?:[.,][0-9]+)*|[A-Za-zÀ-ÖØ-öø-ÿ]+|\S")

# Treebanks write these for characters that their own notation uses.
BRACKET_ESCAPES = {"(": "-LRB-", ")": "-RRB-"}
_UNESCAPED = {
    **{escape: bracket for bracket, escape in BRACKET_ESCAPES.items()},
    **{"-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]", "/.": ".", "/?": "?", "/-": "-"},
}


def unescape(word: str) -> str:
    """A treebank's word as it is in running text, so that training and prediction agree."""
    return _UNESCAPED.get(word, word)


def unescaped(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(words if _UNESCAPED.keys().isdisjoint(words) else map(unescape, words))


def join_words(words: Sequence[str]) -> str:
    """Words with spaces between them, except beside Chinese characters."""
    if (spaced := " ".join(words)).isascii():
        return spaced
    parts = list(words[:1])
    for left, right in zip(words, words[1:], strict=False):
        parts.append(right if _UNSPACED.search(left[-1:] + right[:1]) else " " + right)
    return "".join(parts)


def align_words(words: Sequence[str], text: str) -> tuple[tuple[int, int], ...]:
    """Each word's characters. The words must spell the text, apart from white space."""
    if text == " ".join(words):
        lengths = list(map(len, words))
        starts = list(accumulate(map(add, lengths[:-1], repeat(1)), initial=0))
        return tuple(zip(starts, map(add, starts, lengths), strict=False))
    offsets = []
    position = 0
    for number, word in enumerate(words):
        start = text.find(word, position)
        if start != position and (start < 0 or not text[position:start].isspace()):
            raise SrlError(f"word {number} ({word!r}) is not what comes next in the sentence")
        position = start + len(word)
        offsets.append((start, position))
    if text[position:].strip():
        raise SrlError(f"the words stop before the sentence does, at character {position}")
    return tuple(offsets)


def split_at(offsets: Iterable[tuple[int, int]], cuts: Iterable[int]) -> list[tuple[int, int]]:
    """Split the words that a character position in `cuts` falls inside."""
    ordered = sorted(set(cuts))
    pieces: list[tuple[int, int]] = []
    for start, end in offsets:
        edges = [start, *(cut for cut in ordered if start < cut < end), end]
        pieces.extend(zip(edges, edges[1:], strict=False))
    return pieces


def words_within(offsets: Sequence[tuple[int, int]], start: int, end: int) -> tuple[int, int]:
    """The span of the words that lie inside a range of characters."""
    inside = [index for index, (left, right) in enumerate(offsets) if start <= left < right <= end]
    if not inside:
        raise SrlError(f"there is only white space at character {start}")
    return inside[0], inside[-1] + 1


def characters_of(text: str) -> list[str]:
    """Chinese text by characters, where a whole number or Latin word counts as one."""
    return _CHARACTER.findall(text)


def han_characters(text: str) -> list[str]:
    return list(dict.fromkeys(_HAN_CHARACTER.findall(text)))


class Script(Enum):
    """A writing system. The value is what a message calls it."""

    HAN = "Chinese"
    LATIN = "Latin script"
    OTHER = "another script"


_SCRIPT_UNITS = {Script.HAN: _HAN_CHARACTER, Script.LATIN: _LATIN_WORD, Script.OTHER: _OTHER_WORD}


def script_counts(text: str) -> dict[Script, int]:
    """How many words are in each script. A Han character is one word."""
    return {script: len(unit.findall(text)) for script, unit in _SCRIPT_UNITS.items()}


def script_of(text: str) -> Script | None:
    """The script of most of the words, or None without letters."""
    counts = script_counts(text)
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None
