"""`nlp.add_pipe("srl")`. spaCy finds this module through an entry point."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from srl_plugin.annotation import Sentence
from srl_plugin.errors import SrlError
from srl_plugin.labeling.requests import Request
from srl_plugin.labeling.segmenting import split_sentences

# Plain lists in `Doc.user_data`, so that they survive `DocBin` and `n_process`.
_STORED = "srl_plugin.predicates"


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
    def span(label: str, start: int, end: int) -> Span:
        # Characters, unlike token numbers, still hold after a later component merges tokens.
        return doc.char_span(start, end, label, alignment_mode="expand")

    return [
        SpanPredicate(
            span("V", *first),
            tuple(span("C-V", *piece) for piece in later),
            sense,
            score,
            tuple(SpanRole(span(*each[:3]), *each[3:]) for each in arguments),
        )
        for (first, *later), sense, score, arguments in doc.user_data.get(_STORED, ())
    ]


Doc.set_extension("srl", getter=_predicates, force=True)


class SrlComponent:
    def __init__(self, model: str | None, auxiliaries: bool) -> None:
        from srl_plugin.loading import load

        self._labeller = load(model, auxiliaries=auxiliaries)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            found = [(doc, tokens) for doc in batch for tokens in _sentences(doc)]
            requests = [Request(Sentence(tuple(t.text for t in each)), True) for _, each in found]
            for doc in batch:
                doc.user_data[_STORED] = []
            for (doc, tokens), result in zip(
                found, self._labeller.labeler.label(requests), strict=True
            ):
                if isinstance(result, SrlError):
                    raise SrlError(f"at token {tokens[0].i} of a Doc: {result}")
                doc.user_data[_STORED] += _stored(result, tokens)
            for doc in batch:
                doc.spans["srl"] = [
                    span
                    for each in _predicates(doc)
                    for span in (each.span, *each.later_pieces, *(r.span for r in each.arguments))
                ]
                yield doc


def _sentences(doc: Doc) -> Iterator[list[Any]]:
    """The Doc's own sentences if it has them, without its white-space tokens."""
    if doc.has_annotation("SENT_START"):
        yield from filter(None, ([t for t in each if not t.is_space] for each in doc.sents))
    else:
        by_range = {(t.idx, t.idx + len(t)): t for t in doc if not t.is_space}
        for ranges in split_sentences(doc.text, list(by_range)):
            yield [by_range[each] for each in ranges]


def _stored(sentence: Sentence, tokens: list[Any]) -> list[Any]:
    def characters(start: int, end: int) -> list[int]:
        return [tokens[start].idx, tokens[end - 1].idx + len(tokens[end - 1])]

    return [
        [
            [characters(*piece) for piece in each.pieces],
            each.sense,
            each.score,
            [[a.role, *characters(a.start, a.end), a.score, a.meaning] for a in each.arguments],
        ]
        for each in sentence.predicates
    ]


@Language.factory("srl", default_config={"model": None, "auxiliaries": False})
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    auxiliaries: bool,
) -> SrlComponent:
    return SrlComponent(model, auxiliaries)
