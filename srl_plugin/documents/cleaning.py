"""The user's text -> what a model reads. All cleaning is here, and keeps a map of offsets."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from srl_plugin.annotation.text import HAN
from srl_plugin.documents import markup
from srl_plugin.documents.cleaned import Cleaned

# Whether the letters on the two sides of a break are one word of the text's language.
WordTest = Callable[[str, str], bool]

_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-9;:?]*[A-Za-z]|\([A-Z]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
# Ligatures, and full-width and mathematical letters and digits. Unicode would also fold ² and ½,
# which changes what they say.
_STYLED = re.compile(
    "[\u0132\u0133\u017f\ufb00-\ufb06０-９Ａ-Ｚａ-ｚ\u2f00-\u2fd5\U0001d400-\U0001d7ff]"
)
_WIDE_MARK = re.compile("[！-／：-＠［-｀｛-～]")
_WIDE_SCRIPT = re.compile(f"[{HAN}\u3001-\u30ff\uac00-\ud7af]")
_INVISIBLE = re.compile(
    "[\x01-\x08\x7f\u00ad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]+"
    # Joiners belong to the spelling of emoji and of some scripts.
    f"|(?<![^\0-\u024f\u2000-\u206f\u3000-\u303f{HAN}\uff00-\uffef])[\u200c\u200d]+"
)
_LINE_HYPHEN = re.compile(r"[-\u00ad\u2010](?<=[^\W\d_].)[ \t]*(?:\r\n|[\n\r\f])[ \t\f]*(?=\w)")
_ZERO_WIDTH_GAP = re.compile("\u200b(?<=[A-Za-z].)\u200b*(?=[A-Za-z])")
_WRAPPED_HAN = re.compile(f"(?<=[{HAN}])\r?\n(?=[{HAN}])")
_LETTERS = re.compile(r"[^\W\d_]{0,40}")


def clean(text: str, is_one_word: WordTest, origin: int = 0) -> Cleaned:
    """Take out markup and invisible marks, make letters plain, and join broken words."""
    cleaned = markup.without_markup(Cleaned.of(text, origin).replaced(_TERMINAL_CODE, ""))
    return with_plain_letters(cleaned, is_one_word)


def with_plain_letters(cleaned: Cleaned, is_one_word: WordTest) -> Cleaned:
    """The cleaning that text needs once its markup is out."""
    text = cleaned.text
    is_ascii = cleaned.text.isascii()
    if not is_ascii:
        cleaned = cleaned.replaced(_STYLED, _folded)
        if not _WIDE_SCRIPT.search(text) and _STYLED.search(text):
            cleaned = cleaned.replaced(_WIDE_MARK, _folded)
        cleaned = cleaned.replaced(_ZERO_WIDTH_GAP, lambda gap: _for_zero_width(gap, is_one_word))
    cleaned = cleaned.replaced(_LINE_HYPHEN, lambda hyphen: _for_hyphen(hyphen, is_one_word))
    if is_ascii and cleaned.text.replace("\n", "").isprintable():
        return cleaned
    return cleaned.replaced(_INVISIBLE, "")


def unwrapped(sentence: Cleaned) -> Cleaned:
    """Without the line breaks inside a Chinese sentence, which can fall in any word."""
    return sentence if sentence.text.isascii() else sentence.replaced(_WRAPPED_HAN, "")


def clean_word(word: str) -> str:
    """The cleaned form of what is known to be one word. It is empty if the word is all markup."""
    if word.isascii() and word.isalnum():
        return word
    return _clean_mark(word) if len(word) < 4 else _clean_word(word)


def _clean_word(word: str) -> str:
    cleaned = clean(word, is_one_word=lambda left, right: True).text
    return "".join(cleaned.split()) if holds_line_break(word) else cleaned.strip()


# Most words that are not letters are one of a few punctuation marks.
_clean_mark = lru_cache(maxsize=1000)(_clean_word)


def holds_line_break(word: str) -> bool:
    return "\n" in word or "\r" in word


def _folded(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[0])


def _neighbours(gap: re.Match[str]) -> tuple[str, str]:
    """The letters on each side of a match."""
    before = gap.string[max(gap.start() - 40, 0) : gap.start()]
    after = gap.string[gap.end() : gap.end() + 40]
    return _LETTERS.findall(before[::-1])[0][::-1], _LETTERS.findall(after)[0]


def _for_zero_width(gap: re.Match[str], is_one_word: WordTest) -> str:
    return "" if is_one_word(*_neighbours(gap)) else " "


def _for_hyphen(hyphen: re.Match[str], is_one_word: WordTest) -> str:
    """A hyphen at a line's end goes with its line break, unless it belongs to a compound."""
    left, right = _neighbours(hyphen)
    if hyphen[0].startswith("\u00ad"):
        return ""
    keeps_its_case = right[:1].islower() or (left + right).isupper()
    return "" if right and keeps_its_case and is_one_word(left, right) else hyphen[0]
