"""`nlp.add_pipe("srl")`. spaCy finds this module through an entry point."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from srl_plugin.annotation import bio
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.labelling import reporting
from srl_plugin.language.segmenting import split_sentences

# Plain lists on each predicate's token, with characters counted from that token, so that they
# survive `DocBin`, `n_process`, and slicing or joining Docs.
_STORED = "srl_stored"


class SpanRole(NamedTuple):
    # Its `label_` is the role.
    span: Span
    score: float | None
    meaning: str | None


class SpanPredicate(NamedTuple):
    # The predicate's first piece, and any later ones such as "up" in "gave it up".
    span: Span
    later_pieces: tuple[Span, ...]
    sense: str | None
    score: float | None
    arguments: tuple[SpanRole, ...]


def _predicates(doc: Doc) -> list[SpanPredicate]:
    predicates, length = [], len(doc.text)
    for token in doc:
        if stored := token._.get(_STORED):
            sense, score, spans = stored
            roles = [
                SpanRole(span, *rest)
                for label, start, end, *rest in spans
                # A slice of a Doc lacks the spans that lay outside it.
                if 0 <= token.idx + start < token.idx + end <= length
                # A later component may have merged tokens.
                and (
                    span := doc.char_span(
                        token.idx + start, token.idx + end, label, alignment_mode="expand"
                    )
                )
            ]
            own = [each.span for each in roles if each.span.label_ in ("V", "C-V")]
            first = own[0] if own else doc[token.i : token.i + 1]
            arguments = tuple(each for each in roles if each.span.label_ not in ("V", "C-V"))
            predicates.append(SpanPredicate(first, tuple(own[1:]), sense, score, arguments))
    return predicates


Token.set_extension(_STORED, default=None, force=True)
Doc.set_extension("srl", getter=_predicates, force=True)


class SrlComponent:
    """Labels a Doc's own tokens, and leaves the answer in `doc._.srl` and `doc.spans["srl"]`."""

    def __init__(self, model: str | None, auxiliaries: bool, verbs_only: bool) -> None:
        from srl_plugin.loading import load

        self._labeller = load(model, auxiliaries=auxiliaries, verbs_only=verbs_only)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            for doc in batch:
                _clear(doc)
            self._label([tokens for doc in batch for tokens in _sentences(doc)])
            for doc in batch:
                doc.spans["srl"] = list(_all_spans(doc))
                yield doc

    def _label(self, sentences: list[list[Token]]) -> None:
        queries = []
        for tokens in sentences:
            sentence = Sentence(tuple(token.text for token in tokens), place=f"token {tokens[0].i}")
            queries.append(self._labeller.read_sentence(sentence, find_predicates=True))
        for tokens, result in zip(sentences, self._labeller.label(queries), strict=True):
            [labelled] = reporting.report(result, reporting.raise_or_warn).sentences
            _store(labelled, tokens)


def _clear(doc: Doc) -> None:
    for token in doc:
        if token._.get(_STORED):
            token._.set(_STORED, None)


def _all_spans(doc: Doc) -> Iterator[Span]:
    for predicate in _predicates(doc):
        yield predicate.span
        yield from predicate.later_pieces
        yield from (argument.span for argument in predicate.arguments)


def _sentences(doc: Doc) -> Iterator[list[Token]]:
    """The Doc's own sentences if it has them, without its white-space tokens."""
    if doc.has_annotation("SENT_START"):
        yield from filter(None, ([t for t in each if not t.is_space] for each in doc.sents))
    else:
        by_range = {(t.idx, t.idx + len(t)): t for t in doc if not t.is_space}
        for ranges in split_sentences(doc.text, list(by_range)):
            yield [by_range[each] for each in ranges]


def _store(sentence: Sentence, tokens: list[Token]) -> None:
    for predicate in sentence.predicates:
        own_token = tokens[predicate.index]
        spans = []
        for span in (*bio.verb_spans(predicate), *predicate.arguments):
            first, last = tokens[span.start], tokens[span.end - 1]
            start, end = first.idx - own_token.idx, last.idx + len(last) - own_token.idx
            spans.append([span.role, start, end, span.score, span.meaning])
        own_token._.set(_STORED, [predicate.sense, predicate.score, spans])


@Language.factory("srl", default_config={"model": None, "auxiliaries": False, "verbs_only": False})
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    auxiliaries: bool,
    verbs_only: bool,
) -> SrlComponent:
    return SrlComponent(model, auxiliaries, verbs_only)
