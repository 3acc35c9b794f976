"""A user's own names, and where a text has them.

Names and text are compared as tokens, so that a name starts and ends with a word, and a line break
inside it does not matter.
"""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence

from srl_plugin.annotation.sentence import Span
from srl_plugin.annotation.text import HAN
from srl_plugin.language import learned
from srl_plugin.language.chance_matches import is_by_chance

_LETTERS = rf"(?:[^\W{HAN}\u3040-\u30ff]|[\u0300-\u036f])+"
# In "Amazon.com", "1,360" and "Don't", but not before the 's of "Target's".
_INNER_MARK = r"(?:[.@]|(?<=\d),(?=\d)|['’](?!(?i:s|d|ll|re|ve)(?![A-Za-z])))"
_TOKEN = re.compile(
    rf"[{HAN}]|https?://[!-~]+|{_LETTERS}(?:{_INNER_MARK}{_LETTERS})*|\S"
    # A space between Han characters parts two words.
    rf"|(?<=[{HAN}])[^\S\r\n](?=[^\S\r\n]*[{HAN}])"
)
_HAN = re.compile(f"[{HAN}]")
# People type an apostrophe, a hyphen and the dot of 迈克尔·乔丹 in several ways.
_PLAIN_MARKS = str.maketrans("‘’‐–·•‧・∙", "''--.....")
_SEPARATOR = "\n"
_OBJECT_TAGS = ("DT", "PRP", "PRP$")


class Names:
    """Finds the listed names in a text, in a time that does not depend on how many there are.

    >>> Names(["Just Eat", "Eat"]).find("Just Eat's owner")
    [(0, 8)]
    """

    def __init__(self, names: Iterable[str] = ()) -> None:
        # By its tokens in lower case, a name's spellings. The opening of a name has none.
        self._spellings: dict[str, tuple[str, ...]] = {}
        for name in names:
            spelling = _spelling(_TOKEN.findall(name))
            key = spelling.lower()
            known = self._spellings.get(key, ())
            if spelling not in known:
                self._spellings[key] = (*known, spelling)
            while (key := key.rpartition(_SEPARATOR)[0]) and key not in self._spellings:
                self._spellings[key] = ()

    def __bool__(self) -> bool:
        return bool(self._spellings)

    def digest(self) -> str:
        """A hash that differs between two sets of names."""
        spellings = sorted(name for names in self._spellings.values() for name in names)
        return hashlib.sha256(ascii(spellings).encode()).hexdigest()

    def find(self, text: str, fits: Callable[[int, int], bool] | None = None) -> list[Span]:
        """The characters of each name, in order. Of two that overlap, the longer is kept.

        fits: whether a name may have this start and this end.
        """
        if not self:
            return []
        matches = [span for span in self._matches(text) if fits is None or fits(*span)]
        kept, taken = [], set[int]()
        for start, end in sorted(matches, key=lambda span: span[0] - span[1]):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                kept.append((start, end))
        return sorted(kept)

    def _matches(self, text: str) -> Iterator[Span]:
        tokens = list(_TOKEN.finditer(text))
        spelling = _spelling([token[0] for token in tokens])
        typed, keys = spelling.split(_SEPARATOR), spelling.lower().split(_SEPARATOR)
        for first, key in enumerate(keys):
            end = first + 1
            while (spellings := self._spellings.get(key)) is not None:
                is_name = any(_has_case_of(name, typed[first:end]) for name in spellings)
                if is_name and not (
                    _is_command(typed, first, end) or is_by_chance(typed, first, end)
                ):
                    yield tokens[first].start(), tokens[end - 1].end()
                if end == len(keys):
                    break
                key += _SEPARATOR + keys[end]
                end += 1


NO_NAMES = Names()


def _spelling(tokens: Sequence[str]) -> str:
    spelling = _SEPARATOR.join(tokens)
    if spelling.isascii():
        return spelling
    return unicodedata.normalize("NFKC", spelling).translate(_PLAIN_MARKS)


def _has_case_of(name: str, typed: Sequence[str]) -> bool:
    """Whether tokens that have a name's letters are that name, as "just eat" is not "Just Eat"."""
    if name == _SEPARATOR.join(typed) or _HAN.search(name):
        return True
    if len(typed) == 1 and learned.is_common_word(name):
        return False
    pairs = zip(name.split(_SEPARATOR), typed, strict=True)
    initials = [(listed[0], word[0]) for listed, word in pairs if listed[0].isalpha()]
    outer = [*initials[:1], *initials[-1:]]
    return not any(listed.isupper() and letter.islower() for listed, letter in outer)


def _is_command(typed: Sequence[str], first: int, end: int) -> bool:
    """Whether a word has its capital as a sentence's first, as in "Target the weak spots"."""
    if end > first + 1 or end == len(typed) or not typed[end].islower():
        return False
    has_object = learned.tag_of(typed[end]) in _OBJECT_TAGS
    is_verb = has_object and typed[first].istitle() and learned.is_common_word(typed[first])
    return is_verb and not any(map(str.isalnum, typed[:first]))
