"""The predictor of every model."""

from collections.abc import Iterable, Iterator
from typing import Any, Optional

from allennlp.data import Instance
from allennlp.predictors import Predictor

from srl_plugin.backends.protocol import Backend
from srl_plugin.errors import SrlError
from srl_plugin.labelling import reporting
from srl_plugin.labelling.queries import Query
from srl_plugin.plugin.dataset_readers.readers import SrlReader
from srl_plugin.plugin.models.base import SrlModel
from srl_plugin.plugin.models.exported import ExportedSrl
from srl_plugin.plugin.predictors.model_backend import ModelBackend
from srl_plugin.storage import records
from srl_plugin.storage.records import Record
from srl_plugin.streaming.labeller import StreamingLabeller
from srl_plugin.streaming.workers import default_threads


class _Line(dict[str, Any]):
    """A line of input. It is a dict for AllenNLP to echo, though its value may be anything."""

    def __init__(self, place: str, value: object) -> None:
        super().__init__(value if isinstance(value, dict) else {})
        self.place, self.value = place, value


@Predictor.register("constrained_srl")
class ConstrainedSrlPredictor(Predictor):
    """Labels JSON input or a corpus with any of the plugin's models.

    constraints: penalties that override the model's, such as {"reference": "hard"}.
    find_predicates: with --use-dataset-reader, find predicates in place of the corpus's own.
    auxiliaries: in JSON input, also report found predicates such as "is" in "is walking".
    verbs_only: in JSON input, leave out found predicates that are nouns or adjectives.
    """

    def __init__(
        self,
        model: SrlModel,
        dataset_reader: SrlReader,
        frozen: bool = True,
        constraints: Optional[dict[str, Any]] = None,
        find_predicates: bool = False,
        auxiliaries: bool = False,
        verbs_only: bool = False,
        **unknown: Any,
    ) -> None:
        if unknown:
            raise SrlError(
                f"the predictor has no argument {min(unknown)!r}; its arguments are like "
                '{"constraints": {"reference": "hard"}, "find_predicates": true}'
            )
        super().__init__(model, dataset_reader, frozen)
        penalties = model.constraints.updated(constraints)
        backend: Backend
        # PyTorch spreads each batch over the cores itself.
        if isinstance(model, ExportedSrl) and not dataset_reader.parser:
            backend, threads = model.backend(penalties), default_threads()
        else:
            backend, threads = ModelBackend(model, dataset_reader, penalties), 1
        self._labeller = StreamingLabeller(
            backend, auxiliaries=auxiliaries, verbs_only=verbs_only, threads=threads
        )
        # A corpus is labelled in order to be scored, and scoring counts auxiliaries.
        self._corpus_labeller = StreamingLabeller(backend, auxiliaries=True, threads=threads)
        self._find_predicates = find_predicates
        self._has_failed = self._has_labelled = False

    @property
    def has_only_failed(self) -> bool:
        """Whether no input could be labelled. `allennlp predict` then ends with the status 1."""
        return self._has_failed and not self._has_labelled

    def predict(self, sentence: str) -> Record:
        """As on AllenNLP's own SRL predictor."""
        return self.predict_json({"sentence": sentence})

    def predict_tokenized(self, tokenized_sentence: list[str]) -> Record:
        """As on AllenNLP's own SRL predictor."""
        return self.predict_json({"words": list(tokenized_sentence)})

    def predict_json(self, inputs: Record) -> Record:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[Record]) -> list[Record]:
        lines = [line if isinstance(line, _Line) else _Line("", line) for line in inputs]
        queries = (self._labeller.read_json(line.value, line.place) for line in lines)
        return self._records(self._labeller, queries)

    def predict_instance(self, instance: Instance) -> Record:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[Record]:
        sentences = [instance["examples"].metadata.sentence for instance in instances]
        queries = [
            self._labeller.read_sentence(sentence, self._find_predicates) for sentence in sentences
        ]
        return self._records(self._corpus_labeller, queries)

    def read_lines(self, path: str) -> Iterator[Record]:
        """Read the input of `allennlp predict`, so that messages can name the line."""
        for place, value in records.read_records(path):
            yield _Line(place, value)

    def load_line(self, line: str) -> Record:
        try:
            return _Line("", records.parse(line.removeprefix("\ufeff")))
        except SrlError as error:
            return _Line("", error)

    def dump_line(self, outputs: Record) -> str:
        return records.dump(outputs) + "\n"

    def _records(self, labeller: StreamingLabeller, queries: Iterable[Query]) -> list[Record]:
        answers = []
        results = labeller.stream(queries) if labeller.threads > 1 else labeller.label([*queries])
        for result in results:
            self._has_failed |= bool(result.errors)
            self._has_labelled |= bool(result.sentences)
            answers.append(reporting.report(result, reporting.to_stderr).to_json())
        return answers
