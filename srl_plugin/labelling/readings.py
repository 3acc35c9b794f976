"""What a model reads of a sentence.

A sentence's words spell all of its text, markup included. The model reads them cleaned, without the
markup, and a list one item at a time.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from srl_plugin.annotation.alignment import Alignment
from srl_plugin.annotation.sentence import Sentence, Span, runs
from srl_plugin.annotation.text import split_at
from srl_plugin.backends.requests import Request
from srl_plugin.documents import cleaning, layout, lists
from srl_plugin.documents.cleaned import Cleaned
from srl_plugin.documents.segmenting import without_footnote
from srl_plugin.language import abbreviations, learned
from srl_plugin.language.names import NO_NAMES, Names
from srl_plugin.language.tokenizing import Splitter, tokenize

_MARKUP_WORD = re.compile(r"\S+")
_NO_LETTER = re.compile(r"\W")
_FINAL_LETTER = re.compile(r"(?<=\s[A-Z])\.\Z")


class Reading(NamedTuple):
    """The words that a model reads together. The alignment's source is the user's words."""

    words: tuple[str, ...]
    alignment: Alignment


class Prepared(NamedTuple):
    """A sentence in the user's words, with the choice of a model and what that is to read."""

    sentence: Sentence
    # If false, the sentence's own predicates are labelled.
    find_predicates: bool
    # The code of its route's language.
    language: str
    # Empty if the model reads the sentence as it is.
    readings: tuple[Reading, ...] = ()
    # Whether the words were split here, and not by the user.
    is_raw: bool = False
    # A reason to doubt where it starts or ends.
    warning: str | None = None
    # The words of each of the user's names.
    names: tuple[Span, ...] = ()

    @property
    def is_word_for_word(self) -> bool:
        """Whether it has one reading, which only spells some words otherwise."""
        indices = range(len(self.sentence.words))
        if self.sentence.stems:
            return False
        return len(self.readings) == 1 and self.readings[0].alignment.starts == tuple(indices)

    def with_given_read(self) -> "Prepared":
        """Make sure that a predicate that the user gave is read, even if it looked like markup."""
        read = {index for reading in self.readings for index in reading.alignment.starts}
        given = {index for verb in self.sentence.predicates for index in verb.word_indices}
        if not self.readings or given <= read:
            return self
        return self._replace(readings=of_words(self.sentence, NO_NAMES, keeps_all=True)[0])

    def names_by_request(self) -> list[Sequence[Span]]:
        """The names among the words of each of its `requests`."""
        if not self.readings:
            return [self.names]
        return [
            [alignment.span_over(*name) for name in self.names if alignment.covers(name[0])]
            for _, alignment in self.readings
        ]

    def requests(self) -> list[Request]:
        """What the model is asked: a request for each reading."""
        if not self.readings:
            return [Request(self.sentence, self.find_predicates)]
        if self.is_word_for_word:
            read = replace(self.sentence, words=self.readings[0].words, text="")
            return [Request(read, self.find_predicates)]
        requests = []
        unasked = list(self.sentence.predicates)
        for words, alignment in self.readings:
            asked = [
                alignment.from_source(verb) for verb in unasked if alignment.covers(verb.index)
            ]
            unasked = [verb for verb in unasked if not alignment.covers(verb.index)]
            read = Sentence(words, tuple(asked), complete=self.sentence.complete)
            requests.append(Request(read, self.find_predicates))
        return requests


def of_text(
    text: str, origin: int, cleaned: Cleaned, split: Splitter, names: Names, cuts: Iterable[int]
) -> tuple[tuple[str, ...], tuple[Reading, ...], tuple[Span, ...]]:
    """The words of a sentence, its readings, and its names, each of which is one word.

    origin: where `text` starts in the text that `cleaned` maps to.
    cuts: places in `text` where a word must end.
    """
    cleaned = cleaning.unwrapped(cleaned)
    cleaned_cuts = [bisect_left(cleaned.starts, origin + cut) for cut in cuts]
    found = names.find(
        cleaned.text, lambda start, end: not any(start < cut < end for cut in cleaned_cuts)
    )
    masked = _masked(cleaned.text, found)
    clauses = _clauses(masked)
    spans = _word_spans(masked, clauses, split)
    if found:
        spans = _with_whole(spans, found)
    if cleaned_cuts:
        spans = split_at(spans, cleaned_cuts)
    named = [bisect_left(spans, name) for name in found]
    if cleaned.text == text:
        words = tuple(text[start:end] for start, end in spans)
        read = _readings(words, words, spans, range(len(words)), clauses)
        return words, read, tuple((at, at + 1) for at in named)

    user_words: list[str] = []
    indices, position = [], 0
    for span in spans:
        start, end = (edge - origin for edge in cleaned.source(*span))
        if start < position:
            # One of the user's characters, such as a ligature, was split between two words.
            user_words[-1] += text[position:end]
        else:
            user_words += [*_MARKUP_WORD.findall(text, position, start), text[start:end]]
        indices.append(len(user_words) - 1)
        position = end
    words = (*user_words, *_MARKUP_WORD.findall(text, position))
    read_words = [cleaned.text[start:end] for start, end in spans]
    read = _readings(words, read_words, spans, indices, clauses)
    return words, read, tuple((indices[at], indices[at] + 1) for at in named)


def of_words(
    sentence: Sentence, names: Names, keeps_all: bool
) -> tuple[tuple[Reading, ...], tuple[Span, ...]]:
    """The readings of words that the user split, and the names that lie on their edges.

    keeps_all: only clean each word, since a corpus or a tree says how they fit together.
    """
    words = sentence.words
    read_words = [cleaning.clean_word(word) for word in words]
    if keeps_all:
        whole = tuple(read or word for read, word in zip(read_words, words, strict=True))
        reading = Reading(whole, Alignment.of_indices(range(len(words))))
        named = _names_among(Sentence(whole), names) if names else ()
        return () if whole == words else (reading,), named
    indices = [index for index, word in enumerate(read_words) if word]
    kept_words = tuple(read_words[index] for index in indices)
    kept = sentence if kept_words == words else Sentence(kept_words)
    named = _names_among(kept, names) if names else ()
    clauses = _clauses(_masked(kept.text, [kept.characters(*name) for name in named]))
    read = _readings(words, kept.words, kept.offsets, indices, clauses)
    return read, tuple((indices[start], indices[end - 1] + 1) for start, end in named)


def stretches(readings: Sequence[Reading]) -> list[list[Span]]:
    """For each reading, the spans of the user's words that no other reading's words interrupt."""
    read = sorted({index for reading in readings for index in reading.alignment.starts})
    ranks = {index: rank for rank, index in enumerate(read)}
    ranked = (runs(ranks[index] for index in reading.alignment.starts) for reading in readings)
    return [[(read[start], read[end - 1] + 1) for start, end in spans] for spans in ranked]


def _names_among(sentence: Sentence, names: Names) -> tuple[Span, ...]:
    starts = {start: index for index, (start, _) in enumerate(sentence.offsets)}
    ends = {end: index for index, (_, end) in enumerate(sentence.offsets, 1)}
    found = names.find(sentence.text, lambda start, end: start in starts and end in ends)
    return tuple((starts[start], ends[end]) for start, end in found)


def _masked(text: str, names: Sequence[Span]) -> str:
    """With a letter for each space or mark in a name, so that "Re: Store" begins with no label."""
    parts, position = [], 0
    for start, end in names:
        parts += [text[position:start], _NO_LETTER.sub("x", text[start:end])]
        position = end
    return "".join([*parts, text[position:]])


def _with_whole(words: Sequence[Span], names: Sequence[Span]) -> list[Span]:
    """Each name takes the place of the words, or the parts of words, that it covers."""
    covered = {character for name in names for character in range(*name)}
    outside: list[Span] = []
    for start, end in words:
        outside += runs(set(range(start, end)) - covered)
    return sorted([*outside, *names])


def _clauses(text: str) -> list[lists.Clause]:
    """What is read together: a sentence or each item, less any label or footnote."""
    start = layout.label_end(text)
    body = without_footnote(text.rstrip())
    return lists.clauses(body, start if body[start:].strip() else 0)


def _word_spans(text: str, clauses: Sequence[lists.Clause], split: Splitter) -> list[Span]:
    """The words of a text, cut at each clause's edge. In "plan B.", the stop is a word."""
    edges = {0, len(text), *(edge for clause in clauses for span in clause for edge in span)}
    end = clauses[-1][-1][1]
    if _FINAL_LETTER.search(text, max(end - 1, 0), end):
        edges.add(end - 1)
    ordered = sorted(edges)
    return [
        (left + start, left + end)
        for left, right in zip(ordered, ordered[1:], strict=False)
        for start, end in _with_whole_titles(text[left:right], split)
    ]


def _with_whole_titles(text: str, split: Splitter) -> list[Span]:
    """The words of a text, with "Sgt." as one. A model takes a lone stop for a sentence's end."""
    spans = tokenize(text, split)
    if ". " not in text:
        return spans
    joined = spans[:1]
    for start, end in spans[1:]:
        first, last = joined[-1]
        is_inner_stop = last == start and text.startswith(". ", start) and end == start + 1
        if is_inner_stop and abbreviations.kind_of(text[first:last]) == "title":
            joined[-1] = first, end
        else:
            joined.append((start, end))
    return joined


def _readings(
    words: tuple[str, ...],
    read_words: Sequence[str],
    spans: Sequence[Span],
    indices: Sequence[int],
    clauses: Sequence[lists.Clause],
) -> tuple[Reading, ...]:
    """A reading for each clause. `spans` and `indices` place `read_words` in text and `words`."""
    starts = [start for start, _ in spans]
    readings = []
    for clause in clauses:
        clause_words: list[str] = []
        clause_indices: list[int] = []
        for start, end in clause:
            first, last = bisect_left(starts, start), bisect_left(starts, end)
            part = list(read_words[first:last])
            # "shall: (a) Deliver" is read as "shall deliver".
            if clause_words and part and _has_item_capital(part[0], clause_words[-1]):
                part[0] = part[0].lower()
            if clause_words[-1:] == [":"]:
                clause_words[-1] = ","
            clause_words += part
            clause_indices += indices[first:last]
        readings.append(Reading(tuple(clause_words), Alignment.of_indices(clause_indices)))
    is_as_typed = len(readings) == 1 and readings[0].words == words
    return () if is_as_typed else tuple(readings)


def _has_item_capital(word: str, stem_end: str) -> bool:
    """Whether a word has a capital only because it begins an item."""
    is_verb_due = learned.tag_of(stem_end) in ("MD", "RB")
    return word.istitle() and word != "I" and (is_verb_due or learned.is_common_word(word))
