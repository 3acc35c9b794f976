"""`nlp.add_pipe("srl")`. spaCy finds this module through an entry point."""

import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from srl_plugin.annotation import bio
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.errors import SrlError
from srl_plugin.labelling.labeler import Query
from srl_plugin.labelling.requests import Request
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
    def __init__(self, model: str | None, auxiliaries: bool) -> None:
        from srl_plugin.loading import load

        self._labeller = load(model, auxiliaries=auxiliaries)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            for token in (token for doc in batch for token in doc if token._.get(_STORED)):
                token._.set(_STORED, None)
            found = [tokens for doc in batch for tokens in _sentences(doc)]
            queries = [
                Query(
                    [Request(Sentence(tuple(t.text for t in each)), True)],
                    {},
                    False,
                    f"token {each[0].i}",
                )
                for each in found
            ]
            for tokens, answer in zip(found, self._labeller.labeler.answer(queries), strict=True):
                for kind, message in answer.problems():
                    if kind == "error":
                        raise SrlError(message)
                    warnings.warn(message, stacklevel=2)
                _store(cast(Sentence, answer.results[0]), tokens)
            for doc in batch:
                doc.spans["srl"] = [
                    span
                    for each in _predicates(doc)
                    for span in (each.span, *each.later_pieces, *(r.span for r in each.arguments))
                ]
                yield doc


def _sentences(doc: Doc) -> Iterator[list[Token]]:
    """The Doc's own sentences if it has them, without its white-space tokens."""
    if doc.has_annotation("SENT_START"):
        yield from filter(None, ([t for t in each if not t.is_space] for each in doc.sents))
    else:
        by_range = {(t.idx, t.idx + len(t)): t for t in doc if not t.is_space}
        for ranges in split_sentences(doc.text, list(by_range)):
            yield [by_range[each] for each in ranges]


def _store(sentence: Sentence, tokens: list[Token]) -> None:
    for each in sentence.predicates:
        origin = tokens[each.index].idx
        spans = [
            [
                a.role,
                tokens[a.start].idx - origin,
                last.idx + len(last) - origin,
                a.score,
                a.meaning,
            ]
            for a in (*bio.verb_spans(each), *each.arguments)
            for last in [tokens[a.end - 1]]
        ]
        tokens[each.index]._.set(_STORED, [each.sense, each.score, spans])


@Language.factory("srl", default_config={"model": None, "auxiliaries": False})
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    auxiliaries: bool,
) -> SrlComponent:
    return SrlComponent(model, auxiliaries)
