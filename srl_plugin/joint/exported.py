"""An exported joint model, run on ONNX Runtime."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.decoding import Constraints
from srl_plugin.decoding.viterbi import Scores
from srl_plugin.errors import SrlError
from srl_plugin.joint.blueprint import Labels
from srl_plugin.joint.frames import FrameTask
from srl_plugin.joint.propbank import PropBankTask
from srl_plugin.joint.task import Job, jobs_of, stacked
from srl_plugin.joint.word_pieces import WordPieces
from srl_plugin.labelling.requests import Request, check_request
from srl_plugin.storage import archives

MODEL_TYPE = "exported_srl"
FORMAT_VERSION = 1
LABELS, TOKENIZER = "labels.json", "tokenizer.json"
GRAPHS = ("words.onnx", "senses.onnx", "roles.onnx")

# The most pieces or words in one run. More would fall out of the processor's cache.
_RUN_SIZE = 512
# The most that are decoded at once, since a long sentence can have a thousand predicates.
_PART_PREDICATES, _PART_WORDS = 256, 16_000


class Encoded(NamedTuple):
    # Each has a row for every word of the batch.
    words: Scores
    for_tagger: Scores
    finder: Scores


class _Graph:
    def __init__(self, content: bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Threads do better on a batch each than together on one.
        options.intra_op_num_threads = 1
        # It would keep a plan for every shape that it has seen.
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        self._names = [each.name for each in self._session.get_inputs()]

    def __call__(self, **inputs: Any) -> list[Scores]:
        return self._session.run(None, {name: inputs[name] for name in self._names})


class ExportedModel:
    """Only sequences of one length run together, so no answer depends on padding or neighbours."""

    parser = None

    def __init__(self, contents: Mapping[str, bytes], place: str) -> None:
        try:
            settings = json.loads(contents[archives.CONFIG])["model"]
            if settings["format_version"] > FORMAT_VERSION:
                raise SrlError(
                    f"{place}: this model has format version {settings['format_version']}, and "
                    f"this srl_plugin reads up to {FORMAT_VERSION}; upgrade srl_plugin"
                )
            labels = Labels(**json.loads(contents[LABELS]))
            self.task = (FrameTask if settings["frames"] else PropBankTask)(labels)
            self.constraints = Constraints().updated(settings["constraints"])
            self._pieces = WordPieces(json.loads(contents[TOKENIZER]), settings["window"])
            self._words, self._senses, self._roles = (_Graph(contents[name]) for name in GRAPHS)
        except (SrlError, ImportError, MemoryError):
            raise
        # ONNX Runtime and tokenizers raise plain exceptions.
        except Exception as error:
            raise SrlError(f"{place}: the exported model is damaged ({error!r})") from None
        self.language = labels.language
        self.can_find_predicates = labels.is_complete or settings["frames"]

    def given(self, predicate: Predicate) -> Predicate:
        return self.task.given(predicate)

    def check(self, request: Request) -> None:
        check_request(request, self.can_find_predicates, bool(self.constraints.syntax))

    def label(self, batch: Sequence[Request]) -> list[Sentence]:
        sentences = [request.sentence for request in batch]
        encoded = self.encode(sentences)
        sentences = [
            sentence.with_predicates(found) if finds else sentence
            for (sentence, finds), found in zip(batch, self.find(encoded, sentences), strict=True)
        ]
        labelled = self.label_predicates(encoded, sentences, self.constraints)
        return list(map(Sentence.with_predicates, sentences, labelled))

    def encode(self, sentences: Sequence[Sentence]) -> Encoded:
        split = [self._pieces.split(sentence.words) for sentence in sentences]
        starts = np.cumsum([0, *(len(sentence.words) for sentence in sentences)]).tolist()
        outputs: list[Scores] = []
        for numbers in _runs([len(each.ids) + 2 for each in split]):
            windows = self._pieces.windows([split[number] for number in numbers])
            rows = [row for number in numbers for row in range(starts[number], starts[number + 1])]
            parts = self._words(**windows._asdict())
            outputs = outputs or [np.empty((starts[-1], p.shape[1]), p.dtype) for p in parts]
            for output, part in zip(outputs, parts, strict=True):
                output[rows] = part
        return Encoded(*outputs)

    def find(self, encoded: Encoded, sentences: Sequence[Sentence]) -> list[list[Predicate]]:
        return self.task.found_in(sentences, encoded.finder)

    def label_predicates(
        self, encoded: Encoded, sentences: Sequence[Sentence], constraints: Constraints
    ) -> list[list[Predicate]]:
        jobs = jobs_of(sentences)
        answers: list[Predicate] = []
        longest = max((len(job.sentence.words) for job in jobs), default=1)
        count = min(_PART_PREDICATES, max(_PART_WORDS // longest, 1))
        for first in range(0, len(jobs), count):
            part = jobs[first : first + count]
            vectors = encoded.words[self.task.edges(part)].mean(axis=1)
            part = self._with_senses(part, vectors)
            scores = dict(self._tag_scores(part, vectors, encoded))
            answers += self.task.decode(part, [scores[n] for n in range(len(part))], constraints)
        in_order = iter(answers)
        return [[next(in_order) for _ in sentence.predicates] for sentence in sentences]

    def _with_senses(self, jobs: Sequence[Job], vectors: Scores) -> list[Job]:
        options = list(map(self.task.options, jobs))
        ids, features = stacked(options)
        [logits] = self._senses(predicates=vectors, ids=ids, features=features)
        return [
            job._replace(predicate=self.task.with_sense(job, each, row[: len(each.names)]))
            for job, each, row in zip(jobs, options, logits, strict=True)
        ]

    def _tag_scores(
        self, jobs: Sequence[Job], vectors: Scores, encoded: Encoded
    ) -> Iterator[tuple[int, Scores]]:
        for numbers in _runs([len(job.sentence.words) for job in jobs], 2 * _RUN_SIZE):
            rows, places, senses, tags = self.task.tagger_inputs([jobs[n] for n in numbers])
            [scores] = self._roles(
                words=encoded.for_tagger[rows],
                predicates=vectors[numbers],
                places=places,
                senses=senses,
                tags=tags,
            )
            yield from zip(numbers, scores, strict=True)


def _runs(lengths: Iterable[int], size: int = _RUN_SIZE) -> Iterator[list[int]]:
    """The positions of equal lengths, in groups of about `size` in all."""
    by_length = defaultdict(list)
    for position, length in enumerate(lengths):
        by_length[length].append(position)
    for length, positions in by_length.items():
        count = max(size // length, 1)
        yield from (positions[first : first + count] for first in range(0, len(positions), count))
