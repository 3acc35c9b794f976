"""`doc._.srl`, and the plain data behind it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import starmap
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from srl_plugin.annotation import bio
from srl_plugin.annotation.roles import VERB, VERB_CONTINUATION
from srl_plugin.annotation.sentence import Sentence

# Plain lists under each predicate's first character, with characters counted from there, so that
# they survive `DocBin`, `n_process`, merging tokens, and slicing or joining Docs.
_STORED = "srl_stored"
# Under the first character of a sentence that could not be labelled.
_ERROR = "srl_error"
_OWN = (VERB, VERB_CONTINUATION)


class _StoredSpan(NamedTuple):
    role: str
    start: int
    end: int
    score: float | None
    meaning: str | None
    # Docs that 0.1.0 saved lack the fields that have defaults.
    head: int | None = None


class _StoredPredicate(NamedTuple):
    sense: str | None
    score: float | None
    spans: list[list[object]]
    lemma: str | None = None
    pos: str | None = None


def _extent(span: Span, text: str) -> dict[str, Any]:
    """`text` is the Doc's. spaCy would put the span's together token by token."""
    start, end = span.start_char, span.end_char
    return {"text": text[start:end], "char_start": start, "char_end": end}


class SpanRole(dict[str, Any]):
    """An argument. Its attributes hold a `Span`, and as a dict it is JSON, for `Doc.to_json`."""

    def __init__(
        self, span: Span, score: float | None, meaning: str | None, head: Token | None, text: str
    ) -> None:
        super().__init__(role=span.label_, **_extent(span, text), score=score, meaning=meaning)
        self["head_char_start"] = None if head is None else head.idx
        # The span's `label_` is the role.
        self.span, self.score, self.meaning, self.head = span, score, meaning, head


class SpanPredicate(dict[str, Any]):
    """A predicate, which is JSON in the same way."""

    def __init__(
        self,
        head: Token,
        pieces: Sequence[Span],
        arguments: Sequence[SpanRole],
        stored: _StoredPredicate,
        text: str,
    ) -> None:
        # The first piece, and any later ones such as "up" in "gave it up".
        self.span, self.later_pieces = pieces[0], tuple(pieces[1:])
        # The predicate's own word: "gave" in "gave up".
        self.head, self.arguments = head, tuple(arguments)
        self.lemma, self.pos = stored.lemma, stored.pos
        self.sense, self.score = stored.sense, stored.score
        super().__init__(
            **_extent(self.span, text),
            later_pieces=[_extent(piece, text) for piece in self.later_pieces],
            lemma=self.lemma,
            pos=self.pos,
            sense=self.sense,
            score=self.score,
            arguments=list(arguments),
        )


def _key(character: int, name: str = _STORED) -> tuple[str, str, int, None]:
    """Where spaCy keeps an extension of the token that starts at a character."""
    return "._.", name, character, None


def _stored_characters(doc: Doc, name: str = _STORED) -> list[int]:
    """After a merge, no token may start at one of these any more."""
    keys = (key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", name))
    return sorted(key[2] for key in keys)


def clear(doc: Doc) -> None:
    for name in (_STORED, _ERROR):
        for character in _stored_characters(doc, name):
            del doc.user_data[_key(character, name)]


def store_error(message: str, doc: Doc, character: int) -> None:
    doc.user_data[_key(character, _ERROR)] = message


def _errors(doc: Doc) -> list[str]:
    characters = _stored_characters(doc, _ERROR)
    return [doc.user_data[_key(at, _ERROR)] for at in characters if 0 <= at < len(doc.text)]


def store(sentence: Sentence, doc: Doc) -> None:
    """The sentence's `char_start` is in the Doc's text."""
    for predicate in sentence.predicates:
        own = sentence.offsets[predicate.index][0]
        spans = []
        for span in (*bio.verb_spans(predicate), *predicate.arguments):
            start, end = sentence.characters(span.start, span.end)
            head = sentence.offsets[span.heads[0]][0] - own if span.heads else None
            spans.append([span.role, start - own, end - own, span.score, span.meaning, head])
        stored = [predicate.sense, predicate.score, spans, predicate.lemma, predicate.pos]
        doc.user_data[_key(sentence.char_start + own)] = stored


def _restore(doc: Doc, predicates: Iterable[Mapping[str, Any]]) -> None:
    """For `Doc.from_json`."""
    clear(doc)
    for predicate in predicates:
        origin = predicate["char_start"]
        roles = [
            {**predicate, "role": VERB, "score": None},
            *({**piece, "role": VERB_CONTINUATION} for piece in predicate["later_pieces"]),
            *predicate["arguments"],
        ]
        spans = []
        for role in roles:
            start, end, head = role["char_start"], role["char_end"], role.get("head_char_start")
            notes = [
                role.get("score"),
                role.get("meaning"),
                None if head is None else head - origin,
            ]
            spans.append([role["role"], start - origin, end - origin, *notes])
        stored = [predicate["sense"], predicate["score"], spans]
        doc.user_data[_key(origin)] = [*stored, predicate.get("lemma"), predicate.get("pos")]


def _predicates(doc: Doc) -> list[SpanPredicate]:
    predicates, text = [], doc.text

    def span_at(start: int, end: int, label: str) -> Span | None:
        # A slice of a Doc lacks the spans that lay outside it.
        is_inside = 0 <= start < end <= len(text)
        return doc.char_span(start, end, label, alignment_mode="expand") if is_inside else None

    for origin in _stored_characters(doc):
        stored, own_token = doc.user_data[_key(origin)], span_at(origin, origin + 1, VERB)
        if not stored or not own_token:
            continue
        stored = _StoredPredicate(*stored)
        roles = []
        for role in starmap(_StoredSpan, stored.spans):
            if span := span_at(origin + role.start, origin + role.end, role.role):
                head = None if role.head is None else _token_at(span, origin + role.head)
                roles.append(SpanRole(span, role.score, role.meaning, head, text))
        pieces = [role.span for role in roles if role.span.label_ in _OWN] or [own_token]
        arguments = [role for role in roles if role.span.label_ not in _OWN]
        predicates.append(SpanPredicate(own_token[0], pieces, arguments, stored, text))
    return predicates


def _token_at(span: Span, character: int) -> Token:
    return next((token for token in reversed(span) if token.idx <= character), span[0])


def all_spans(doc: Doc) -> Iterator[Span]:
    for predicate in _predicates(doc):
        yield predicate.span
        yield from predicate.later_pieces
        yield from (argument.span for argument in predicate.arguments)


Token.set_extension(_STORED, default=None, force=True)
Doc.set_extension("srl", getter=_predicates, setter=_restore, force=True)
Doc.set_extension("srl_errors", getter=_errors, force=True)
