"""What can stand at the start of a line and is no part of its sentence: a marker or a speaker."""

import re
import string

from srl_plugin.annotation.text import HAN
from srl_plugin.language import learned

_NUMERAL = "[一二三四五六七八九十百]{1,5}"
# After (z), some lists go on with (aa), (bb), and others with (aa), (ab).
_LETTERS = "|".join(["[a-f][a-z]", *(f"{letter}{{1,6}}" for letter in string.ascii_lowercase)])
_LABEL = rf"(?:\d{{1,3}}|[ivxlc]{{1,9}}|[IVXLC]{{1,9}}|[A-Z]|{_LETTERS})"
_BRACKETED = rf"\( ?{_LABEL} ?\)|[（(](?:{_NUMERAL}|\d{{1,3}}|[a-z])[）)]|[①-⑳]"
MARKER = re.compile(
    rf"(?:{_BRACKETED}|[•◦▪‣·●■\uf0b7]|(?:{_NUMERAL}|\d{{1,3}})、|\d{{1,3}}[.．）](?=[{HAN}])"
    r"|(?:[-*+–—](?: \[[ xX]\])?|(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})\)|(?:\d{1,2}|[a-z]|[ivx]{2,5})\."
    r"|1\d\d\.|\d{1,2}(?:\.\d{1,3}){2,4}\.?|\d{1,2}\.\d{1,3}\.)(?=[ \t]))"
)
# "3.1" begins a clause of a contract, and also "3.1 million".
_CLAUSE_NUMBER = re.compile(r"\d{1,2}\.\d{1,3}(?=[ \t]+[A-Z][a-z]* )")

_TIME = (
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T])?\d{1,2}:\d\d(?::\d\d)?(?:\.\d{1,3})?(?: ?[AaPp][Mm])?"
)
_STAMP = rf"(?:\[{_TIME}\]|\({_TIME}\))"
_NAME = (
    r"(?:[A-ZÀ-Þ][\w'’.-]{0,20}(?: [A-ZÀ-Þ\d][\w'’.-]{0,20}){0,2}|@?[a-z][\w.-]{0,24}"
    rf"|[{HAN}]{{1,4}})"
)
_TURN = re.compile(
    rf"(?P<time>(?:{_STAMP}|{_TIME})(?: -)?[ \t]+)?"
    rf"(?:<[@+]?[\w.-]{{1,25}}>(?= )|(?P<name>{_NAME})(?P<late_time> ?{_STAMP})?(?::(?=\s)|：))"
    rf"|{_STAMP}|{_NAME}[ \t]+(?:— \w+ at )?{_TIME}(?=[ \t\r]*\n)|(?P<bare_time>{_TIME})(?=\s)"
)
_STEM_END = re.compile(rf"\s*(?:{MARKER.pattern}|\Z)")
_NEXT_LINE = re.compile(r".*\n[ \t]*")
_CHINESE_SPEAKING = re.compile("[说說道问問答称稱是有下]|表示|指出|认为|認為|包括")


def marker_end(text: str, start: int = 0) -> int | None:
    """Where a list marker ends, if there is one at `start`."""
    marker = MARKER.match(text, start) or _CLAUSE_NUMBER.match(text, start)
    return marker.end() if marker else None


def turn_end(text: str, start: int = 0) -> int | None:
    """Where a time and a speaker's name end, as in "[10:01] ana:", if they are at `start`."""
    turn = _turn(text, start)
    # "Remember: lock the door" has no speaker.
    if turn is None or (_is_bare_word(turn) and learned.tag_of(turn["name"]).startswith("VB")):
        return None
    # "10:30 suits me" has no time stamp.
    if turn["bare_time"] and not (turn[0].startswith("0") or turn[0].count(":") > 1):
        return None
    return turn.end()


def begins_turn(text: str, start: int, after_turn: bool) -> bool:
    """Whether a line is a turn of a chat. A doubtful one counts only beside another turn."""
    turn = _turn(text, start)
    if turn is None:
        return False
    # A wrapped line may begin "reasons: cost and time".
    is_doubtful = turn["bare_time"] or (_is_bare_word(turn) and turn["name"].islower())
    if after_turn or not is_doubtful:
        return True
    next_line = _NEXT_LINE.match(text, start)
    return next_line is not None and _turn(text, next_line.end()) is not None


def _turn(text: str, start: int) -> re.Match[str] | None:
    turn = _TURN.match(text, start)
    if turn is None or turn["name"] is None or turn["time"] or turn["late_time"]:
        return turn
    # "The Agent:" and "乙方应当：" are the stems of lists.
    is_stem = turn["name"].startswith("The ") or _STEM_END.match(text, turn.end())
    return None if is_stem or _CHINESE_SPEAKING.search(turn["name"]) else turn


def _is_bare_word(turn: re.Match[str]) -> bool:
    return not (turn["time"] or turn["late_time"]) and learned.is_common_word(turn["name"] or "")
