"""One input -> the sentences to label. What cannot be read becomes a `Failure` in its place."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from srl_plugin.annotation.regrouping import has_syntax
from srl_plugin.annotation.sentence import Predicate, Sentence, Span, runs
from srl_plugin.annotation.text import HAN, align_words, words_within
from srl_plugin.backends.requests import MAX_WORDS, check_length
from srl_plugin.documents import cleaning, passages
from srl_plugin.documents.cleaned import Cleaned
from srl_plugin.documents.passages import MAX_CHARACTERS, Passage
from srl_plugin.documents.transcripts import CUT_WARNING
from srl_plugin.errors import SrlError
from srl_plugin.events.paragraphs import Position
from srl_plugin.formats import srl_jsonl
from srl_plugin.labelling import long_lists, readings
from srl_plugin.labelling.readings import Prepared
from srl_plugin.labelling.routing import Router
from srl_plugin.results import Failure
from srl_plugin.storage import records
from srl_plugin.storage.records import Record

# Running text, one sentence's words, a record of the JSON input, or a sentence.
Input = str | Sequence[str] | Mapping[str, object] | Sentence

_KEYS_BY_INPUT = {
    "words": ("predicates", "lemmas", "pos", "heads", "deps", "tree"),
    "sentence": ("targets",),
    "text": (),
}
# Three words, two words and a stop, or a Chinese clause.
_SENTENCE_LIKE = re.compile(
    rf"\S\s+\S+\s+\S|\S\s+\S*[.!?]\s*\Z|[{HAN}]{{2}}[。！？，]|[{HAN}]{{7}}"
)


@dataclass(frozen=True)
class Query:
    """One input, read and split into words."""

    # One for each of its sentences.
    parts: Sequence[Prepared | Failure]
    # Where it was read, for messages.
    place: str = ""
    # Copied to the output, as "id" is.
    fields: Record = field(default_factory=dict)
    # Running text has any number of sentences. Any other input has one.
    is_text: bool = False
    # For running text, one for each of its sentences.
    positions: Sequence[Position] = ()
    # For one sentence of a text whose others are in the queries beside it. Only a stream follows
    # its quotations.
    position: Position | None = None

    def readable_parts(self) -> Iterator[Prepared]:
        return (part for part in self.parts if isinstance(part, Prepared))


def from_python(value: object, router: Router, place: str) -> Query:
    """Read running text, a list of one sentence's words, or a dict of JSON input."""
    plain = as_json(value)
    if isinstance(plain, str | list):
        plain = {"text" if isinstance(plain, str) else "words": plain}
    if isinstance(plain, dict):
        return _from_record(plain, router, place)
    message = f"expected a string, a list of words, a dict or a Sentence, not {value!r:.40}"
    return Query([Failure(message)], place)


def as_json(value: object) -> object:
    """A copy in JSON's types. pandas and Ray hand over tuples, and NumPy's arrays and scalars."""
    if isinstance(value, np.ndarray | np.generic):
        return as_json(value.tolist())
    if isinstance(value, Mapping):
        return {key: item if key == "id" else as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    return value


def from_json(value: object, router: Router, place: str) -> Query:
    """Read a line of JSON input. `value` is an `SrlError` if the line could not be parsed."""
    if isinstance(value, dict) and not records.is_finite(value.get("id")):
        message = 'the "id" is NaN or too large for a JSON number; write it as a string'
        return Query([Failure(message)], place)
    return _from_record(value, router, place)


def _from_record(value: object, router: Router, place: str) -> Query:
    fields = {"id": value["id"]} if isinstance(value, dict) and "id" in value else {}
    try:
        record = records.checked(value, dict, "each line")
        kind = _kind_of(record)
        if kind != "text":
            prepared = (_from_words if kind == "words" else _from_sentence_text)(record, router)
            long_lists.check_whole(prepared)
            return Query([prepared], place, fields)
        query = from_text(records.required(record, "text", str), router)
        return replace(query, place=place, fields=fields)
    except SrlError as error:
        return Query([Failure(str(error))], place, fields)


def from_sentence(sentence: Sentence, router: Router, find_predicates: bool, place: str) -> Query:
    """Ask for a sentence to be labelled afresh, whatever labels it has."""
    fields = records.without_blanks(id=sentence.id)
    try:
        align_words(sentence.words, sentence.text)
    except SrlError as error:
        return Query([Failure(str(error))], place, fields)
    if find_predicates or not sentence.is_annotated:
        bare = replace(sentence, predicates=(), complete=True, left_out=())
        return Query([prepare_words(bare, router)], place, fields)
    prepared = prepare_words(sentence, router)
    backend = router.routes[prepared.language].backend
    given = sentence.with_predicates(list(map(backend.given, sentence.predicates)))
    prepared = prepared._replace(sentence=given, find_predicates=False)
    return Query([prepared.with_given_read()], place, fields)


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


def _from_words(record: Record, router: Router) -> Prepared:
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
    prepared = prepare_words(sentence, router)
    return prepared if given is None else _with_given(prepared, list(map(_indices, given)))


def _are_sentences(words: Sequence[str]) -> bool:
    """Whether "words" are sentences. A word may have a space, as "New York" has, but few do."""
    if len(words) > 1 and all(" " in word.strip() for word in words):
        return True
    return 2 * sum(bool(_SENTENCE_LIKE.search(word[:200])) for word in words) > len(words)


def prepare_words(sentence: Sentence, router: Router) -> Prepared:
    """Find predicates in the user's own words. A corpus's, or any with syntax, are all read."""
    keeps_all = sentence.from_corpus or has_syntax(sentence)
    read, names = readings.of_words(sentence, router.names, keeps_all)
    language = router.route_of(" ".join(sentence.words)).language
    return Prepared(sentence, True, language.code, read, names=names)


def _indices(entry: object) -> list[int]:
    indices = entry if type(entry) is list and entry else [entry]
    return [records.checked(index, int, "a word index in predicates") for index in indices]


def _from_sentence_text(record: Record, router: Router) -> Prepared:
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
    prepared = prepare_sentence(text, router, cuts)
    if record.get("targets") is None:
        return prepared
    offsets = prepared.sentence.offsets
    return _with_given(prepared, [_words_under(offsets, target) for target in targets])


def _words_under(offsets: Sequence[Span], target: Span) -> range:
    """The words of a target. Markup or a ligature that it cuts is taken whole."""
    touched = [(start, end) for start, end in offsets if start < target[1] and end > target[0]]
    return range(*words_within(offsets, *((touched[0][0], touched[-1][1]) if touched else target)))


def prepare_sentence(text: str, router: Router, cuts: Sequence[int] = ()) -> Prepared:
    """Split a text that is one sentence. A word ends at each of `cuts`."""
    cleaned = cleaning.clean(text, router.default.language.is_one_word)
    return _prepare_raw(text, None, cleaned, router, cuts)


def from_text(text: str, router: Router) -> Query:
    parts, positions = [], []
    for passage in passages.of_text(text, router.default.language, router.names):
        for part in prepare_parts(passage, router):
            parts.append(part)
            positions.append(Position.of(passage))
    return Query(parts, is_text=True, positions=positions)


def prepare_parts(passage: Passage, router: Router) -> Sequence[Prepared | Failure]:
    """The sentences that a passage is reported in: one, unless it is a long list."""
    prepared = prepare_passage(passage, router)
    return [prepared] if isinstance(prepared, Failure) else long_lists.divided(prepared)


def prepare_passage(passage: Passage, router: Router) -> Prepared | Failure:
    if not passage.text:
        message = f"the sentence is over the limit of {MAX_CHARACTERS:,} characters: split it"
        return Failure(message, (passage.start, passage.end))
    prepared = _prepare_raw(passage.text, passage.start, passage.cleaned, router)
    return prepared._replace(warning=CUT_WARNING) if passage.is_cut else prepared


def _prepare_raw(
    text: str, origin: int | None, cleaned: Cleaned, router: Router, cuts: Sequence[int] = ()
) -> Prepared:
    route = router.route_of(cleaned.text)
    words, read, names = readings.of_text(
        text, origin or 0, cleaned, route.split, router.names, cuts
    )
    sentence = Sentence(words, text=text, origin=origin)
    return Prepared(sentence, True, route.language.code, read, is_raw=True, names=names)


def _check_count(predicates: Sequence[object]) -> None:
    if len(predicates) > MAX_WORDS:
        raise SrlError(f"there are {len(predicates):,} predicates, and the limit is {MAX_WORDS:,}")


def _with_given(prepared: Prepared, given: Sequence[Sequence[int]]) -> Prepared:
    _check_count(given)
    predicates = tuple(Predicate(min(indices), pieces=runs(indices)) for indices in given)
    # Nothing says that the given predicates are all that the sentence has.
    sentence = replace(prepared.sentence, predicates=predicates, complete=False)
    return prepared._replace(sentence=sentence, find_predicates=False).with_given_read()
