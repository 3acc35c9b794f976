"""One predicate with its arguments, looked up by role."""

from collections.abc import Sequence

from srl_plugin.annotation.head_spans import main_head
from srl_plugin.annotation.roles import long_spelling
from srl_plugin.annotation.sentence import Argument, Predicate
from srl_plugin.annotation.text import han_characters, join_words
from srl_plugin.events import chinese, english
from srl_plugin.events.wording import Wording
from srl_plugin.language.table import ENGLISH
from srl_plugin.senses.word_classes import annotated_class


class Clause:
    def __init__(self, wording: Wording, predicate: Predicate) -> None:
        self.wording, self.predicate = wording, predicate
        self.sentence, self.index = wording.sentence, predicate.index
        self.is_frame = predicate.is_frame_target
        self.lemma = predicate.lemma or self._lemma_of_words()
        self._by_role: dict[str, list[Argument]] = {}
        for argument in predicate.arguments:
            self._by_role.setdefault(long_spelling(argument.role), []).append(argument)

    def _lemma_of_words(self) -> str:
        lemmas = self.sentence.lemmas
        if lemmas and lemmas[self.index] != "_":
            return lemmas[self.index]
        start, end = self.predicate.pieces[0]
        word = self.text_of(self.index, self.index + 1)
        # In a corpus of characters, a Chinese word is the whole first piece.
        return self.text_of(start, end) if han_characters(word) else ENGLISH.lemmatize(word)

    def particles(self) -> list[str]:
        """The later words of an English predicate that its lemma lacks: the "off" of "call off"."""
        if self.predicate.is_one_word or self.is_chinese or " " in self.lemma:
            return []
        indices = (index for index in self.predicate.word_indices if index > self.index)
        words = [self.text_of(index, index + 1).lower() for index in indices]
        return [] if "-" in words else list(filter(None, words))

    @property
    def pos(self) -> str | None:
        return self.predicate.pos or annotated_class(self.sentence, self.predicate)

    @property
    def is_chinese(self) -> bool:
        return not self.lemma.isascii() and bool(han_characters(self.lemma))

    @property
    def is_copula(self) -> bool:
        return self.lemma in (english.COPULA, chinese.COPULA)

    def spans(self, *roles: str) -> list[Argument]:
        """The arguments with exactly these roles, in sentence order."""
        if self._by_role.keys().isdisjoint(roles):
            return []
        found = [span for role in roles for span in self._by_role.get(role, ())]
        return sorted(found, key=lambda span: span.start) if len(roles) > 1 else found

    @property
    def references(self) -> list[Argument]:
        """Words such as "who", which stand for another argument."""
        return self.spans(*(role for role in self._by_role if role.startswith("R-")))

    def text_of(self, start: int, end: int) -> str:
        return self.wording.of_words(start, end)

    def joined_text(self, spans: Sequence[Argument]) -> str:
        if len(spans) == 1:
            return self.text_of(spans[0].start, spans[0].end)
        return join_words([self.text_of(span.start, span.end) for span in spans])

    def word_at(self, index: int) -> str:
        """In lower case, and with plain apostrophes. Empty outside the sentence."""
        words = self.sentence.words
        return words[index].lower().replace("’", "'") if 0 <= index < len(words) else ""

    def is_own_word(self, span: Argument) -> bool:
        """Whether an argument is only the predicate itself, as a frame's element can be."""
        return any(start <= span.start and span.end <= end for start, end in self.predicate.pieces)

    def head_of(self, span: Argument) -> int | None:
        head = main_head(span, self.sentence)
        return span.start if head is None and span.end == span.start + 1 else head
