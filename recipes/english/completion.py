"""The stage in which a teacher completes sentences of which only some labels are known.

What is known is a predicate's sense, its roles, or its status, negation and source. Two values of
`pos` mark other things: "none" a word that is no predicate, and "entity" the core of a thing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from recipes.common import models
from recipes.common.stages import Workspace, missing_shards
from srl_plugin import Argument, Predicate, Sentence, formats
from srl_plugin.annotation.sentence import Span
from srl_plugin.joint import inference
from srl_plugin.joint.exported import ExportedModel

_NO_PREDICATE, _ENTITY = "none", "entity"
_BATCH_SENTENCES = 500
_JOINERS = {"and", "or", "nor", ","}


def complete(workspace: Workspace, teacher: Path, partial: Path) -> Path:
    """A folder of srl_jsonl files. `teacher` is an export."""

    def build(folder: Path) -> None:
        model, sentences = models.exported(teacher), list(formats.read(partial, "srl_jsonl"))
        for shard, path in missing_shards(sentences, folder, ".jsonl"):
            starts = range(0, len(shard), _BATCH_SENTENCES)
            batches = (shard[start : start + _BATCH_SENTENCES] for start in starts)
            completed = (sentence for batch in batches for sentence in _completed(model, batch))
            formats.write(completed, path, "srl_jsonl")

    return workspace.stage("completion", [teacher, partial], build)


def _completed(model: ExportedModel, batch: Sequence[Sentence]) -> Iterator[Sentence]:
    network = model.encode(batch)
    found = inference.find_predicates(model.task, network, batch)
    asked = list(map(_with_found, batch, found))
    labelled = inference.label_predicates(model.task, network, asked, model.constraints)
    for sentence, answers in zip(batch, labelled, strict=True):
        known = {mark.index: mark for mark in sentence.predicates if mark.pos != _ENTITY}
        cores = [mark.pieces[0] for mark in sentence.predicates if mark.pos == _ENTITY]
        predicates = []
        for answer in answers:
            mark = known.get(answer.index, answer)
            if mark is not answer and mark.arguments:
                predicates.append(mark)
                continue
            arguments = [_with_entities(span, cores, sentence) for span in answer.arguments]
            predicates.append(
                answer.changed(
                    arguments=tuple(arguments),
                    status=mark.status,
                    negated=mark.negated,
                    source=mark.source,
                    # Only a sense that the teacher chose has a score.
                    sense_score=None if mark is not answer and mark.sense else answer.sense_score,
                )
            )
        yield Sentence(sentence.words, tuple(predicates))


def _with_found(sentence: Sentence, found: Sequence[Predicate]) -> Sentence:
    by_index = {predicate.index: predicate for predicate in found}
    for mark in sentence.predicates:
        if mark.pos == _NO_PREDICATE:
            by_index.pop(mark.index, None)
        elif mark.pos != _ENTITY:
            by_index[mark.index] = Predicate(mark.index, sense=mark.sense)
    return sentence.with_predicates([by_index[index] for index in sorted(by_index)])


def _with_entities(argument: Argument, cores: Sequence[Span], sentence: Sentence) -> Argument:
    """The core that holds the argument's head, and those that are coordinated with it."""
    inside = [core for core in cores if argument.start <= core[0] and core[1] <= argument.end]
    if not inside or not argument.heads or argument.heads[0] not in range(*inside[0]):
        return argument
    entities = inside[:1]
    for start, end in inside[1:]:
        if _JOINERS.isdisjoint(sentence.words[entities[-1][1] : start]):
            break
        entities.append((start, end))
    return replace(argument, entities=tuple(entities))
