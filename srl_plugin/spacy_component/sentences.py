"""A Doc -> the sentences to label."""

from collections.abc import Iterator

from spacy.tokens import Doc

from srl_plugin.annotation import cleaning
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.labelling import passages, queries
from srl_plugin.labelling.passages import Passage
from srl_plugin.labelling.queries import Query, Reader
from srl_plugin.labelling.requests import Request
from srl_plugin.language.segmenting import without_footnote
from srl_plugin.language.tokenizing import has_glue
from srl_plugin.results import Failure


def queries_of(doc: Doc, reader: Reader) -> Iterator[Query]:
    """For the Doc's own sentences, if it has them. Each has its `char_start` among its fields."""
    if doc.has_annotation("SENT_START"):
        found = _own_passages(doc, reader)
    else:
        found = passages.of_text(doc.text, reader.language)
    for passage in found:
        first = doc.char_span(passage.start, passage.start + 1, alignment_mode="expand")
        request = _request(doc, passage, reader)
        yield Query([request], f"token {first.start}", {"char_start": passage.start})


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
