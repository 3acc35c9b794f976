"""A Doc -> the sentences to label."""

from collections.abc import Iterator, Mapping

from spacy.tokens import Doc, Token

from srl_plugin.annotation import cleaning
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.labelling import passages, queries
from srl_plugin.labelling.passages import Passage
from srl_plugin.labelling.queries import Query, Reader
from srl_plugin.labelling.requests import Request
from srl_plugin.language import parsing
from srl_plugin.language.segmenting import without_footnote
from srl_plugin.language.tokenizing import has_glue
from srl_plugin.results import Failure


def queries_of(doc: Doc, reader: Reader) -> Iterator[Query]:
    """For the Doc's own sentences. One that has none is given ours."""
    has_sentences = doc.has_annotation("SENT_START")
    found = (
        _own_passages(doc, reader) if has_sentences else passages.of_text(doc.text, reader.language)
    )
    starts = {0}
    for number, passage in enumerate(found):
        first = doc.char_span(passage.start, passage.start + 1, alignment_mode="expand").start
        starts.add(first if number else 0)
        yield _query(_request(doc, passage, reader), first, passage.start)
    if not has_sentences:
        for token in doc:
            token.is_sent_start = token.i in starts


def queries_with_trees(doc: Doc, parser: str | None) -> Iterator[Query]:
    """For a parsed Doc and a model that reads trees. `parser` is the name that it knows them by."""
    for span in doc.sents:
        if tokens := [token for token in span if not token.is_space]:
            positions = {token.i: position for position, token in enumerate(tokens)}
            sentence = Sentence(
                tuple(token.text for token in tokens),
                text=doc[tokens[0].i : tokens[-1].i + 1].text,
                pos=tuple(map(parsing.tag_of, tokens)),
                heads=tuple(_parent(token, positions) for token in tokens),
                deps=tuple(token.dep_ for token in tokens),
                parser=parser,
                origin=tokens[0].idx,
            )
            yield _query(queries.words_request(sentence, True), span.start, tokens[0].idx)


def _parent(token: Token, positions: Mapping[int, int]) -> int:
    """A parser may hang a word from white space, which is no word here."""
    return next((positions[above.i] for above in token.ancestors if above.i in positions), -1)


def _query(request: Request | Failure, token: int, character: int) -> Query:
    return Query([request], f"token {token}", {"char_start": character})


def _own_passages(doc: Doc, reader: Reader) -> Iterator[Passage]:
    for sentence in doc.sents:
        text = sentence.text.strip()
        if text:
            start = sentence.start_char + sentence.text.index(text)
            cleaned = cleaning.clean(text, reader.language.is_one_word, start)
            yield Passage(start, start + len(text), line=0, text=text, cleaned=cleaned)


def _request(doc: Doc, passage: Passage, reader: Reader) -> Request | Failure:
    """The model reads the Doc's own tokens, unless those would hide words from it."""
    span = doc.char_span(passage.start, passage.end) or ()
    words = tuple(token.text for token in span if not token.is_space)
    is_clean = without_footnote(passage.cleaned.text) == passage.text
    if not (words and passage.text and is_clean) or any(map(has_glue, words)):
        return queries.passage_request(passage, reader)
    sentence = Sentence(words, text=passage.text, origin=passage.start)
    return queries.words_request(sentence, find_predicates=True)
