"""The quotation marks of a sentence's clean text, told from apostrophes and inches."""

import re
from enum import Enum, auto
from typing import NamedTuple

from srl_plugin.annotation.text import HAN

# Marks of one family close each other, since texts mix straight ones with curly ones.
_FAMILIES = {
    **dict.fromkeys(('"', "“", "”", "＂", "``", "''", "‘‘", "’’"), '"'),
    **dict.fromkeys("'‘’", "'"),
    **dict.fromkeys("「」", "「"),
    **dict.fromkeys("『』", "『"),
    **dict.fromkeys("«»", "«"),
}
_ONLY_OPENING = ("“", "``", "‘‘", "‘", "「", "『", "«")
_ONLY_CLOSING = ("”", "''", "’’", "」", "』", "»")
OPENING_MARKS = (*_ONLY_OPENING, '"', "＂", "'")

_LETTER = f"[^\\W{HAN}]"
_MARK = re.compile(f"[\"“”＂「」『』«»]|``|''|‘‘|’’|['‘’](?:(?<!{_LETTER}.)|(?!{_LETTER}))")
# What a sentence must have to have a mark, which may be written as an entity.
MAYBE_MARK = re.compile(f"[\"“”＂「」『』«»`]|['‘’](?:(?<!{_LETTER}.)|(?!{_LETTER}))|&[#\\w]+;")
# An apostrophe that starts a word: '90s, 'em, and a treebank's 's.
_ELISION = re.compile(r"\d\ds?\b|(?:em|n|tis|twas|til|cause|s|re|ve|ll|d|m)\b", re.IGNORECASE)
_BEFORE_OPENING = "([{（：\"“'‘"
_AFTER_CLOSING = ".,;:!?)]}，。；：！？）\"”'’"
_WORD = re.compile(r"[^\W\d_]+")


class Side(Enum):
    OPENS = auto()
    CLOSES = auto()
    # A straight mark with no spacing to tell by, as in Chinese.
    EITHER = auto()
    # It closes, or else it is the mark of 12" or of "the players' coach".
    DOUBTFUL = auto()


class Mark(NamedTuple):
    text: str
    start: int
    end: int
    side: Side

    @property
    def family(self) -> str:
        return _FAMILIES[self.text]


def marks_of(text: str) -> list[Mark]:
    sides = ((match, _side(text, *match.span())) for match in _MARK.finditer(text))
    return [Mark(match[0], *match.span(), side) for match, side in sides if side]


def _side(text: str, start: int, end: int) -> Side | None:
    mark, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
    is_single = _FAMILIES[mark] == "'"
    follows_space, precedes_space = not before.strip(), not after.strip()
    if is_single and follows_space and _ELISION.match(text, end):
        return None
    if mark in _ONLY_OPENING:
        return Side.OPENS
    # Tokenised text has "the players ' coach".
    endings = ("s", "in", "s ") if precedes_space else ("s", "in")
    is_possessive = is_single and text.endswith(endings, 0, start)
    if after and after not in ".,!?" and (is_possessive or before.isdigit()):
        return Side.DOUBTFUL
    if mark in _ONLY_CLOSING or mark == "’":
        return Side.CLOSES
    if not before or ((follows_space or before in _BEFORE_OPENING) and after.isalnum()):
        return Side.OPENS
    if follows_space:
        return Side.EITHER if precedes_space or after in _AFTER_CLOSING else Side.OPENS
    if before in "。！？":
        return Side.EITHER
    return Side.CLOSES if precedes_space or after in _AFTER_CLOSING else Side.EITHER


def is_title(text: str) -> bool:
    """Whether quoted words have the capitals of a title, which speech does not."""
    words = _WORD.findall(text)
    capitalised = [word for word in words if word.istitle()]
    if "I" in words or any(word.islower() and len(word) > 4 for word in words):
        return False
    return 2 * len(capitalised) > len(words) and any(len(word) > 3 for word in capitalised)
