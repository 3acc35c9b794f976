"""Cuts text that has no punctuation at the places where a sentence is likeliest to end."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from srl_plugin.annotation.sentence import Span
from srl_plugin.annotation.text import HAN
from srl_plugin.documents import boundaries

CUT_WARNING = (
    "this sentence was cut by guessing from a long stretch of text with no sentence's end; "
    'punctuate it, or give each sentence with --from lines or as a "sentence"'
)

_HAN = re.compile(f"[{HAN}]")
# A Chinese character, or anything else up to a space or to such a character.
_UNIT = re.compile(rf"[{HAN}][^\w\s]{{0,3}}|[^\s{HAN}]+")
_PUNCTUATION = re.compile(r"[,;:.!?](?!\w)|[，；：。！？、]")
_LIST_ITEM = re.compile(r"[;；,，]\s*(?:and\s+|or\s+)?(?=[(（]?\w{1,9}[)）.、]\s*\w)")
# Text is left whole up to this many words, or Chinese characters, with no punctuation at all.
_UNPUNCTUATED = {"speech": 30, "chinese_speech": 50}
# Past that, each one more adds this to the log odds of the likeliest cut. The sum tells a
# transcript from one long sentence, and more is asked of text that starts as a sentence does.
_PER_UNIT = 0.1
_TRANSCRIPT_ODDS, _CAPITALISED_ODDS = {"speech": 1.2, "chinese_speech": 3.0}, 4.3
_CAPITALISED = re.compile(r"\W{0,3}(?:[A-Z\d]\S*\s+)+[a-z]")
# Chinese has no spaces, unless they stand for pauses.
_PAUSE = re.compile(f"[{HAN}][ \u3000]+(?=[{HAN}])")
# Whatever its punctuation, a sentence of this many is cut, so that it stays within the word limit.
_LONGEST = 750
_SHORTEST_PIECE, _LONGEST_PIECE = 3, 60
# Added to the log odds of a cut: everywhere, and where the writer left a mark or a line break.
_EAGERNESS, _AT_A_MARK = 0.7, 3.0


class Piece(NamedTuple):
    """The characters of a sentence."""

    start: int
    end: int
    # Whether an edge of it was guessed, in text that did not show where its sentences end.
    is_cut: bool = False


def pieces(text: str, start: int, end: int) -> Iterator[Piece]:
    """The sentence `text[start:end]`, cut up if it is really many."""
    sentence = text[start:end]
    is_short = end - start < _UNPUNCTUATED["chinese_speech"]
    if is_short or (end - start < _LONGEST and _PUNCTUATION.search(sentence)):
        yield Piece(start, end)
        return
    units = [unit.span() for unit in _UNIT.finditer(text, start, end)]
    table = "chinese_speech" if 2 * len(_HAN.findall(sentence)) > len(units) else "speech"
    excess = len(units) - _UNPUNCTUATED[table] * (2 * len(_PUNCTUATION.findall(sentence)) + 1)
    if excess <= 0 and len(units) <= _LONGEST:
        yield Piece(start, end)
    elif items := [item.end() for item in _LIST_ITEM.finditer(text, start, end)]:
        # These are put together again if they are the items of a stem.
        for left, right in zip([start, *items], [*items, end], strict=True):
            yield from pieces(text, left, left + len(text[left:right].rstrip()))
    else:
        odds = _odds(text, units, table)
        evidence = max(odds[_SHORTEST_PIECE - 1 : 1 - _SHORTEST_PIECE]) + _PER_UNIT * excess
        is_many = len(units) > _LONGEST or evidence > _needed_odds(sentence, table)
        cuts = _best_cuts(_scores(text, units, odds, table)) if is_many else [0, len(units)]
        for first, following in pairwise(cuts):
            yield Piece(units[first][0], units[following - 1][1], is_cut=len(cuts) > 2)


def _needed_odds(sentence: str, table: str) -> float:
    if table == "speech":
        return _CAPITALISED_ODDS if _CAPITALISED.match(sentence) else _TRANSCRIPT_ODDS[table]
    return -math.inf if len(_PAUSE.findall(sentence)) > 1 else _TRANSCRIPT_ODDS[table]


def _odds(text: str, units: Sequence[Span], table: str) -> list[float]:
    """The log odds that a sentence ends, for each gap between two units."""
    if table == "speech":
        chunks = [boundaries.describe(text[start:end].lower()) for start, end in units]
        features = (boundaries.speech_features(chunks, gap) for gap in range(1, len(units)))
    else:
        characters = "".join(text[start] for start, _ in units)
        features = (boundaries.chinese_features(characters, gap) for gap in range(1, len(units)))
    return [boundaries.score(table, gap_features) for gap_features in features]


def _scores(text: str, units: Sequence[Span], odds: Sequence[float], table: str) -> list[float]:
    """What a cut is worth, for the gap before each unit and for the end."""
    scores = [0.0]
    for ((_, end), (start, _)), gap_odds in zip(pairwise(units), odds, strict=True):
        gap = text[end:start]
        is_marked = "\n" in gap or not text[end - 1].isalnum() or (gap and table != "speech")
        scores.append(gap_odds + _EAGERNESS + (_AT_A_MARK if is_marked else 0))
    return [*scores, 0.0]


def _best_cuts(scores: Sequence[float]) -> list[int]:
    """The gaps, from the first to the last, whose scores sum highest with no piece too long."""
    totals, origins = [0.0], [0]
    for gap in range(1, len(scores)):
        starts = range(max(gap - _LONGEST_PIECE, 0), gap - _SHORTEST_PIECE + 1)
        origin = max(starts, key=totals.__getitem__, default=None)
        totals.append(-math.inf if origin is None else totals[origin] + scores[gap])
        origins.append(origin or 0)
    cuts = [len(scores) - 1]
    while cuts[-1]:
        cuts.append(origins[cuts[-1]])
    return cuts[::-1]
