"""From input records to output records. A line that fails takes nothing else with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from srl_plugin import language
from srl_plugin.annotation.roles import AUXILIARY_SENSES
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.annotation.text import script_of
from srl_plugin.errors import SrlError
from srl_plugin.formats import srl_jsonl
from srl_plugin.labelling import requests
from srl_plugin.labelling.batching import batches_by_size
from srl_plugin.labelling.requests import Request
from srl_plugin.language import parsing, tokenizing
from srl_plugin.storage import records
from srl_plugin.storage.records import Record

# The most words, padding included, that a back end gets at once.
_BATCH_WORDS = 8000


class Backend(Protocol):
    language: str

    @property
    def parser(self) -> str | None:
        """The spaCy pipeline that makes trees for sentences that come without one."""

    def given(self, predicate: Predicate) -> Predicate:
        """The part of a corpus's predicate that is the question and not the answer."""

    def check(self, request: Request) -> None:
        """Raise an `SrlError` if the request lacks something that the model needs."""

    def label(self, batch: Sequence[Request]) -> list[Sentence]: ...


class Query(NamedTuple):
    """One input, read and split into words."""

    requests: Sequence[Request | SrlError]
    # Copied to the output.
    fields: Record
    is_text: bool = False
    # Where it was read, for messages.
    place: str = ""


class Answer(NamedTuple):
    query: Query
    # One for each request.
    results: Sequence[Sentence | SrlError]
    record: Record

    def problems(self) -> Iterator[tuple[str, str]]:
        """("error" or "warning", a message that names the place)."""
        for part in self.record["sentences"] if self.query.is_text else [self.record]:
            for kind in ("error", "warning"):
                if kind in part:
                    yield (
                        kind,
                        f"{self.query.place}: " * bool(self.query.place)
                        + (f"{kind}: {part[kind]}"),
                    )


class Labeler:
    """With `auxiliaries`, found predicates include such words as "is" in "is walking"."""

    def __init__(self, backend: Backend, auxiliaries: bool = False) -> None:
        self._backend, self._auxiliaries = backend, auxiliaries

    def read(self, value: Any, place: str = "") -> Query:
        """A value that is an `SrlError` is reported as such."""
        fields = {"id": value["id"]} if isinstance(value, dict) and "id" in value else {}
        try:
            record = records.checked(value, dict, "each line")
            kind = requests.input_kind(record)
            if kind == "words":
                return Query([requests.from_words(record)], fields, False, place)
            if kind == "sentence":
                return Query(
                    [requests.from_sentence(record, self.splitter())], fields, False, place
                )
            text = records.required(record, "text", str)
            return Query(requests.from_text(text, self.splitter()), fields, True, place)
        except SrlError as error:
            return Query([error], fields, False, place)

    def read_sentence(self, sentence: Sentence, find_predicates: bool = False) -> Query:
        """A corpus's sentence, to be labelled afresh."""
        if find_predicates or not sentence.is_annotated:
            request = Request(replace(sentence, predicates=(), complete=True), True)
        else:
            given = list(map(self._backend.given, sentence.predicates))
            request = Request(sentence.with_predicates(given), False)
        return Query([request], records.without_blanks(id=sentence.id), False, sentence.place)

    def answer(self, queries: Sequence[Query]) -> list[Answer]:
        pending = [each for query in queries for each in query.requests if type(each) is Request]
        labelled = iter(self.label(pending))
        answers = []
        for query in queries:
            results = [each if isinstance(each, SrlError) else next(labelled) for each in query[0]]
            parts = list(map(self._to_json, query.requests, results))
            record = {"sentences": parts} if query.is_text else parts[0]
            answers.append(Answer(query, results, {**query.fields, **record}))
        return answers

    def label(self, pending: Sequence[Request]) -> list[Sentence | SrlError]:
        pending = self._parsed(pending)
        results: dict[int, Sentence | SrlError] = {}
        for number, request in enumerate(pending):
            try:
                requests.check_length(len(request.sentence.words))
                self._backend.check(request)
            except SrlError as error:
                results[number] = error
        usable = [number for number in range(len(pending)) if number not in results]
        sizes = [len(pending[number].sentence.words) for number in usable]
        for batch in batches_by_size(sizes, _BATCH_WORDS):
            numbers = [usable[position] for position in batch]
            labelled = self._backend.label([pending[number] for number in numbers])
            for number, sentence in zip(numbers, labelled, strict=True):
                is_whole = self._auxiliaries or not pending[number].find_predicates
                results[number] = sentence if is_whole else _without_auxiliaries(sentence)
        return [results[number] for number in range(len(pending))]

    def splitter(self) -> tokenizing.Splitter:
        return language.named(self._backend.language).splitter(self._backend.parser)

    def _to_json(self, request: Request | SrlError, result: Sentence | SrlError) -> Record:
        if isinstance(result, SrlError):
            place = {} if isinstance(request, SrlError) else srl_jsonl.extent(request.sentence)
            return {"error": str(result), **place}
        output = srl_jsonl.to_json(result)
        script, trained = script_of(result.text), language.named(self._backend.language).script
        if script and trained and script != trained:
            output["warning"] = (
                f"this text is mostly in {script.value}, "
                f"and the model was trained on {trained.value}"
            )
        return output

    def _parsed(self, pending: Sequence[Request]) -> list[Request]:
        parsed = list(pending)
        numbers = [
            number
            for number, (sentence, _) in enumerate(pending)
            if sentence.heads is None and 0 < len(sentence.words) <= requests.MAX_WORDS
        ]
        if self._backend.parser and numbers:
            sentences = parsing.parse((pending[n].sentence for n in numbers), self._backend.parser)
            for number, sentence in zip(numbers, sentences, strict=True):
                parsed[number] = pending[number]._replace(sentence=sentence)
        return parsed


def _without_auxiliaries(sentence: Sentence) -> Sentence:
    kept = [each for each in sentence.predicates if each.sense not in AUXILIARY_SENSES]
    return sentence if len(kept) == len(sentence.predicates) else sentence.with_predicates(kept)
