"""One input -> the sentences to label. What cannot be read becomes a `Failure` in its place."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from srl_plugin.annotation.sentence import Predicate, Sentence, runs
from srl_plugin.annotation.text import align_words, split_at, words_within
from srl_plugin.errors import SrlError
from srl_plugin.formats import srl_jsonl
from srl_plugin.labelling.backend import Backend
from srl_plugin.labelling.requests import MAX_CHARACTERS, MAX_WORDS, Request, check_length
from srl_plugin.language.segmenting import split_sentences
from srl_plugin.language.tokenizing import Splitter, tokenize
from srl_plugin.results import Failure
from srl_plugin.storage import records
from srl_plugin.storage.records import Record

_KEYS_BY_INPUT = {
    "words": ("predicates", "lemmas", "pos", "heads", "deps", "tree"),
    "sentence": ("targets",),
    "text": (),
}


@dataclass(frozen=True)
class Query:
    """One input, read and split into words."""

    requests: Sequence[Request | Failure]
    # Where it was read, for messages.
    place: str = ""
    # Copied to the output, as "id" is.
    fields: Record = field(default_factory=dict)
    # Running text has any number of sentences. Any other input has one.
    is_text: bool = False

    def readable_requests(self) -> Iterator[Request]:
        return (request for request in self.requests if isinstance(request, Request))


def from_python(value: object, split: Splitter, place: str) -> Query:
    """Read running text, a list of one sentence's words, or a dict of JSON input."""
    plain = _as_json(value)
    if isinstance(plain, str):
        return _from_record({"text": plain}, split, place)
    if isinstance(plain, list):
        return _from_record({"words": plain}, split, place)
    if isinstance(plain, dict):
        return _from_record(plain, split, place)
    message = f"expected a string, a list of words, a dict or a Sentence, not {value!r:.40}"
    return Query([Failure(message)], place)


def _as_json(value: object) -> object:
    """As JSON would hold it. pandas and Ray hand over tuples, and NumPy's arrays and scalars."""
    if isinstance(value, np.ndarray | np.generic):
        return _as_json(value.tolist())
    if isinstance(value, Mapping):
        return {key: item if key == "id" else _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return value


def from_json(value: object, split: Splitter, place: str) -> Query:
    """Read a line of JSON input. `value` is an `SrlError` if the line could not be parsed."""
    if isinstance(value, dict) and not records.is_finite(value.get("id")):
        message = 'the "id" is NaN or too large for a JSON number; write it as a string'
        return Query([Failure(message)], place)
    return _from_record(value, split, place)


def _from_record(value: object, split: Splitter, place: str) -> Query:
    fields = {"id": value["id"]} if isinstance(value, dict) and "id" in value else {}
    try:
        record = records.checked(value, dict, "each line")
        kind = _kind_of(record)
        if kind == "words":
            return Query([_words_request(record)], place, fields)
        if kind == "sentence":
            return Query([_sentence_request(record, split)], place, fields)
        text = records.required(record, "text", str)
        return Query(text_requests(text, split), place, fields, is_text=True)
    except SrlError as error:
        return Query([Failure(str(error))], place, fields)


def from_sentence(sentence: Sentence, backend: Backend, find_predicates: bool, place: str) -> Query:
    """Ask for a sentence to be labelled afresh, whatever labels it has."""
    fields = records.without_blanks(id=sentence.id)
    try:
        align_words(sentence.words, sentence.text)
    except SrlError as error:
        return Query([Failure(str(error))], place, fields)
    if find_predicates or not sentence.is_annotated:
        bare = replace(sentence, predicates=(), complete=True, left_out=())
        request = Request(bare, find_predicates=True)
    else:
        given = [backend.given(predicate) for predicate in sentence.predicates]
        request = Request(sentence.with_predicates(given), find_predicates=False)
    return Query([request], place, fields)


def _kind_of(record: Record) -> str:
    """Which of "words", "sentence" and "text" the record is."""
    kinds = [kind for kind in _KEYS_BY_INPUT if record.get(kind) is not None]
    # A table's empty cell is null. It is a mistake only where no other key has the input.
    kinds = kinds or [kind for kind in _KEYS_BY_INPUT if kind in record][:1]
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


def _words_request(record: Record) -> Request:
    check_length(len(records.required(record, "words", list)))
    sentence = srl_jsonl.words_from_json(record)
    given = records.optional(record, "predicates", list)
    return _request(sentence, None if given is None else list(map(_indices, given)))


def _indices(entry: object) -> list[int]:
    indices = entry if type(entry) is list and entry else [entry]
    return [records.checked(index, int, "a word index in predicates") for index in indices]


def _sentence_request(record: Record, split: Splitter) -> Request:
    text = records.required(record, "sentence", str)
    if len(text) > MAX_CHARACTERS:
        raise SrlError(
            f"the sentence has {len(text):,} characters, and the limits are {MAX_WORDS:,} words "
            f'and {MAX_CHARACTERS:,} characters: give running text as "text"'
        )
    targets = records.ranges(record, "targets")
    _check_count(targets)
    for start, end in targets:
        if not 0 <= start < end <= len(text):
            raise SrlError(f"the target [{start}, {end}] is no range of the {len(text)} characters")
    offsets = split_at(tokenize(text, split), (edge for target in targets for edge in target))
    check_length(len(offsets))
    sentence = Sentence(tuple(text[start:end] for start, end in offsets), text=text)
    given = [range(*words_within(offsets, *target)) for target in targets]
    return _request(sentence, None if record.get("targets") is None else given)


def text_requests(text: str, split: Splitter, origin: int = 0) -> list[Request]:
    """`origin` is where `text` starts, if it is part of a longer one."""
    found = []
    for offsets in split_sentences(text, list(tokenize(text, split))):
        start, end = offsets[0][0], offsets[-1][1]
        words = tuple(text[left:right] for left, right in offsets)
        sentence = Sentence(words, text=text[start:end], origin=origin + start)
        found.append(Request(sentence, find_predicates=True))
    return found


def _check_count(predicates: Sequence[object]) -> None:
    if len(predicates) > MAX_WORDS:
        raise SrlError(f"there are {len(predicates):,} predicates, and the limit is {MAX_WORDS:,}")


def _request(sentence: Sentence, given: Sequence[Sequence[int]] | None) -> Request:
    if given is None:
        return Request(sentence, find_predicates=True)
    _check_count(given)
    predicates = tuple(Predicate(min(indices), pieces=runs(indices)) for indices in given)
    # Nothing says that the given predicates are all that the sentence has.
    return Request(replace(sentence, predicates=predicates, complete=False), find_predicates=False)
