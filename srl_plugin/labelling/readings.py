"""What a model reads of a sentence, and how its labels get back to the user's words.

A sentence's words spell all of its text, markup included. The model reads them cleaned, without the
markup, and a list one item at a time.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from srl_plugin.annotation.sentence import WORD_COLUMNS, Argument, Predicate, Sentence, Span, runs
from srl_plugin.annotation.text import split_at
from srl_plugin.backends.requests import Reading, Request
from srl_plugin.documents import cleaning, layout, lists
from srl_plugin.documents.cleaned import Cleaned
from srl_plugin.documents.segmenting import without_footnote
from srl_plugin.language import abbreviations, learned
from srl_plugin.language.tokenizing import Splitter, tokenize

_MARKUP_WORD = re.compile(r"\S+")
_FINAL_LETTER = re.compile(r"(?<=\s[A-Z])\.\Z")


def of_text(
    text: str, origin: int, cleaned: Cleaned, split: Splitter, cuts: Iterable[int] = ()
) -> tuple[tuple[str, ...], tuple[Reading, ...]]:
    """The words of a sentence, and its readings.

    origin: where `text` starts in the text that `cleaned` maps to.
    cuts: places in `text` where a word must end.
    """
    cleaned = cleaning.unwrapped(cleaned)
    clauses = _clauses(cleaned.text)
    spans = _word_spans(cleaned.text, clauses, split)
    cleaned_cuts = [bisect_left(cleaned.starts, origin + cut) for cut in cuts]
    if cleaned_cuts:
        spans = split_at(spans, cleaned_cuts)
    if cleaned.text == text:
        words = tuple(text[start:end] for start, end in spans)
        return words, _readings(words, words, spans, range(len(words)), clauses)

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
    return words, _readings(words, read_words, spans, indices, clauses)


def of_words(sentence: Sentence, keeps_all: bool) -> tuple[Reading, ...]:
    """The readings of words that the user split.

    keeps_all: only clean each word, since a corpus or a tree says how they fit together.
    """
    words = sentence.words
    read_words = [cleaning.clean_word(word) for word in words]
    if keeps_all:
        whole = tuple(read or word for read, word in zip(read_words, words, strict=True))
        return () if whole == words else (Reading(whole, tuple(range(len(words)))),)
    indices = [index for index, word in enumerate(read_words) if word]
    kept_words = tuple(read_words[index] for index in indices)
    kept = sentence if kept_words == words else Sentence(kept_words)
    return _readings(words, kept.words, kept.offsets, indices, _clauses(kept.text))


def _clauses(text: str) -> list[lists.Clause]:
    """These leave out a speaker, a marker and a footnote's mark."""
    start = layout.turn_end(text) or 0
    start = layout.marker_end(text, len(text) - len(text[start:].lstrip())) or start
    body = without_footnote(text.rstrip())
    return lists.clauses(body, start if body[start:].strip() else 0)


def _word_spans(text: str, clauses: Sequence[lists.Clause], split: Splitter) -> list[Span]:
    """No word reaches across the edge of a clause. In "plan B.", the stop is the sentence's."""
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
    """Each of `read_words` has a span in the cleaned text, and an index among `words`."""
    starts = [start for start, _ in spans]
    readings = []
    for clause in clauses:
        own_words: list[str] = []
        own_indices: list[int] = []
        for start, end in clause:
            first, last = bisect_left(starts, start), bisect_left(starts, end)
            part = list(read_words[first:last])
            # "shall: (a) Deliver" is read as "shall deliver".
            if own_words and part and _has_item_capital(part[0], own_words[-1]):
                part[0] = part[0].lower()
            if own_words[-1:] == [":"]:
                own_words[-1] = ","
            own_words += part
            own_indices += indices[first:last]
        readings.append(Reading(tuple(own_words), tuple(own_indices)))
    is_as_typed = len(readings) == 1 and readings[0].words == words
    return () if is_as_typed else tuple(readings)


def _has_item_capital(word: str, stem_end: str) -> bool:
    """Whether a word has a capital only because it begins an item."""
    is_verb_due = learned.tag_of(stem_end) in ("MD", "RB")
    return word.istitle() and word != "I" and (is_verb_due or learned.is_common_word(word))


def with_given(request: Request) -> Request:
    """A predicate that the user gave is read, even where it looked like markup."""
    read = {index for reading in request.readings for index in reading.indices}
    given = {index for verb in request.sentence.predicates for index in verb.word_indices}
    if not request.readings or given <= read:
        return request
    return request._replace(readings=of_words(request.sentence, keeps_all=True))


def requests_of(request: Request) -> list[Request]:
    """What the model is asked: a request for each reading."""
    if not request.readings:
        return [request]
    sentence = request.sentence
    if _is_word_for_word(request):
        read = replace(sentence, words=request.readings[0].words, text="")
        return [Request(read, request.find_predicates)]
    requests = []
    unasked = list(sentence.predicates)
    for words, indices in request.readings:
        positions = {index: position for position, index in enumerate(indices)}
        own = [verb for verb in unasked if verb.index in positions]
        unasked = [verb for verb in unasked if verb.index not in positions]
        predicates = tuple(_predicate_at(verb, positions) for verb in own)
        read = Sentence(words, predicates, complete=sentence.complete)
        requests.append(Request(read, request.find_predicates))
    return requests


def _is_word_for_word(request: Request) -> bool:
    return request.readings[0].indices == tuple(range(len(request.sentence.words))) and (
        len(request.readings) == 1
    )


def _predicate_at(predicate: Predicate, positions: dict[int, int]) -> Predicate:
    own = runs(positions[index] for index in predicate.word_indices if index in positions)
    return replace(predicate, index=positions[predicate.index], pieces=own)


def merged(request: Request, answers: Sequence[Sentence]) -> Sentence:
    """The user's sentence, with the labels of its readings. A stem has those of the first."""
    sentence, readings = request.sentence, request.readings
    if not readings:
        return answers[0]
    if _is_word_for_word(request):
        return replace(answers[0], words=sentence.words, text=sentence.text)
    predicates: list[Predicate] = []
    left_out: list[int] = []
    answered: set[int] = set()
    for number, ((_, indices), answer) in enumerate(zip(readings, answers, strict=True)):
        for predicate in answer.predicates:
            index = indices[predicate.index]
            if index not in answered:
                list_end = _list_end(index, readings, number)
                predicates.append(_restored(predicate, indices, list_end))
        left_out += [indices[at] for at in answer.left_out if indices[at] not in answered]
        answered.update(indices)
    return replace(
        sentence,
        predicates=tuple(predicates),
        left_out=tuple(left_out),
        word_edges=_word_edges(len(sentence.words), readings, answers),
        **_syntax(len(sentence.words), readings, answers),
    )


def _word_edges(
    size: int, readings: Sequence[Reading], answers: Sequence[Sentence]
) -> tuple[int, ...]:
    """Those of a model that reads characters. Only words that touch are joined."""
    if not answers[0].word_edges:
        return ()
    edges = set(range(size + 1))
    for (_, indices), answer in zip(readings, answers, strict=True):
        inner = set(range(len(indices))).difference(answer.word_edges)
        edges -= {indices[at] for at in inner if indices[at] == indices[at - 1] + 1}
    return tuple(sorted(edges))


def _list_end(index: int, readings: Sequence[Reading], number: int) -> int | None:
    """If a word of reading `number` is in a stem, the end of the last item that shares it."""
    last = number
    while last + 1 < len(readings) and index in readings[last + 1].indices:
        last += 1
    if last == number:
        return None
    words, indices = readings[last]
    return indices[-1] + 1 if words[-1][-1].isalnum() else indices[-1]


def _restored(predicate: Predicate, indices: Sequence[int], list_end: int | None) -> Predicate:
    """An argument of a stem's predicate that runs to the first item's end takes in them all."""

    def span_of(start: int, end: int) -> Span:
        return indices[start], indices[end - 1] + 1

    def restored(argument: Argument) -> Argument:
        start, end = span_of(argument.start, argument.end)
        if list_end is not None and argument.end == len(indices):
            end = max(end, list_end)
        heads = tuple(indices[head] for head in argument.heads)
        return replace(argument, start=start, end=end, heads=heads)

    return replace(
        predicate,
        index=indices[predicate.index],
        pieces=tuple(span_of(*piece) for piece in predicate.pieces),
        arguments=tuple(map(restored, predicate.arguments)),
    )


def _syntax(size: int, readings: Sequence[Reading], answers: Sequence[Sentence]) -> dict[str, Any]:
    """The columns that a parser gave the readings. A word that none of them has is a root."""
    columns: dict[str, Any] = {}
    for name in WORD_COLUMNS:
        if getattr(answers[0], name) is None:
            continue
        column: list[object] = [-1 if name == "heads" else "_"] * size
        for (_, indices), answer in reversed(list(zip(readings, answers, strict=True))):
            for index, value in zip(indices, getattr(answer, name), strict=True):
                is_parent = name == "heads" and value >= 0
                column[index] = indices[value] if is_parent else value
        columns[name] = tuple(column)
    return {**columns, "parser": answers[0].parser}
