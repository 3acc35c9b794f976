"""A Doc -> the sentences to label."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, pairwise

import numpy as np
from spacy.tokens import Doc, Token

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.annotation.text import characters_of, han_characters
from srl_plugin.documents import cleaning, passages
from srl_plugin.documents.passages import Passage
from srl_plugin.documents.segmenting import without_footnote
from srl_plugin.events.paragraphs import Position
from srl_plugin.labelling import queries
from srl_plugin.labelling.queries import Query
from srl_plugin.labelling.readings import Prepared
from srl_plugin.labelling.routing import Router
from srl_plugin.language import parsing
from srl_plugin.language.table import CHINESE
from srl_plugin.language.tokenizing import has_glue
from srl_plugin.results import Failure

# One Doc can come twice in a row, and no quotation may run on from it to itself.
_DOCUMENT_NUMBERS = count()


def queries_of(doc: Doc, router: Router) -> Iterator[Query]:
    """A query for each of the Doc's sentences. A Doc that has none is given ours."""
    has_sentences = doc.has_annotation("SENT_START")
    if has_sentences:
        found = list(_passages_of_sents(doc, router))
        openings = [span.start_char for span in doc.sents]
    else:
        found = list(passages.of_text(doc.text, router.default.language, router.names))
        openings = [passage.start for passage in found[1:]]
    chinese = (part for part in found if router.route_of(part.cleaned.text).language is CHINESE)
    if (doc.lang_ != CHINESE.code and _split_clauses(doc, chinese)) or not has_sentences:
        _set_sentences(doc, openings)
    document = next(_DOCUMENT_NUMBERS)
    for passage in found:
        query = _query(
            _prepared(doc, passage, router), _token_at(doc, passage.start).i, passage.start
        )
        yield replace(query, position=Position.of(passage, document))


def _token_at(doc: Doc, character: int) -> Token:
    return doc.char_span(character, character + 1, alignment_mode="expand")[0]


def _set_sentences(doc: Doc, openings: Iterable[int]) -> None:
    """Start a sentence at each of these characters. A parsed Doc has the sentences of its tree."""
    if not doc.has_annotation("DEP"):
        starts = {0, *(_token_at(doc, character).i for character in openings)}
        # Setting `is_sent_start` would search the whole Doc for each token.
        flags = np.array([1 if index in starts else -1 for index in range(len(doc))], np.int64)
        doc.from_array(["SENT_START"], flags.astype(np.uint64))


def _split_clauses(doc: Doc, chinese: Iterable[Passage]) -> bool:
    """Split into characters the Chinese clauses that another tokeniser left as one token."""
    spans = (doc.char_span(part.start, part.end, alignment_mode="expand") for part in chinese)
    tokens = {token.i: token for span in spans for token in span if han_characters(token.text)}
    clauses = [token for token in tokens.values() if len(token) > 1 and " " not in token.text]
    if not clauses:
        return False
    with doc.retokenize() as retokenizer:
        for token in clauses:
            parts = characters_of(token.text)
            heads = [(token, 0) if token.head == token else token.head] * len(parts)
            retokenizer.split(token, parts, heads, attrs={"DEP": [token.dep_] * len(parts)})
    return True


def queries_with_trees(doc: Doc, router: Router) -> Iterator[Query]:
    """A parsed Doc's sentences with their trees, for a model that reads those."""
    for span in doc.sents:
        if tokens := [token for token in span if not token.is_space]:
            positions = {token.i: position for position, token in enumerate(tokens)}
            sentence = Sentence(
                tuple(token.text for token in tokens),
                text=doc[tokens[0].i : tokens[-1].i + 1].text,
                pos=tuple(map(parsing.tag_of, tokens)),
                heads=tuple(_parent(token, positions) for token in tokens),
                deps=tuple(token.dep_ for token in tokens),
                parser=router.default.backend.parser,
                origin=tokens[0].idx,
            )
            yield _query(queries.prepare_words(sentence, router), span.start, tokens[0].idx)


def _parent(token: Token, positions: Mapping[int, int]) -> int:
    """The nearest ancestor that is a word, since a parser may hang one from white space."""
    return next((positions[above.i] for above in token.ancestors if above.i in positions), -1)


def _query(part: Prepared | Failure, token: int, character: int) -> Query:
    return Query([part], f"token {token}", {"char_start": character})


def _passages_of_sents(doc: Doc, router: Router) -> Iterator[Passage]:
    whole, end, line = doc.text, 0, 1
    for sentence in doc.sents:
        text = sentence.text.strip()
        if text:
            start = sentence.start_char + sentence.text.index(text)
            cleaned = cleaning.clean(text, router.default.language.is_one_word, start)
            gap, end = whole[end:start], start + len(text)
            line += gap.count("\n")
            yield Passage(start, end, line, text, cleaned, gap)
            line += text.count("\n")


def _hide_words(tokens: Sequence[str], language: str) -> bool:
    """Whether tokens hide words, as when a Chinese tokeniser cuts a Latin one into letters."""
    if language == CHINESE.code:
        pairs = (left[-1] + right[0] for left, right in pairwise(tokens))
        if any(pair.isascii() and pair.isalnum() for pair in pairs):
            return True
    return any(map(has_glue, tokens))


def _prepared(doc: Doc, passage: Passage, router: Router) -> Prepared | Failure:
    """The model reads the Doc's own tokens, unless those would hide words from it."""
    span = doc.char_span(passage.start, passage.end) or ()
    words = tuple(token.text for token in span if not token.is_space)
    is_clean = without_footnote(passage.cleaned.text) == passage.text
    if not (words and passage.text and is_clean) or _hide_words(words, doc.lang_):
        return queries.prepare_passage(passage, router)
    sentence = Sentence(words, text=passage.text, origin=passage.start)
    return queries.prepare_words(sentence, router)
