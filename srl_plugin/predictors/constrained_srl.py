"""The predictor of every model."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Optional

import torch
from allennlp.data import Batch, Instance
from allennlp.nn.util import move_to_device
from allennlp.predictors import Predictor

from srl_plugin.annotation import Sentence
from srl_plugin.dataset_readers.example import Example
from srl_plugin.dataset_readers.readers import SrlReader
from srl_plugin.decoding import Constraints
from srl_plugin.errors import SrlError
from srl_plugin.formats import records
from srl_plugin.formats.records import Record
from srl_plugin.labeling.labeler import Labeler
from srl_plugin.labeling.requests import Request
from srl_plugin.models.srl_model import SrlModel


class _Line(dict[str, Any]):
    """A line of input. It is a dict for AllenNLP to echo, though its value may be anything."""

    def __init__(self, place: str, value: Any) -> None:
        super().__init__(value if isinstance(value, dict) else {})
        self.place, self.value = place, value


class _ModelBackend:
    def __init__(self, model: SrlModel, reader: SrlReader, constraints: Constraints) -> None:
        self._model, self._reader, self._constraints = model, reader, constraints
        self.language = model.language
        self.parser = reader.parser or model.parser

    def check(self, request: Request) -> None:
        self._model.check(_example(request), self._constraints)

    def label(self, batch: Sequence[Request]) -> list[Sentence]:
        instances = [self._reader.text_to_instance(_example(request)) for request in batch]
        for instance in instances:
            self._reader.apply_token_indexers(instance)
        tensors = Batch(instances)
        tensors.index_instances(self._model.vocab)
        inputs = move_to_device(tensors.as_tensor_dict(), next(self._model.parameters()).device)
        with torch.no_grad():
            return self._model(**inputs, constraints=self._constraints)["labelled"]


def _example(request: Request) -> Example:
    return Example(request.sentence, is_gold=False, find_predicates=request.find_predicates)


@Predictor.register("constrained_srl")
class ConstrainedSrlPredictor(Predictor):
    """
    constraints: penalties that override the model's, such as {"reference": "hard"}.
    find_predicates: with --use-dataset-reader, find predicates in place of the corpus's own.
    """

    def __init__(
        self,
        model: SrlModel,
        dataset_reader: SrlReader,
        frozen: bool = True,
        constraints: Optional[dict[str, Any]] = None,
        find_predicates: bool = False,
        **unknown: Any,
    ) -> None:
        if unknown:
            raise SrlError(
                f"the predictor has no argument {min(unknown)!r}; its arguments are like "
                '{"constraints": {"reference": "hard"}, "find_predicates": true}'
            )
        super().__init__(model, dataset_reader, frozen)
        backend = _ModelBackend(model, dataset_reader, model.constraints.updated(constraints))
        self._labeler = Labeler(backend)
        self._find_predicates = find_predicates

    def predict(self, sentence: str) -> Record:
        """As on AllenNLP's own SRL predictor."""
        return self.predict_json({"sentence": sentence})

    def predict_tokenized(self, tokenized_sentence: list[str]) -> Record:
        """As on AllenNLP's own SRL predictor."""
        return self.predict_json({"words": list(tokenized_sentence)})

    def predict_json(self, inputs: Record) -> Record:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[Record]) -> list[Record]:
        lines = [each if isinstance(each, _Line) else _Line("", each) for each in inputs]
        outputs = self._labeler.label_records([line.value for line in lines])
        for line, output in zip(lines, outputs, strict=True):
            _report(line.place, output)
        return outputs

    def predict_instance(self, instance: Instance) -> Record:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[Record]:
        sentences = [instance["examples"].metadata.sentence for instance in instances]
        results = self._labeler.label(list(map(self._request, sentences)))
        outputs = list(map(self._labeler.to_json, results))
        for sentence, output in zip(sentences, outputs, strict=True):
            if sentence.id is not None:
                output.setdefault("id", sentence.id)
            _report(sentence.place, output)
        return outputs

    def _request(self, sentence: Sentence) -> Request:
        if self._find_predicates or not sentence.is_annotated:
            return Request(replace(sentence, predicates=(), complete=True), True)
        given = [self._model.from_corpus(each) for each in sentence.predicates]
        return Request(sentence.with_predicates(given), False)

    def read_lines(self, path: str) -> Iterator[Record]:
        """`allennlp predict` reads its input with this, so that messages can name the line."""
        # A byte that is not UTF-8 is then an error in its own line only.
        for place, value in records.read_records(path, errors="surrogateescape"):
            yield _Line(place, value)

    def load_line(self, line: str) -> Record:
        try:
            return _Line("", records.parse(line.removeprefix("\ufeff")))
        except SrlError as error:
            return _Line("", error)

    def dump_line(self, outputs: Record) -> str:
        return records.dump(outputs) + "\n"


def _report(place: str, output: Record) -> None:
    for part in output.get("sentences", [output]):
        for kind in ("error", "warning"):
            if kind in part:
                print(f"{place}: " * bool(place) + f"{kind}: {part[kind]}", file=sys.stderr)
