"""Stops that end no sentence, since they are in a title or a quoted phrase that the sentence uses.

In `They staged "Hello! Goodbye!" in May`, the quotation is a noun. Speech that is introduced, as in
`She cried, "Run! It is on fire!"`, has sentences of its own.
"""

import re

from srl_plugin.annotation.text import HAN
from srl_plugin.language import learned

# In characters. Anything longer is a passage.
_LONGEST = 100
_INSIDE = rf"[^\n\u2029]{{1,{_LONGEST}}}?"
_ENCLOSED = re.compile(
    rf"""(?<![A-Za-z\d.,!?])(?:"(?=\S){_INSIDE}"|['‘](?=[A-Z]){_INSIDE}['’](?![A-Za-z]))"""
    rf"|“{_INSIDE}”|「{_INSIDE}」|《{_INSIDE}》|\({_INSIDE}\)|（{_INSIDE}）"
)
_EXCLAMATION = re.compile(r"""[!?！？]["'”’」》)）]*\Z""")
_WORD = re.compile(r"\b[^\W\d_][\w'’]*")
_LEADS_IN = re.compile(rf"(?:[A-Za-z\d] |[{HAN}](?<![说說道问問]))\Z")
_GOES_ON = re.compile(rf",? [a-z(\d]|[{HAN}，、]")
_ENDS_AS_SPEECH = re.compile(r"[.,!?。，！？].\Z")
# As in "Mamma Mia! Here We Go Again".
_AROUND_A_MARK = re.compile(r"\b[A-Z][a-z]+!((?: [A-Z][a-z]+\b){2})")


def holds_stop(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]`, the opening of a sentence, ends at such a stop."""
    is_exclamation = bool(_EXCLAMATION.search(text, max(end - 4, start), end))
    if not is_exclamation and text[end - 1] not in ".。":
        return False
    for enclosed in _ENCLOSED.finditer(text, max(start, end - 3 * _LONGEST), end + _LONGEST):
        if enclosed.start() < end <= enclosed.end():
            return _is_used(enclosed, start, end, is_exclamation)
    return is_exclamation and _is_in_bare_title(text, start, end)


def _is_used(enclosed: re.Match[str], start: int, end: int, is_exclamation: bool) -> bool:
    """Whether the sentence that opens at `start` has the enclosed words as one of its phrases."""
    text, (opening, closing) = enclosed.string, enclosed.span()
    if enclosed[0].startswith("《"):
        return True
    is_led_in = bool(_LEADS_IN.search(text, max(opening - 2, start), opening))
    goes_on = bool(_GOES_ON.match(text, closing))
    if end == closing:
        return is_led_in and goes_on
    is_noun = goes_on and not _ENDS_AS_SPEECH.search(enclosed[0])
    if _has_title_case(enclosed[0]):
        return is_led_in or is_noun or (goes_on and opening > start)
    is_subject = is_noun and opening == start and text[closing] not in ",，"
    return is_exclamation and (is_subject or (is_led_in and goes_on))


def _has_title_case(phrase: str) -> bool:
    words = _WORD.findall(phrase)
    return bool(words) and all(
        word[0].isupper() or learned.tag_of(word) in ("CC", "DT", "IN", "TO") for word in words
    )


def _is_in_bare_title(text: str, start: int, end: int) -> bool:
    """With no quotation marks, the sign is a capital on a word that would have none otherwise."""
    word_start = max(text.rfind(" ", start, end) + 1, start)
    around = _AROUND_A_MARK.match(text, word_start)
    if around is None:
        return False
    first, second = around[1].split()
    if first == "The":
        return learned.capital_grade(second) in (0, 1) and not learned.is_function_word(second)
    return learned.capital_grade(second) == 0 or learned.is_function_word(second)
