"""What can stand at the start of a line and is no part of its sentence.

That is a list marker, a speaker, the number of a statute's article, or a dateline.
"""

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

_ARTICLE = (
    r"第(?:[〇零一二两三四五六七八九十百千]{1,9}|\d{1,4})[条條](?:之[一二三四五六七八九十]{1,2})?"
)
# 第三条规定 and 第三条路 are subjects, so one with no space counts only before a rule's wording.
_AFTER_A_SUBJECT = (
    "[的第至和与與及或中所是也就则則路线線河街船、，（(]|[规規]定|建议|意见|明确|要求"
)
_RULE_WORDING = (
    "[应應][当當]|不得|必[须須]|可以|有[权權]|禁止|[负負][责責]|本(?:法|[条條]例|[办辦]法)"
)
_CHINESE_ARTICLE = re.compile(
    rf"{_ARTICLE}(?:\s*【[^【】]{{1,30}}】|[：:]|(?=\s+(?![\s的第]|[规規]定[，：的了]))"
    rf"|(?!\s|{_AFTER_A_SUBJECT})(?=[^。]{{0,80}}(?:{_RULE_WORDING})))"
)
_ARTICLE_NUMBER = re.compile(
    r"(?:Article|ARTICLE|Section|SECTION|Clause|Rule|§) ?\d{1,4}(?:\.\d{1,3})*:?"
    r"(?=[ \t]+(?P<word>[A-Z][a-z]*) )"
)
_OUTLET = rf"(?![据據])[{HAN}A-Za-z]{{1,12}}"
_DATE = r" ?\d\d? ?月 ?\d\d? ?日"
_SOURCE = (
    rf"{_OUTLET}{_DATE}(?:[{HAN}]{{0,4}}[电電讯訊]|消息)(?![{HAN}])"
    rf"|{_OUTLET}(?<=[报報网網社台刊])(?:[{HAN}]{{0,8}}{_DATE}[电電讯訊](?![话話视視影])|[讯訊]|消息(?![{HAN}]))"
)
_REPORTER = "[记記]者|通[讯訊][员員]|[编編][辑輯]|[报報][道導导]"
_BYLINE = rf"[（(【][^（()）【】]{{0,30}}(?:{_REPORTER})[^（()）【】]{{0,40}}[）)】]"
# It is slow to compile, so that waits for text that may need it.
_CHINESE_DATELINE = (
    rf"(?:[【（(](?:{_SOURCE})[】）)]|{_SOURCE})(?:\s*(?:{_BYLINE}|[（(][{HAN}、 ]{{2,12}}[）)]"
    rf"|[记記]者[{HAN}、 ]{{2,12}}[报報][道導导](?=[：:\s])))?[，：:]?|{_BYLINE}"
)
# "LONDON, May 3 (Reuters) -" and "OSLO —".
_ENGLISH_DATELINE = re.compile(
    r"[A-Z][A-Z.'’ -]{2,30}(?:, [A-Z][\w. ]{1,20}){0,2}(?: ?\([A-Z][\w /]{1,30}\) ?(?:--?|[–—:])"
    r"| ?(?:--|—)| [–-])(?= ?[\"“]?[A-Z])"
)


def label_end(text: str) -> int:
    """Where a sentence's own words begin, after any of these."""
    end = 0
    for end_of in (dateline_end, article_end, turn_end, marker_end):
        end = end_of(text, len(text) - len(text[end:].lstrip())) or end
    return end


def dateline_end(text: str, start: int = 0) -> int | None:
    """Where a report's source and byline end, as in 本报讯（记者李明）, if they are at `start`."""
    dateline = None if text.isascii() else re.compile(_CHINESE_DATELINE).match(text, start)
    dateline = dateline or _ENGLISH_DATELINE.match(text, start)
    return dateline.end() if dateline else None


def article_end(text: str, start: int = 0) -> int | None:
    """Where the number of a statute's article ends, as in 第三条, if it is at `start`."""
    if article := _CHINESE_ARTICLE.match(text, start):
        return article.end()
    # "Section 8 Housing" is a name.
    article = _ARTICLE_NUMBER.match(text, start)
    return article.end() if article and learned.is_function_word(article["word"]) else None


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
