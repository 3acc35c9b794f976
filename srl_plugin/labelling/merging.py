"""A model's answers to a sentence's readings -> the user's sentence with those labels."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

from srl_plugin.annotation import regrouping
from srl_plugin.annotation.roles import base_role
from srl_plugin.annotation.sentence import WORD_COLUMNS, Argument, Predicate, Sentence, Span
from srl_plugin.annotation.text import split_at
from srl_plugin.backends.requests import Answer
from srl_plugin.labelling.readings import Prepared, Reading, stretches


def merged(prepared: Prepared, answers: Sequence[Answer]) -> Sentence:
    """Raw text gets the words that a model found in it. A user's own words stay."""
    sentence = answers[0].sentence
    if prepared.is_word_for_word:
        sentence = replace(sentence, words=prepared.sentence.words, text=prepared.sentence.text)
    elif prepared.readings:
        labelled = [answer.sentence for answer in answers]
        sentence = _with_labels(prepared.sentence, prepared.readings, labelled)
    if prepared.is_raw and any(answer.found_words for answer in answers):
        return _in_found_words(sentence, prepared.readings, answers)
    return sentence


def _with_labels(
    sentence: Sentence, readings: Sequence[Reading], answers: Sequence[Sentence]
) -> Sentence:
    """A list's stem has the labels of its first reading."""
    # Each with the number of its reading.
    first_answers: list[tuple[Predicate, int]] = []
    # By the word of a stem's predicate: its arguments in later readings.
    later_arguments: dict[int, list[Argument]] = defaultdict(list)
    left_out: list[int] = []
    answered: set[int] = set()
    all_stretches = stretches(readings)
    # What follows a repeated stem is elsewhere in the user's text.
    stem_lengths = accumulate(end - start for start, end in sentence.stems)
    stem_ends = [bisect_left(sentence.offsets, (length, 0)) for length in stem_lengths]
    for number, ((_, alignment), answer) in enumerate(zip(readings, answers, strict=True)):
        for predicate in map(alignment.to_source, answer.predicates):
            in_pieces = _within(predicate, split_at(all_stretches[number], stem_ends))
            if predicate.index in answered:
                later_arguments[predicate.index] += in_pieces.arguments
            else:
                first_answers.append((in_pieces, number))
        indices = alignment.starts
        left_out += [indices[at] for at in answer.left_out if indices[at] not in answered]
        answered.update(indices)
    predicates = (
        _over_all_items(predicate, later_arguments[predicate.index], readings, number)
        for predicate, number in first_answers
    )
    return replace(
        sentence,
        predicates=tuple(predicates),
        left_out=tuple(left_out),
        **_syntax(len(sentence.words), readings, answers),
    )


def _within(predicate: Predicate, spans: Sequence[Span]) -> Predicate:
    """An argument that runs from a stem into an item is in pieces, around the other items.

    Of a source that does so, the last piece is kept.
    """
    if len(spans) < 2:
        return predicate
    pieces = (piece for argument in predicate.arguments for piece in _pieces(argument, spans))
    source = predicate.source_words
    if source:
        start, end = source
        source = max([start, *(first for first, _ in spans if first < end)]), end
    return predicate.changed(arguments=tuple(pieces), source_words=source)


def _pieces(argument: Argument, spans: Sequence[Span]) -> Iterator[Argument]:
    role = argument.role
    for first, last in spans:
        start, end = max(first, argument.start), min(last, argument.end)
        if start < end:
            heads = tuple(head for head in argument.heads if start <= head < end)
            entities = argument.entities and tuple(
                (max(left, start), right)
                for left, right in argument.entities
                if start < right <= end
            )
            yield replace(argument, role=role, start=start, end=end, heads=heads, entities=entities)
            role = "C-" + role.removeprefix("C-")


def _over_all_items(
    predicate: Predicate, later: Sequence[Argument], readings: Sequence[Reading], number: int
) -> Predicate:
    """An argument of a stem's predicate that runs to its reading's end takes in the later items.

    later: the predicate's arguments in those items' readings.
    """
    last = number
    while last + 1 < len(readings) and readings[last + 1].alignment.covers(predicate.index):
        last += 1
    if last == number:
        return predicate
    words, alignment = readings[last]
    item_end = readings[number].alignment.ends[-1]
    list_end = max(
        item_end, alignment.ends[-1] if words[-1][-1].isalnum() else alignment.starts[-1]
    )
    arguments = tuple(
        _extended(argument, list_end, later) if argument.end == item_end else argument
        for argument in predicate.arguments
    )
    return predicate.changed(arguments=arguments)


def _extended(argument: Argument, end: int, later: Sequence[Argument]) -> Argument:
    """It names what its role names in each of the items that it takes in."""
    if argument.entities is None:
        return replace(argument, end=end)
    further = (
        (first, last)
        for other in later
        if base_role(other.role) == base_role(argument.role)
        for first, last in other.entities or ()
        if argument.end <= first and last <= end
    )
    return replace(argument, end=end, entities=(*argument.entities, *dict.fromkeys(further)))


def _syntax(size: int, readings: Sequence[Reading], answers: Sequence[Sentence]) -> dict[str, Any]:
    """The columns that a parser gave the readings. A word that none of them has is a root."""
    columns: dict[str, Any] = {}
    for name in WORD_COLUMNS:
        if getattr(answers[0], name) is None:
            continue
        column: list[object] = [-1 if name == "heads" else "_"] * size
        for (_, alignment), answer in reversed(list(zip(readings, answers, strict=True))):
            for index, value in zip(alignment.starts, getattr(answer, name), strict=True):
                is_parent = name == "heads" and value >= 0
                column[index] = alignment.starts[value] if is_parent else value
        columns[name] = tuple(column)
    return {**columns, "parser": answers[0].parser}


def _in_found_words(
    sentence: Sentence, readings: Sequence[Reading], answers: Sequence[Answer]
) -> Sentence:
    """Only words that touch are joined."""
    edges = set(range(len(sentence.words)))
    read = [reading.alignment.starts for reading in readings] or [range(len(sentence.words))]
    for indices, (_, found_words) in zip(read, answers, strict=True):
        inner = set(range(len(indices))).difference(found_words.starts) if found_words else ()
        edges -= {indices[at] for at in inner if indices[at] == indices[at - 1] + 1}
    for index, ((_, end), (start, _)) in enumerate(pairwise(sentence.offsets), 1):
        around = sentence.text[end - 1 : start + 1]
        if end < start:
            edges.add(index)
        # As in "MP3".
        elif around.isascii() and around.isalnum():
            edges.discard(index)
    return regrouping.joined(sentence, regrouping.agreeing_edges(sentence, edges))
