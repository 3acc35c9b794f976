"""Reading a verb of srl_jsonl, which states its spans several times, after a person's edits."""

from dataclasses import replace
from typing import NamedTuple

from srl_plugin.annotation import bio
from srl_plugin.annotation.roles import VERB, base_role
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence
from srl_plugin.errors import SrlError, located
from srl_plugin.storage import records
from srl_plugin.storage.records import Record, optional


class Reconciled(NamedTuple):
    predicate: Predicate
    # Says which field of the verb disagrees with the predicate.
    disagreement: str | None


def index_of(verb: Record, sentence: Sentence) -> int:
    """The verb's "index", or else where its V span starts."""
    index = optional(verb, "index", int)
    if index is not None:
        return index
    field = _source(verb)
    spans = _spans(verb, field, sentence) if field in ("tags", "description") else []
    starts = [span.start for span in spans if span.role == VERB]
    if not starts:
        raise SrlError('a verb needs "index", or a V span in "tags" or "description"')
    return starts[0]


def reconciled(verb: Record, predicate: Predicate, sentence: Sentence) -> Reconciled:
    """Complete `predicate` from the verb's tags and description, and check that they agree.

    A disagreement is raised if release 0.1.0 checked for it, and is otherwise given back.
    """
    source, name = _source(verb), f"the verb at {predicate.index}"
    size = len(sentence.words)
    if source is None:
        if predicate.sense is None:
            raise SrlError(f'{name} needs "description", "tags", "arguments" or "sense"')
        return Reconciled(predicate, None)
    if any(argument.end > size for argument in predicate.arguments):
        raise SrlError(f"an argument of {name} ends past the {size} words")
    if not 0 <= predicate.index < size or predicate.pieces[-1][1] > size:
        raise SrlError(f"predicate index {predicate.index} is outside the {size} words")

    spans = bio.flat_spans(predicate)
    # Nearly every verb is as it was written, and needs no parsing.
    if source != "arguments" or verb.get("tags") not in (None, bio.spans_to_tags(spans, size)):
        field = "tags" if source == "arguments" else source
        with located(name):
            stated = _with_spans(verb, field, predicate, sentence)
        if verb.get("pieces") is None:
            predicate = replace(predicate, pieces=stated.pieces)
        if source != "arguments":
            predicate = replace(predicate, arguments=stated.arguments)
        spans = bio.flat_spans(predicate)
        if source != "arguments" and predicate.pieces != stated.pieces:
            message = f'the "pieces" and "{field}" of {name} disagree; correct or delete "pieces"'
            return Reconciled(predicate, message)
        if _extents(spans) != _extents(bio.flat_spans(stated)):
            raise SrlError(
                f'the "tags" and "arguments" of {name} disagree; delete the one that is out of date'
            )
    return Reconciled(predicate, _disagreement(verb, source, predicate, spans, sentence))


def with_frame_updated(predicate: Predicate) -> Reconciled:
    """A frame parser repeats its sense as `frame`, and each role as `element`. Those follow."""
    if predicate.frame is None or not predicate.is_frame_target:
        return Reconciled(predicate, None)
    is_new_frame = predicate.frame != predicate.sense
    arguments, outdated = [], [f'"frame" {predicate.frame}'] if is_new_frame else []
    for argument in predicate.arguments:
        element = base_role(argument.role)
        is_new_element = argument.element not in (None, element)
        if is_new_element:
            outdated.append(f'"element" {argument.element}')
        if is_new_frame or is_new_element:
            argument = replace(argument, element=element, core_number=None)
        arguments.append(argument)
    if not outdated:
        return Reconciled(predicate, None)
    if is_new_frame:
        predicate = predicate.changed(frame=predicate.sense, frame_score=None)
    return Reconciled(
        predicate.changed(arguments=tuple(arguments)),
        f'the verb at {predicate.index} is read by its "sense" and each "role", so these are '
        f"taken to be out of date: {', '.join(outdated)}",
    )


def _source(verb: Record) -> str | None:
    """The most exact of the fields that give the spans."""
    fields = ("arguments", "tags", "description")
    return next((field for field in fields if verb.get(field) is not None), None)


def _spans(verb: Record, field: str, sentence: Sentence) -> list[Argument]:
    if field == "description":
        return bio.description_to_spans(records.required(verb, field, str), sentence.words)
    tags = records.labels(verb, field) or ()
    if len(tags) != len(sentence.words):
        raise SrlError(f"it has {len(tags)} tags for {len(sentence.words)} words")
    return bio.tags_to_spans(tags)


def _with_spans(verb: Record, field: str, predicate: Predicate, sentence: Sentence) -> Predicate:
    stated = bio.with_spans(predicate, _spans(verb, field, sentence))
    if verb.get("pieces") is None and predicate.index not in stated.word_indices:
        raise SrlError(f'its V span in "{field}" is elsewhere; correct or delete "index"')
    return stated


def _extents(spans: list[Argument]) -> list[tuple[str, int, int]]:
    return [(span.role, span.start, span.end) for span in spans]


def _disagreement(
    verb: Record, source: str, predicate: Predicate, spans: list[Argument], sentence: Sentence
) -> str | None:
    name, word = f"the verb at {predicate.index}", sentence.words[predicate.index]
    if optional(verb, "verb", str) not in (None, word):
        return f'the "verb" of {name} is not that word, {word!r}; correct "index", or delete "verb"'
    if source != "description" and not _describes(verb, spans, sentence):
        others = " and ".join(f'"{key}"' for key in ("tags", "arguments") if key in verb)
        return (
            f'the "description" of {name} disagrees with its {others}; '
            f'delete "description" if it is out of date, or else {others}'
        )
    for argument in verb.get("arguments") or ():
        text = optional(argument, "text", str)
        if text is None:
            continue
        first, last = sentence.characters(int(argument["start"]), int(argument["end"]))
        covered = sentence.text[first:last]
        if text != covered and "".join(text.split()) != "".join(covered.split()):
            return (
                f'the "text" of {argument["role"]} of {name} is {text!r}, but its "start" and '
                f'"end" give {covered!r}; correct those, or delete "text" if it is out of date'
            )
    return None


def _describes(verb: Record, spans: list[Argument], sentence: Sentence) -> bool:
    description = verb.get("description")
    if description is None or description == bio.description(spans, sentence.words):
        return True
    try:
        return _extents(_spans(verb, "description", sentence)) == _extents(spans)
    except SrlError:
        return False
