"""The stage in which a teacher labels text."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import srl_plugin
from recipes.common.stages import Workspace, missing_shards
from srl_plugin import Sentence, formats
from srl_plugin.errors import SrlError
from srl_plugin.streaming.labeller import StreamingLabeller


def label(workspace: Workspace, teacher: Path, text: Path) -> Path:
    """A folder of srl_jsonl files, which hold the sentences of `text` with all their predicates.

    A predicate that `text` already has stays as it is. Only the teacher's have a `score`.
    """

    def build(folder: Path) -> None:
        labeller = srl_plugin.load(teacher, auxiliaries=True, constraints={"confidence": 0})
        sentences = list(formats.read(text, "srl_jsonl"))
        for shard, path in missing_shards(sentences, folder, ".jsonl"):
            formats.write(_completed(labeller, shard), path, "srl_jsonl")

    return workspace.stage("labels", [teacher, text], build)


def _completed(labeller: StreamingLabeller, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    results = labeller.pipe(sentences, find_predicates=True)
    for sentence, result in zip(sentences, results, strict=True):
        if result.errors:
            raise SrlError(result.errors[0])
        [answer] = result.sentences
        if answer.words != sentence.words:
            raise SrlError(f"{sentence.place}: the teacher has split this into other words")
        by_index = {
            predicate.index: predicate for predicate in (*answer.predicates, *sentence.predicates)
        }
        predicates = tuple(by_index[index] for index in sorted(by_index))
        yield Sentence(sentence.words, predicates, sentence.text)
