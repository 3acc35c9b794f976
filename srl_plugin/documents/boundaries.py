"""How likely a sentence is to end at a gap: logistic regression on what stands around it.

A chunk is what stands between two spaces, such as `(Dept.` or `left,"`. A score is the log odds of
a boundary. recipes/splitter/ learns the weights from these same features.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from srl_plugin.language import abbreviations, learned

_PARTS = re.compile(r"([\W_]*)(.*[^\W_])?(.*)", re.DOTALL)
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "...", "—": "--", "–": "-"})
_REPEATS = re.compile(r"(.)\1+")
_NUMBER_SHAPE = re.compile(r"[^\W\d]+")
_LONGEST_CHUNK = 60


class Chunk(NamedTuple):
    # In lower case, without punctuation at its edges.
    word: str
    # A part of speech, a kind of abbreviation, or the shape of an unlisted word.
    kind: str
    # Its capitals, and how usual those are for the word.
    case: str
    before: str
    after: str
    has_stop: bool


NOTHING = Chunk("", "none", "", "", "", False)


def describe(chunk: str) -> Chunk:
    if len(chunk) > _LONGEST_CHUNK:
        chunk = chunk[: _LONGEST_CHUNK // 2] + chunk[-_LONGEST_CHUNK // 2 :]
    return _describe(chunk)


@lru_cache(maxsize=30_000)
def _describe(chunk: str) -> Chunk:
    if chunk.isalpha():
        return Chunk(chunk.lower(), _kind_of(chunk), _case_of(chunk), "", "", has_stop=False)
    [(before, letters, after), *_] = _PARTS.findall(chunk.translate(_PLAIN))
    if not letters:
        after = before
    if len(before) + len(after) > 2:
        before, after = _REPEATS.sub(r"\1\1", before), _REPEATS.sub(r"\1\1", after)
    kind = abbreviations.kind_of(letters) if letters and after.startswith(".") else None
    has_stop = after.rstrip("\"')]}»*").endswith((".", "!", "?"))
    kind = kind or _kind_of(letters)
    return Chunk(letters.lower(), kind, _case_of(letters), before[:2], after[-3:], has_stop)


def _case_of(letters: str) -> str:
    return f"{_capitals(letters)}{learned.capital_grade(letters)}"


def _capitals(letters: str) -> str:
    if not letters[:1].isalpha():
        return "0" if letters else "-"
    if letters.isupper() and len(letters) > 1:
        return "XX"
    return "X" if letters[0].isupper() else "x"


def _kind_of(letters: str) -> str:
    if not letters:
        return "marks"
    if "@" in letters or "://" in letters or letters.startswith("www."):
        return "address"
    if letters[0].isdigit():
        return re.sub(r"\d", "0", _NUMBER_SHAPE.sub("a", letters))[:6]
    tag = learned.tag_of(letters)
    if tag not in ("", "?"):
        return tag
    if len(letters) > 5:
        return f"{tag}-{letters[-2:].lower()}" if letters.islower() else f"{tag}long"
    has_vowel = any(vowel in letters.lower() for vowel in "aeiouy")
    return f"{tag}short{len(letters)}{has_vowel}"


def is_candidate(last: Chunk, following: Chunk) -> bool:
    """Whether a sentence of punctuated text could end between two chunks."""
    if last.after.endswith((",", ";")) and following.case[0] != "X":
        return False
    return bool(last.after or following.before) or following.case[0] != "x"


def _around(chunks: Sequence[Chunk], gap: int) -> Sequence[Chunk]:
    """Three chunks on each side of the gap before `chunks[gap]`."""
    if 3 <= gap <= len(chunks) - 3:
        return chunks[gap - 3 : gap + 3]
    return [chunks[at] if 0 <= at < len(chunks) else NOTHING for at in range(gap - 3, gap + 3)]


def prose_features(chunks: Sequence[Chunk], gap: int, first: int) -> list[str]:
    """`first` is the chunk that began the sentence."""
    earlier, previous, last, following, second, third = _around(chunks, gap)
    opening, length = chunks[first], min((gap - first).bit_length(), 5)
    stop = "S" if last.has_stop else "N"
    ending, start = last.after, following.before + following.case
    capital = following.case[0]
    return [
        f"a {ending}",
        f"b {ending} {start}",
        f"c {ending} {last.word}",
        f"d {ending} {last.kind}",
        f"e {ending} {last.kind} {capital}",
        f"f {stop} {last.kind} {start}",
        f"g {stop} {last.case} {start}",
        f"h {stop} {capital} {following.word}",
        f"i {stop} {capital} {following.kind} {following.after}",
        f"j {stop} {last.kind} {following.kind} {capital}",
        f"k {stop} {start} {second.case}",
        f"l {stop} {following.kind} {second.kind} {second.case[:1]}",
        f"m {stop} {capital} {second.word}",
        f"n {stop} {previous.kind} {last.kind} {last.case[0]}",
        f"o {stop} {previous.word} {last.case[0]}",
        f"p {stop} {previous.case} {previous.after} {last.case}",
        f"q {ending} {length} {capital}",
        f"r {stop} {length} {last.kind}",
        f"s {stop} {length} {opening.word}",
        f"t {ending} {opening.before} {last.before} {following.before}",
        f"u {stop} {earlier.case[:1]}{previous.case[:1]}{last.case[0]}"
        f"{capital}{second.case[:1]}{third.case[:1]}",
        f"v {stop} {last.word} {following.word}",
        f"w {stop} {following.word} {second.word}",
        f"x {ending} {last.case[0]} {min(len(last.word), 6)} {capital} {following.kind}",
        f"y {stop} {start} {following.after} {second.after}",
    ]


def speech_features(chunks: Sequence[Chunk], gap: int) -> list[str]:
    """For English with no punctuation, and maybe no capitals."""
    earlier, previous, last, following, second, third = _around(chunks, gap)
    return [
        "bias",
        f"a {last.word}",
        f"b {following.word}",
        f"c {second.word}",
        f"d {previous.word}",
        f"e {last.word} {following.word}",
        f"f {following.word} {second.word}",
        f"g {previous.word} {last.word}",
        f"h {last.kind} {following.kind}",
        f"i {last.kind} {following.word}",
        f"j {previous.kind} {last.kind}",
        f"k {following.kind} {second.kind} {third.kind}",
        f"l {last.kind} {following.kind} {second.kind}",
        f"m {earlier.kind} {previous.kind} {last.kind}",
        f"n {following.word} {second.kind}",
    ]


def chinese_features(text: str, gap: int) -> list[str]:
    """For Chinese with no punctuation. The gap is before the character `text[gap]`."""
    left, right = text[max(gap - 2, 0) : gap], text[gap : gap + 3]
    return [
        "bias",
        f"a{left[-1:]}",
        f"b{right[:1]}",
        f"c{left}",
        f"d{right[:2]}",
        f"e{left[-1:]}{right[:1]}",
        f"f{right[1:2]}",
        f"g{right[1:]}",
    ]


def score(table: str, features: Iterable[str]) -> float:
    # The weights are stored in hundredths.
    return sum(map(learned.table(table).get, features, repeat(0))) / 100
