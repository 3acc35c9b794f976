"""A model reads a plain name in place of each of the user's, which may look like a clause.

"Just Eat raised its fees" is read as "Jordan raised its fees", and the labels are mapped back.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from srl_plugin.annotation import regrouping
from srl_plugin.annotation.alignment import Alignment
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence, Span, runs
from srl_plugin.backends.requests import Answer, Request
from srl_plugin.language.table import CHINESE

# Each can be a person, a place or a firm, so it is the sentence that decides its role.
_CHINESE_STAND_IN, _LATIN_STAND_IN = "林肯", "Jordan"


class Substitution(NamedTuple):
    """A request with stand-ins for its names, and the way back from the answer to that."""

    request: Request
    original: Sentence
    # Among the original's words.
    names: Sequence[Span]
    # From the request's words to the original's. None if they are the same.
    alignment: Alignment | None = None

    @classmethod
    def of(cls, request: Request, names: Sequence[Span], language: str) -> "Substitution":
        """A given predicate is read as it is. So are words that came with syntax."""
        sentence = request.sentence
        if names:
            given = {index for verb in sentence.predicates for index in verb.word_indices}
            names = [name for name in names if given.isdisjoint(range(*name))]
        if not names or regrouping.has_syntax(sentence):
            return cls(request, sentence, names)
        inner = _inner_edges(names)
        edges = [edge for edge in range(len(sentence.words) + 1) if edge not in inner]
        alignment = Alignment.of_edges(edges)
        stand_in = _CHINESE_STAND_IN if language == CHINESE.code else _LATIN_STAND_IN
        starts = {start for start, _ in names}
        words = (stand_in if at in starts else sentence.words[at] for at in edges[:-1])
        predicates = map(alignment.from_source, sentence.predicates)
        read = Sentence(tuple(words), tuple(predicates), complete=sentence.complete)
        return cls(request._replace(sentence=read), sentence, names, alignment)

    def restored(self, answer: Answer) -> Answer:
        """The answer in the original's words, with no predicate and no edge inside a name."""
        if not self.names:
            return answer
        sentence, found_words = answer
        in_names = {index for name in self.names for index in range(*name)}
        if self.alignment:
            sentence = self._in_original_words(sentence, self.alignment, in_names)
        if found_words:
            starts = self.alignment.starts if self.alignment else range(len(sentence.words))
            edges = {len(sentence.words), *(starts[start] for start in found_words.starts)}
            edges.update(edge for name in self.names for edge in name)
            found_words = Alignment.of_edges(sorted(edges))
        inner = _inner_edges(self.names)
        predicates = (
            _with_whole_names(_outside(predicate, in_names, sentence), inner, sentence)
            for predicate in sentence.predicates
            if not in_names.issuperset(predicate.word_indices)
        )
        left_out = tuple(index for index in sentence.left_out if index not in in_names)
        return Answer(
            replace(sentence, predicates=tuple(predicates), left_out=left_out), found_words
        )

    def _in_original_words(
        self, read: Sentence, alignment: Alignment, in_names: set[int]
    ) -> Sentence:
        """A parser's columns come too, and a name's words are their own lemmas."""
        words = self.original.words
        edges = [*alignment.starts, len(words)]
        split = regrouping.split(read, [words[start:end] for start, end in pairwise(edges)])
        read_at = regrouping.group_numbers(edges)
        fields: dict[str, Any] = {
            name: getattr(split, name) for name in ("predicates", "left_out", "heads", "deps")
        }
        for name in ("lemmas", "pos", "upos"):
            if column := getattr(read, name):
                fields[name] = tuple(
                    words[index] if name == "lemmas" and index in in_names else column[at]
                    for index, at in enumerate(read_at)
                )
        return replace(self.original, parser=read.parser, **fields)


def _inner_edges(names: Sequence[Span]) -> dict[int, int]:
    """For each edge between two words of a name, where that name starts."""
    return {edge: start for start, end in names for edge in range(start + 1, end)}


def _outside(predicate: Predicate, in_names: set[int], sentence: Sentence) -> Predicate:
    """Without any name that a model took for a part of the predicate."""
    indices = [index for index in predicate.word_indices if index not in in_names]
    if indices == predicate.word_indices:
        return predicate
    pieces = runs(indices)
    lemma = predicate.lemma
    # The lemma of a word that is made of characters is all of them.
    if predicate.index in in_names or not (lemma or "").isascii():
        lemma = sentence.text[slice(*sentence.characters(*pieces[0]))].lower()
    index = indices[0] if predicate.index in in_names else predicate.index
    return predicate.changed(index=index, pieces=pieces, lemma=lemma)


def _with_whole_names(predicate: Predicate, inner: dict[int, int], sentence: Sentence) -> Predicate:
    """A name goes whole to the span that has its last word, so no two spans come to overlap."""

    def whole(spans: Sequence[Span]) -> tuple[Span, ...]:
        moved = ((inner.get(start, start), inner.get(end, end)) for start, end in spans)
        return tuple((start, end) for start, end in moved if start < end)

    arguments: list[Argument] = []
    for argument in predicate.arguments:
        for start, end in whole([(argument.start, argument.end)]):
            heads = tuple(dict.fromkeys(min(head, end - 1) for head in argument.heads))
            entities = argument.entities and whole(argument.entities)
            arguments.append(
                replace(argument, start=start, end=end, heads=heads, entities=entities)
            )
    predicate = predicate.changed(arguments=tuple(arguments))
    if predicate.source_words is None:
        return predicate
    span = next(iter(whole([predicate.source_words])), None)
    source = span and sentence.text[slice(*sentence.characters(*span))]
    return predicate.changed(source_words=span, source=source)
