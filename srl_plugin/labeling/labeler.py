"""From input records to output records. A line that fails takes nothing else with it."""

from collections.abc import Sequence
from typing import Any, Protocol

from srl_plugin.annotation import Sentence
from srl_plugin.errors import SrlError
from srl_plugin.formats import records, srl_jsonl
from srl_plugin.formats.records import Record
from srl_plugin.labeling import parsing, requests, tokenizing
from srl_plugin.labeling.batching import batches_by_size
from srl_plugin.labeling.requests import Passage, Request
from srl_plugin.text import language_of

# The most words, padding included, that a back end gets at once.
_BATCH_WORDS = 8000
_LANGUAGE_NAMES = {"en": "Latin script", "zh": "Chinese", "other": "another script"}


class Backend(Protocol):
    language: str
    # The spaCy pipeline that makes trees for sentences that come without one.
    parser: str | None

    def check(self, request: Request) -> None:
        """Raise an `SrlError` if the request lacks something that the model needs."""

    def label(self, batch: Sequence[Request]) -> list[Sentence]: ...


class Labeler:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def label_records(self, values: Sequence[Any]) -> list[Record]:
        """One output for each input. An input that is an `SrlError` is reported as such."""
        inputs = [self._read(value) for value in values]
        pending: list[Request] = []
        for each in inputs:
            if isinstance(each, list):
                pending += [passage.request for passage in each]
            elif isinstance(each, Request):
                pending.append(each)
        results = iter(self.label(pending))

        outputs = []
        for value, each in zip(values, inputs, strict=True):
            output: Record
            if isinstance(each, list):
                output = {"sentences": []}
                for (start, end), _ in each:
                    sentence = self.to_json(next(results), shift=start)
                    output["sentences"].append({**sentence, "char_start": start, "char_end": end})
            else:
                output = self.to_json(next(results) if isinstance(each, Request) else each)
            has_id = isinstance(value, dict) and "id" in value
            outputs.append({"id": value["id"], **output} if has_id else output)
        return outputs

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
            results.update(zip(numbers, labelled, strict=True))
        return [results[number] for number in range(len(pending))]

    def to_json(self, result: Sentence | SrlError, shift: int = 0) -> Record:
        if isinstance(result, SrlError):
            return {"error": str(result)}
        output = srl_jsonl.to_json(result, shift)
        language = language_of(result.text)
        if language not in (None, self._backend.language):
            output["warning"] = (
                f"this text is mostly in {_LANGUAGE_NAMES[language]}, "
                f"and the model was trained on {_LANGUAGE_NAMES[self._backend.language]}"
            )
        return output

    def _read(self, value: Any) -> Request | list[Passage] | SrlError:
        try:
            record = records.checked(value, dict, "each line")
            kind = requests.input_kind(record)
            if kind == "words":
                return requests.from_words(record)
            read = requests.from_sentence if kind == "sentence" else requests.from_text
            return read(record, self._splitter())
        except SrlError as error:
            return error

    def _splitter(self) -> tokenizing.Splitter:
        # A Chinese parser is best on the words of its own segmenter.
        if self._backend.language == "zh" and self._backend.parser:
            return tokenizing.spacy_splitter(self._backend.parser)
        return tokenizing.splitter_for(self._backend.language)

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
