"""One predicate with its arguments, looked up by role."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from srl_plugin.annotation.head_spans import main_head
from srl_plugin.annotation.roles import long_spelling
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence
from srl_plugin.annotation.text import han_characters, join_words
from srl_plugin.language.table import ENGLISH

_COPULAS = ("be", "是")


@dataclass(frozen=True, eq=False)
class Clause:
    sentence: Sentence
    predicate: Predicate

    @property
    def index(self) -> int:
        return self.predicate.index

    @cached_property
    def lemma(self) -> str:
        lemmas = self.sentence.lemmas
        if self.predicate.lemma:
            return self.predicate.lemma
        if lemmas and lemmas[self.index] != "_":
            return lemmas[self.index]
        start, end = self.predicate.pieces[0]
        word = self.sentence.words[self.index]
        # In a corpus of characters, a Chinese word is the whole first piece.
        return self.text_of(start, end) if han_characters(word) else ENGLISH.lemmatize(word)

    @property
    def is_chinese(self) -> bool:
        return not self.lemma.isascii() and bool(han_characters(self.lemma))

    @property
    def is_copula(self) -> bool:
        return self.lemma in _COPULAS

    @cached_property
    def _by_role(self) -> dict[str, list[Argument]]:
        by_role: dict[str, list[Argument]] = {}
        for argument in self.predicate.arguments:
            by_role.setdefault(long_spelling(argument.role), []).append(argument)
        return by_role

    def spans(self, *roles: str) -> list[Argument]:
        """The arguments with exactly these roles, in sentence order."""
        found = [span for role in roles for span in self._by_role.get(role, ())]
        return sorted(found, key=lambda span: span.start)

    def pieces(self, role: str) -> list[Argument]:
        """An argument with its continuations. A word such as "who" counts only if it is alone."""
        return self.spans(role, f"C-{role}") or self.spans(f"R-{role}")

    @property
    def references(self) -> list[Argument]:
        """Words such as "who", which stand for another argument."""
        return self.spans(*(role for role in self._by_role if role.startswith("R-")))

    def text_of(self, start: int, end: int) -> str:
        return self.sentence.text[slice(*self.sentence.characters(start, end))]

    def joined_text(self, spans: Iterable[Argument]) -> str:
        return join_words([self.text_of(span.start, span.end) for span in spans])

    def word_at(self, index: int) -> str:
        """In lower case, and with plain apostrophes. Empty outside the sentence."""
        words = self.sentence.words
        return words[index].lower().replace("’", "'") if 0 <= index < len(words) else ""

    def words_of(self, span: Argument) -> list[str]:
        return [self.word_at(index) for index in range(span.start, span.end)]

    def head_of(self, span: Argument) -> int | None:
        head = main_head(span, self.sentence)
        return span.start if head is None and span.end == span.start + 1 else head
