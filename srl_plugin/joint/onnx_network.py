"""The joint model's network on ONNX Runtime.

No answer depends on its neighbours in a batch: a sequence's own length decides its padding, and
only those that are then equally long run together.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.backends.jobs import Job, map_in_groups
from srl_plugin.decoding.viterbi import Scores
from srl_plugin.joint.network import Head, RoleScores
from srl_plugin.joint.task import Task
from srl_plugin.joint.word_pieces import Indices, Pieces, Windows, WordPieces

# The most pieces or words in one run. More would fall out of the processor's cache.
_RUN_PIECES, _RUN_WORDS = 512, 1024
# An encoder that skips padding gets windows of a multiple of this. Each run has a fixed cost, and
# a small batch would otherwise take one for almost every sentence.
_WINDOW_STEP = 16


class Graph:
    """One ONNX graph. It is called with named inputs, and ignores those that it does not read."""

    def __init__(self, content: bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Threads do better on a batch each than together on one.
        options.intra_op_num_threads = 1
        # It would keep a plan for every shape that it has seen.
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        self.input_names = [graph_input.name for graph_input in self._session.get_inputs()]

    def __call__(self, **inputs: Scores | Indices) -> list[Scores]:
        return self._session.run(None, {name: inputs[name] for name in self.input_names})


class OnnxNetwork:
    """An export's `Network`."""

    def __init__(
        self,
        graphs: Mapping[str, Graph],
        pieces: WordPieces,
        task: Task,
        sentences: Sequence[Sentence],
    ) -> None:
        self._graphs, self._task = graphs, task
        split = [pieces.split(task.read_as(sentence.words)) for sentence in sentences]
        # Each has a row for every word of the batch.
        self.words, self._for_tagger, self._finder = _encode(graphs["words"], pieces, split)

    def finder_probabilities(self) -> Scores:
        return self._finder

    def option_logits(
        self, head: Head, jobs: Sequence[Job], ids: Indices, features: Scores
    ) -> Scores:
        [logits] = self._graphs[head](predicates=self._vectors(jobs), ids=ids, features=features)
        return logits

    def role_scores(self, jobs: Sequence[Job]) -> list[RoleScores]:
        return map_in_groups(self._tag, jobs, _runs([job.length for job in jobs], _RUN_WORDS))

    def _tag(self, jobs: Sequence[Job]) -> Iterable[RoleScores]:
        inputs = self._task.tagger_inputs(jobs)
        outputs = self._graphs["roles"](
            words=self._for_tagger[inputs.rows], predicates=self._vectors(jobs), **inputs._asdict()
        )
        return zip(*outputs, strict=True)

    def _vectors(self, jobs: Sequence[Job]) -> Scores:
        firsts, lasts = self.words[self._task.edges(jobs).T]
        return (firsts + lasts) / 2


def encoder_inputs(windows: Windows) -> dict[str, Indices]:
    return dict(zip(("ids", "is_piece", "first", "last"), windows, strict=True))


def _encode(graph: Graph, pieces: WordPieces, split: Sequence[Pieces]) -> list[Scores]:
    starts = np.cumsum([0, *(len(sentence.sizes) for sentence in split)]).tolist()
    outputs: list[Scores] = []
    step = _WINDOW_STEP if "is_piece" in graph.input_names else 1
    # A sentence of several windows counts for its whole length.
    lengths = [max(pieces.window_length(sentence, step), len(sentence.ids)) for sentence in split]
    for numbers in _runs(lengths, _RUN_PIECES):
        windows = pieces.windows([split[number] for number in numbers], step)
        parts = graph(**encoder_inputs(windows))
        if not outputs:
            outputs = [np.empty((starts[-1], part.shape[1]), part.dtype) for part in parts]
        rows = np.concatenate([np.arange(starts[number], starts[number + 1]) for number in numbers])
        for output, part in zip(outputs, parts, strict=True):
            output[rows] = part
    return outputs


def _runs(lengths: Iterable[int], size: int) -> Iterator[list[int]]:
    """The positions of equal lengths, in groups of about `size` in all."""
    by_length = defaultdict(list)
    for position, length in enumerate(lengths):
        by_length[length].append(position)
    for length, positions in by_length.items():
        count = max(size // length, 1)
        yield from (positions[first : first + count] for first in range(0, len(positions), count))
