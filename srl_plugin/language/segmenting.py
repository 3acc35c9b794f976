"""Words -> sentences. A blank line or a list marker ends one, and a single line break does not."""

import re
from collections.abc import Iterator, Sequence

from srl_plugin.annotation.sentence import Span

_STOP = re.compile(r"[.!?…。！？]+")
_CHINESE_STOPS = frozenset("。！？")
_CLOSERS = frozenset("\"')]}”’»」』）》")
# The tokeniser keeps the full stop of "Dr." and "p.m." attached, but not of these.
_ABBREVIATION = re.compile(
    r"\b(?:(?:al|approx|cf|dept|esp|etc|govt|incl|misc|resp|viz)\.\s*[a-z\d(]"
    r"|(?:[Cc]h|[Ee]qs?|[Ff]igs?|[Nn]os?|pp?|[Rr]ef|[Ss]ec|[Tt]el|[Vv]ol)\.\s*\d)"
)
_LINE_BREAK = re.compile(r"\r\n|[\n\r\x85\u2028]")
_LIST_MARKER = re.compile(
    r"(?:[-*+–—]|\(?(?:\d{1,2}|[a-zA-Z])\)|\d{1,2}\.|[a-z]\.)(?=[ \t])"
    r"|[•◦▪‣·]|[\d一二三四五六七八九十]{1,2}、|（[\d一二三四五六七八九十]{1,2}）"
)


def split_sentences(text: str, words: Sequence[Span]) -> Iterator[Sequence[Span]]:
    first = marker_end = previous_end = 0
    stop = ""
    for number, (start, end) in enumerate(words):
        word, gap = text[start:end], text[previous_end:start]
        line_breaks = len(_LINE_BREAK.findall(gap)) + 2 * gap.count("\u2029")
        marker = _LIST_MARKER.match(text, start) if line_breaks or number == 0 else None
        is_trailing = not gap and (word in _CLOSERS or _STOP.fullmatch(word))
        if number and (line_breaks > 1 or marker or (not is_trailing and _ends(stop, gap, word))):
            yield words[first:number]
            first = number
        if marker:
            marker_end = marker.end()
        if _STOP.fullmatch(word) and end > marker_end and not _is_abbreviation(text, words, number):
            stop = word
        elif is_trailing and stop:
            stop += word
        else:
            stop = ""
        previous_end = end
    if words:
        yield words[first:]


def _is_abbreviation(text: str, words: Sequence[Span], stop: int) -> bool:
    return stop > 0 and _ABBREVIATION.match(text, words[stop - 1][0]) is not None


def _ends(stop: str, gap: str, next_word: str) -> bool:
    """`stop` is the final punctuation so far, with any closing quotes."""
    if not stop or next_word in (",", ";", "，"):
        return False
    if _CHINESE_STOPS.intersection(stop):
        return True
    if not gap and next_word.isascii():
        return next_word.istitle() and stop == "."
    # In `"Why?" she asked` and `well... maybe`, the sentence goes on.
    is_weak = stop[-1] in _CLOSERS or ".." in stop or "…" in stop
    return not (is_weak and next_word[0].islower())
