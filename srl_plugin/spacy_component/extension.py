"""`doc._.srl`, and the plain data behind it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from srl_plugin import output_fields
from srl_plugin.annotation.fields import Kind, outputs_of
from srl_plugin.annotation.roles import VERB, VERB_CONTINUATION
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence
from srl_plugin.storage.records import Record

# A predicate's JSON under its word's first character, with characters counted from there, so that
# it survives `DocBin`, `n_process`, merging tokens, and slicing or joining Docs.
_STORED = "srl_stored"
# Under the first character of a sentence that could not be labelled.
_ERROR = "srl_error"
# These keys are in the JSON even where they are null.
_ALWAYS = frozenset({"lemma", "pos", "sense", "score", "meaning"})


class _Place(NamedTuple):
    """Where a stored predicate is."""

    doc: Doc
    # The Doc's. spaCy would put a span's together token by token.
    text: str
    origin: int

    def span(self, stored: Record, label: str = "") -> Span | None:
        """None for a span that lay outside this slice of a Doc."""
        start, end = self.origin + stored["char_start"], self.origin + stored["char_end"]
        is_inside = 0 <= start < end <= len(self.text)
        return self.doc.char_span(start, end, label, alignment_mode="expand") if is_inside else None

    def spans(self, stored: Sequence[Record], label: str = "") -> tuple[Span, ...]:
        """Those that merged tokens have made the same come once."""
        found = tuple(filter(None, [self.span(extent, label) for extent in stored]))
        if len(found) < 2:
            return found
        return tuple({(span.start, span.end): span for span in found}.values())

    def extent(self, span: Span) -> Record:
        start, end = span.start_char, span.end_char
        return {"text": self.text[start:end], "char_start": start, "char_end": end}


@cache
def _defaults_of(cls: type) -> Record:
    return {output.name: output.default for output in outputs_of(cls)}


@cache
def _span_fields_of(cls: type) -> list[str]:
    return [output.name for output in outputs_of(cls) if output.kind is Kind.SPANS]


class _View(dict[str, Any]):
    """Its attributes hold spaCy's objects, and as a dict it is JSON, for `Doc.to_json`."""

    def _add_outputs(self, cls: type, stored: Record, place: _Place) -> None:
        defaults = _defaults_of(cls)
        shown = {name: stored.get(name) for name in defaults if name in stored or name in _ALWAYS}
        self.update(shown)
        vars(self).update(defaults | shown)
        for name in _span_fields_of(cls):
            if stored.get(name) is not None:
                spans = place.spans(stored[name])
                setattr(self, name, spans)
                self[name] = list(map(place.extent, spans))


class SpanRole(_View):
    """An argument. The `label_` of its `span` is the role."""

    def __init__(self, span: Span, stored: Record, place: _Place) -> None:
        super().__init__(role=span.label_, **place.extent(span))
        self._add_outputs(Argument, stored, place)
        head = stored.get("head_char_start")
        self.span, self.head = span, None if head is None else _token_at(span, place.origin + head)
        self["head_char_start"] = None if self.head is None else self.head.idx


class SpanPredicate(_View):
    """A predicate. Its `head` is its own word: "gave" in "gave up"."""

    def __init__(self, word: Span, stored: Record, place: _Place) -> None:
        # The first piece, and any later ones such as "up" in "gave it up".
        self.span, self.head = place.span(stored, VERB) or word, word[0]
        self.later_pieces = place.spans(stored["later_pieces"], VERB_CONTINUATION)
        spans = ((place.span(role, role["role"]), role) for role in stored["arguments"])
        self.arguments = tuple(SpanRole(span, role, place) for span, role in spans if span)
        super().__init__(place.extent(self.span))
        self["later_pieces"] = list(map(place.extent, self.later_pieces))
        self._add_outputs(Predicate, stored, place)
        self["arguments"] = list(self.arguments)


def _key(character: int, name: str = _STORED) -> tuple[str, str, int, None]:
    """Where spaCy keeps an extension of the token that starts at a character."""
    return "._.", name, character, None


def _stored_characters(doc: Doc, name: str = _STORED) -> list[int]:
    """The characters that have an entry. After a merge, no token may start at one any more."""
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
    """Keep a sentence's predicates in the Doc whose text its `char_start` counts in."""
    for predicate in sentence.predicates:
        origin = sentence.offsets[predicate.index][0]
        doc.user_data[_key(sentence.char_start + origin)] = _stored(predicate, sentence, origin)


def _stored(predicate: Predicate, sentence: Sentence, origin: int) -> Record:
    def extent(start: int, end: int) -> Record:
        first, last = sentence.characters(start, end)
        return {"char_start": first - origin, "char_end": last - origin}

    def with_outputs(item: Predicate | Argument, record: Record) -> Record:
        output_fields.to_json(item, record)
        cls: type = type(item)
        for name in _span_fields_of(cls):
            if name in record:
                record[name] = [extent(*span) for span in record[name]]
        return record

    arguments = []
    for argument in predicate.arguments:
        record = {"role": argument.role, **extent(argument.start, argument.end)}
        if argument.heads:
            record["head_char_start"] = sentence.offsets[argument.heads[0]][0] - origin
        arguments.append(with_outputs(argument, record))
    first, *later = (extent(*piece) for piece in predicate.pieces)
    return with_outputs(predicate, {**first, "later_pieces": later, "arguments": arguments})


def _from_lists(stored: Sequence[Any]) -> Record:
    """Read a predicate as releases up to 0.2.0 stored it. 0.1.0's lists are shorter."""
    record = dict(zip(("sense", "score", "spans", "lemma", "pos"), stored, strict=False))
    keys = ("role", "char_start", "char_end", "score", "meaning", "head_char_start")
    first, *spans = (dict(zip(keys, span, strict=False)) for span in record.pop("spans"))
    later = [span for span in spans if span["role"] == VERB_CONTINUATION]
    return {**first, **record, "later_pieces": later, "arguments": spans[len(later) :]}


def _restore(doc: Doc, predicates: Iterable[Record]) -> None:
    """Store the predicates that `Doc.from_json` has."""
    clear(doc)
    for predicate in predicates:
        origin = predicate["char_start"]
        doc.user_data[_key(origin)] = _counted_from(origin, predicate)


def _counted_from(origin: int, value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _counted_from(origin, item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_counted_from(origin, item) for item in value]
    return value - origin if "char_" in key and value is not None else value


def _stored_predicates(doc: Doc) -> Iterator[tuple[Span, Record, _Place]]:
    """Each predicate whose word is in the Doc, with that word."""
    origins = _stored_characters(doc)
    text = doc.text if origins else ""
    for origin in origins:
        stored, place = doc.user_data[_key(origin)], _Place(doc, text, origin)
        if stored and (word := place.span({"char_start": 0, "char_end": 1}, VERB)):
            yield word, stored if isinstance(stored, dict) else _from_lists(stored), place


def _predicates(doc: Doc) -> list[SpanPredicate]:
    return [SpanPredicate(*found) for found in _stored_predicates(doc)]


def _token_at(span: Span, character: int) -> Token:
    return span[max(bisect_right(range(len(span)), character, key=lambda i: span[i].idx) - 1, 0)]


def set_span_group(doc: Doc) -> None:
    """Put the spans of every predicate and argument in `doc.spans["srl"]`."""
    spans: list[Span | None] = []
    for _, stored, place in _stored_predicates(doc):
        spans += [place.span(stored, VERB), *place.spans(stored["later_pieces"], VERB_CONTINUATION)]
        spans += [place.span(role, role["role"]) for role in stored["arguments"]]
    doc.spans["srl"] = list(filter(None, spans))


Token.set_extension(_STORED, default=None, force=True)
Doc.set_extension("srl", getter=_predicates, setter=_restore, force=True)
Doc.set_extension("srl_errors", getter=_errors, force=True)
