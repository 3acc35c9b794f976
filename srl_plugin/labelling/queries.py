"""One input -> the sentences to label. What cannot be read becomes a `Failure` in its place."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from srl_plugin.annotation.regrouping import has_syntax
from srl_plugin.annotation.sentence import Predicate, Sentence, Span, runs
from srl_plugin.annotation.text import HAN, align_words, characters_of, words_within
from srl_plugin.backends.protocol import Backend
from srl_plugin.backends.requests import MAX_WORDS, Request, check_length
from srl_plugin.documents import cleaning, passages
from srl_plugin.documents.passages import MAX_CHARACTERS, Passage
from srl_plugin.errors import SrlError
from srl_plugin.formats import srl_jsonl
from srl_plugin.labelling import readings
from srl_plugin.language import Language, named
from srl_plugin.language.identifying import is_chinese
from srl_plugin.language.tokenizing import Splitter
from srl_plugin.results import Failure
from srl_plugin.storage import records
from srl_plugin.storage.records import Record

_KEYS_BY_INPUT = {
    "words": ("predicates", "lemmas", "pos", "heads", "deps", "tree"),
    "sentence": ("targets",),
    "text": (),
}
# Three words, two words and a stop, or a Chinese clause.
_SENTENCE_LIKE = re.compile(
    rf"\S\s+\S+\s+\S|\S\s+\S*[.!?]\s*\Z|[{HAN}]{{2}}[。！？，]|[{HAN}]{{7}}"
)


class Reader(NamedTuple):
    """How a model's raw text is split into sentences and words."""

    language: Language
    split: Splitter
    # For the sentences that are in Chinese, if those go to another model.
    chinese: "Reader | None" = None

    @classmethod
    def of(cls, backend: Backend) -> "Reader":
        language = named(backend.language)
        split = characters_of if backend.reads_characters else language.splitter(backend.parser)
        return cls(language, split)

    def for_text(self, sentence: str) -> "Reader":
        return self.chinese if self.chinese and is_chinese(sentence) else self

    def for_words(self, words: Sequence[str]) -> "Reader":
        return self.for_text(" ".join(words)) if self.chinese else self

    def for_language(self, code: str) -> "Reader":
        return self.chinese if self.chinese and code == self.chinese.language.code else self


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


def from_python(value: object, reader: Reader, place: str) -> Query:
    """Read running text, a list of one sentence's words, or a dict of JSON input."""
    plain = as_json(value)
    if isinstance(plain, str):
        return _from_record({"text": plain}, reader, place)
    if isinstance(plain, list):
        return _from_record({"words": plain}, reader, place)
    if isinstance(plain, dict):
        return _from_record(plain, reader, place)
    message = f"expected a string, a list of words, a dict or a Sentence, not {value!r:.40}"
    return Query([Failure(message)], place)


def as_json(value: object) -> object:
    """As JSON would hold it. pandas and Ray hand over tuples, and NumPy's arrays and scalars."""
    if isinstance(value, np.ndarray | np.generic):
        return as_json(value.tolist())
    if isinstance(value, Mapping):
        return {key: item if key == "id" else as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    return value


def from_json(value: object, reader: Reader, place: str) -> Query:
    """Read a line of JSON input. `value` is an `SrlError` if the line could not be parsed."""
    if isinstance(value, dict) and not records.is_finite(value.get("id")):
        message = 'the "id" is NaN or too large for a JSON number; write it as a string'
        return Query([Failure(message)], place)
    return _from_record(value, reader, place)


def _from_record(value: object, reader: Reader, place: str) -> Query:
    fields = {"id": value["id"]} if isinstance(value, dict) and "id" in value else {}
    try:
        record = records.checked(value, dict, "each line")
        kind = _kind_of(record)
        if kind == "words":
            return Query([_words_request(record)], place, fields)
        if kind == "sentence":
            return Query([_sentence_request(record, reader)], place, fields)
        text = records.required(record, "text", str)
        return Query(text_requests(text, reader), place, fields, is_text=True)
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
        request = words_request(bare, find_predicates=True)
    else:
        given = [backend.given(predicate) for predicate in sentence.predicates]
        request = words_request(sentence.with_predicates(given), find_predicates=False)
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
    num_words = len(records.required(record, "words", list))
    if num_words > MAX_CHARACTERS:
        check_length(num_words)
    sentence = srl_jsonl.words_from_json(record)
    given = records.optional(record, "predicates", list)
    if given is None and _are_sentences(sentence.words):
        raise SrlError(
            "these look like sentences, and a list is taken for the words of one: pass them to "
            'pipe, or give each as a "sentence". If they are words, give "predicates" too'
        )
    request = words_request(sentence, find_predicates=True)
    return request if given is None else _with_given(request, list(map(_indices, given)))


def _are_sentences(words: Sequence[str]) -> bool:
    """A word may have a space in it, as "New York" has, but most words do not."""
    if len(words) > 1 and all(" " in word.strip() for word in words):
        return True
    return 2 * sum(bool(_SENTENCE_LIKE.search(word[:200])) for word in words) > len(words)


def words_request(sentence: Sentence, find_predicates: bool) -> Request:
    """For words that the user split. Those of a corpus, or with any syntax, are all read."""
    read = readings.of_words(sentence, keeps_all=has_syntax(sentence) or bool(sentence.place))
    return readings.with_given(Request(sentence, find_predicates, read))


def _indices(entry: object) -> list[int]:
    indices = entry if type(entry) is list and entry else [entry]
    return [records.checked(index, int, "a word index in predicates") for index in indices]


def _sentence_request(record: Record, reader: Reader) -> Request:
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
    cuts = [edge for target in targets for edge in target]
    request = sentence_request(text, reader, cuts)
    if record.get("targets") is None:
        return request
    offsets = request.sentence.offsets
    return _with_given(request, [_words_under(offsets, target) for target in targets])


def _words_under(offsets: Sequence[Span], target: Span) -> range:
    """A target may cut markup or a ligature, which is then taken whole."""
    touched = [(start, end) for start, end in offsets if start < target[1] and end > target[0]]
    return range(*words_within(offsets, *((touched[0][0], touched[-1][1]) if touched else target)))


def sentence_request(text: str, reader: Reader, cuts: Sequence[int] = ()) -> Request:
    """`text` is one sentence. A word ends at each of `cuts`."""
    cleaned = cleaning.clean(text, reader.language.is_one_word)
    reader = reader.for_text(cleaned.text)
    words, read = readings.of_text(text, 0, cleaned, reader.split, cuts)
    sentence = Sentence(words, text=text)
    return Request(sentence, find_predicates=True, readings=read, split_as=reader.language.code)


def text_requests(text: str, reader: Reader) -> list[Request | Failure]:
    return [passage_request(passage, reader) for passage in passages.of_text(text, reader.language)]


def passage_request(passage: Passage, reader: Reader) -> Request | Failure:
    if not passage.text:
        message = f"the sentence is over the limit of {MAX_CHARACTERS:,} characters: split it"
        return Failure(message, (passage.start, passage.end))
    reader = reader.for_text(passage.cleaned.text)
    words, read = readings.of_text(passage.text, passage.start, passage.cleaned, reader.split)
    sentence = Sentence(words, text=passage.text, origin=passage.start)
    return Request(sentence, find_predicates=True, readings=read, split_as=reader.language.code)


def _check_count(predicates: Sequence[object]) -> None:
    if len(predicates) > MAX_WORDS:
        raise SrlError(f"there are {len(predicates):,} predicates, and the limit is {MAX_WORDS:,}")


def _with_given(request: Request, given: Sequence[Sequence[int]]) -> Request:
    _check_count(given)
    predicates = tuple(Predicate(min(indices), pieces=runs(indices)) for indices in given)
    # Nothing says that the given predicates are all that the sentence has.
    sentence = replace(request.sentence, predicates=predicates, complete=False)
    return readings.with_given(request._replace(sentence=sentence, find_predicates=False))
