"""One line of JSON input -> the sentences to label."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from srl_plugin.annotation.sentence import Predicate, Sentence, runs
from srl_plugin.annotation.text import split_at, words_within
from srl_plugin.errors import SrlError
from srl_plugin.formats import srl_jsonl
from srl_plugin.language.segmenting import split_sentences
from srl_plugin.language.tokenizing import Splitter, tokenize
from srl_plugin.storage import records
from srl_plugin.storage.records import Record

MAX_WORDS = 1000
MAX_CHARACTERS = 100_000

_KEYS_BY_INPUT = {
    "words": ("predicates", "lemmas", "pos", "heads", "deps", "tree"),
    "sentence": ("targets",),
    "text": (),
}


class Request(NamedTuple):
    sentence: Sentence
    # If false, the sentence's own predicates are labelled.
    find_predicates: bool


def check_request(request: Request, can_find_predicates: bool, needs_tree: bool) -> None:
    if request.find_predicates and not can_find_predicates:
        raise SrlError(
            "this model was trained on no sentence with all its predicates annotated, "
            'so it cannot find them: give "predicates" or "targets"'
        )
    if needs_tree and request.sentence.tree is None:
        raise SrlError('the syntax constraint needs a bracketed "tree": give one, or turn it off')


def check_length(num_words: int) -> None:
    if num_words > MAX_WORDS:
        raise SrlError(
            f"the sentence has {num_words:,} words, and the limit is {MAX_WORDS:,}: "
            "split it into sentences"
        )


def input_kind(record: Record) -> str:
    """Which of "words", "sentence" and "text" the record is."""
    kinds = [kind for kind in _KEYS_BY_INPUT if kind in record]
    if not kinds:
        found = records.dump(list(record))
        raise SrlError(f'expected one of the keys "sentence", "words" or "text", and found {found}')
    if kinds == ["sentence", "text"]:
        raise SrlError('give "sentence" or "text", not both')
    for kind, keys in _KEYS_BY_INPUT.items():
        for key in keys:
            if kind != kinds[0] and record.get(key) is not None:
                raise SrlError(f'"{key}" goes with "{kind}", not with "{kinds[0]}"')
    return kinds[0]


def from_words(record: Record) -> Request:
    check_length(len(records.required(record, "words", list)))
    sentence = srl_jsonl.words_from_json(record, records.optional(record, "sentence", str) or "")
    given = records.optional(record, "predicates", list)
    return _request(sentence, None if given is None else list(map(_indices, given)))


def _indices(entry: Any) -> list[int]:
    indices = entry if type(entry) is list and entry else [entry]
    return [records.checked(index, int, "a word index in predicates") for index in indices]


def from_sentence(record: Record, split: Splitter) -> Request:
    text = records.required(record, "sentence", str)
    if len(text) > MAX_CHARACTERS:
        raise SrlError(
            f"the sentence has {len(text):,} characters, and the limits are {MAX_WORDS:,} words "
            f'and {MAX_CHARACTERS:,} characters: give running text as "text"'
        )
    targets = records.ranges(record, "targets")
    for start, end in targets:
        if not 0 <= start < end <= len(text):
            raise SrlError(f"the target [{start}, {end}] is no range of the {len(text)} characters")
    offsets = split_at(tokenize(text, split), (edge for target in targets for edge in target))
    check_length(len(offsets))
    sentence = Sentence(tuple(text[start:end] for start, end in offsets), text=text)
    given = [range(*words_within(offsets, *target)) for target in targets]
    return _request(sentence, None if record.get("targets") is None else given)


def from_text(text: str, split: Splitter, origin: int = 0) -> list[Request]:
    """`origin` is where `text` starts, if it is part of a longer one."""
    found = []
    for offsets in split_sentences(text, list(tokenize(text, split))):
        start, end = offsets[0][0], offsets[-1][1]
        words = tuple(text[left:right] for left, right in offsets)
        found.append(
            Request(Sentence(words, text=text[start:end], char_start=origin + start), True)
        )
    return found


def _request(sentence: Sentence, given: Sequence[Sequence[int]] | None) -> Request:
    if given is None:
        return Request(sentence, True)
    if len(given) > MAX_WORDS:
        raise SrlError(f"there are {len(given):,} predicates, and the limit is {MAX_WORDS:,}")
    predicates = tuple(Predicate(min(indices), pieces=runs(indices)) for indices in given)
    # Nothing says that the given predicates are all that the sentence has.
    return Request(replace(sentence, predicates=predicates, complete=False), False)
