"""A sentence's words as a reader sees them: with no markup, entity or broken word."""

import re
from bisect import bisect_left

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.documents import cleaning
from srl_plugin.documents.cleaned import Cleaned
from srl_plugin.language.table import ENGLISH

# Text with none of these needs no cleaning.
_MAYBE_MARKUP = re.compile(r"[^ -~‘’“”–—£€]|[&<>*_`~#|{\]]|  ")
# Emphasis that began or ends in another sentence, and so has no partner in this one.
_LONE_EMPHASIS = re.compile(r"\*\*+|~~|(?<!\S)[*_]+(?=\w)|(?<=[\w.,!?])[*_]+(?!\S)")


class Wording:
    """The clean text of a sentence, and of any span of its words."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self._is_plain = not _MAYBE_MARKUP.search(sentence.text)
        self.cleaned = Cleaned.of(sentence.text) if self._is_plain else _cleaned(sentence)

    def of_words(self, start: int, end: int) -> str:
        first, last = self.sentence.characters(start, end)
        if self._is_plain:
            return self.sentence.text[first:last]
        starts = self.cleaned.starts
        text = self.cleaned.text[bisect_left(starts, first) : bisect_left(starts, last)]
        return " ".join(text.split())

    def position_of(self, index: int) -> int:
        """Where a word starts in the clean text."""
        return bisect_left(self.cleaned.starts, self.sentence.offsets[index][0])


def _cleaned(sentence: Sentence) -> Cleaned:
    if sentence.markup is not None:
        return cleaning.unwrapped(Cleaned.of(sentence.text).edited(sentence.markup))
    cleaned = cleaning.unwrapped(cleaning.clean(sentence.text, ENGLISH.is_one_word))
    # The labeller makes a word of each piece of markup, but not of the _ in "_private".
    words = set(sentence.offsets)
    lone = (match.span() for match in _LONE_EMPHASIS.finditer(cleaned.text))
    return cleaned.edited((*span, "") for span in lone if cleaned.source(*span) in words)
