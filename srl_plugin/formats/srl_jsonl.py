"""The predictor's output, which is also a training format."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from srl_plugin import errors, output_fields
from srl_plugin.annotation import bio, trees
from srl_plugin.annotation.sentence import (
    WORD_COLUMNS,
    Argument,
    Predicate,
    Sentence,
    new_predicate,
    plain_argument,
)
from srl_plugin.annotation.text import align_words
from srl_plugin.documents.cleaning import holds_line_break
from srl_plugin.errors import SrlError, located
from srl_plugin.formats import allennlp_output, corrections
from srl_plugin.storage import records
from srl_plugin.storage.files import UTF_8
from srl_plugin.storage.records import Record, optional, optional_list, required, without_blanks

# A line without it may have been corrected when "description" and "text" were not read.
FORMAT_VERSION = 2
_PLAIN_ARGUMENT_KEYS = frozenset({"role", "text", "start", "end", "char_start", "char_end"})


def read(path: str, encoding: str = UTF_8) -> Iterator[Sentence]:
    for place, record in sentence_records(path, encoding):
        with located(place):
            sentence = from_json(record, place)
        yield sentence


def sentence_records(path: str, encoding: str = UTF_8) -> Iterator[tuple[str, Record]]:
    """Each sentence's place and JSON. One line may have a whole text's."""
    for place, value in allennlp_output.as_own_records(records.read_records(path, encoding)):
        with located(place):
            record = records.checked(value, dict, "each line")
            parts: Any = optional_list(record, "sentences", dict)
            # The sentences of a text share its id.
            parts = [record] if parts is None else [{"id": record.get("id"), **p} for p in parts]
        yield from ((place, part) for part in parts)


def render(sentence: Sentence) -> str:
    return records.dump(to_json(sentence)) + "\n"


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    return map(render, sentences)


def _text(record: Record) -> str:
    """The sentence as it was typed, which either key may hold beside "words"."""
    sentence, text = optional(record, "sentence", str), optional(record, "text", str)
    if sentence and text and sentence != text:
        raise SrlError('"sentence" and "text" differ; delete one')
    return sentence or text or ""


def words_from_json(record: Record, place: str = "") -> Sentence:
    """The words of a record with their syntax, and no predicates."""
    words = optional_list(record, "words", str)
    if words is None:
        raise SrlError('"words" is missing')
    for number, word in enumerate(words):
        if not word or (holds_line_break(word) and word != word.strip()):
            raise SrlError(f"word {number} is empty, or has a line break at an end")
    text = _text(record)
    if text:
        align_words(words, text)
    tree = optional(record, "tree", str)
    if tree is not None:
        trees.constituents(tree, len(words))
    return Sentence(
        words,
        text=text,
        lemmas=optional_list(record, "lemmas", str),
        pos=records.labels(record, "pos"),
        upos=records.labels(record, "upos"),
        heads=optional_list(record, "heads", int),
        deps=records.labels(record, "deps"),
        parser=optional(record, "parser", str),
        tree=tree,
        place=place,
    )


def from_json(record: Record, place: str = "") -> Sentence:
    if "error" in record:
        raise SrlError(f"this holds an error in place of a sentence: {record['error']}")
    sentence = words_from_json(record, place)
    verbs = optional_list(record, "verbs", dict)
    predicates = []
    for verb in verbs or ():
        predicate, disagreement = corrections.reconciled(verb, _predicate(verb, sentence), sentence)
        if disagreement and optional(record, "format_version", int):
            raise SrlError(disagreement)
        if disagreement:
            errors.warn(f"{place}: {disagreement}. For now, it is ignored".removeprefix(": "))
        predicate, outdated = corrections.with_frame_updated(predicate)
        if outdated:
            errors.warn(f"{place}: {outdated}".removeprefix(": "))
        predicates.append(predicate)
    # Someone may have added a verb that the model left out.
    indices = {predicate.index for predicate in predicates}
    left_out = optional_list(record, "left_out", int) or ()
    return replace(
        sentence,
        predicates=tuple(predicates),
        left_out=tuple(index for index in left_out if index not in indices),
        id=record.get("id"),
        document=optional(record, "document", str),
        part=optional(record, "part", int) or 0,
        origin=optional(record, "char_start", int),
        page=optional(record, "page", int),
        stems=tuple(records.ranges(record, "stems")),
        complete=verbs is not None and optional(record, "complete", bool) is not False,
        accepted=optional(record, "accepted", bool),
    )


def _predicate(verb: Record, sentence: Sentence) -> Predicate:
    fields = output_fields.from_json(Predicate, verb)
    # Someone who empties the source means that it is the writer.
    if not fields.get("source", "").strip():
        fields.pop("source", None)
        fields.pop("source_elsewhere", None)
    return new_predicate(
        corrections.index_of(verb, sentence),
        arguments=tuple(
            _argument(record, sentence) for record in optional_list(verb, "arguments", dict) or ()
        ),
        pieces=tuple(records.ranges(verb, "pieces")),
        **fields,
    )


def _argument(record: Record, sentence: Sentence) -> Argument:
    start, end = required(record, "start", int), required(record, "end", int)
    role = required(record, "role", str).strip()
    if record.keys() <= _PLAIN_ARGUMENT_KEYS:
        return plain_argument(role, start, end)
    head = optional(record, "head", int)
    heads = optional_list(record, "heads", int) or (() if head is None else (head,))
    # With no tree, a head is only a model's note, and correcting the span can outdate it.
    if sentence.heads is None:
        heads = tuple(word for word in heads if start <= word < end)
    fields = output_fields.from_json(Argument, record)
    # It can outdate the entities too, and then they are unknown.
    if not all(start <= first < last <= end for first, last in fields.get("entities", ())):
        del fields["entities"]
    return Argument(role, start, end, heads, **fields)


def _extent(sentence: Sentence) -> Record:
    """A sentence's characters in the running text that it was cut from, if it was."""
    if sentence.origin is None:
        return {}
    stems = list(map(list, sentence.stems)) or None
    return {"char_start": sentence.char_start, "char_end": sentence.char_end, "stems": stems}


def to_json(sentence: Sentence) -> Record:
    return without_blanks(
        id=sentence.id,
        sentence=sentence.text,
        words=sentence.words,
        verbs=[_verb_json(predicate, sentence) for predicate in sentence.predicates],
        complete=None if sentence.complete else False,
        left_out=sentence.left_out or None,
        **{name: getattr(sentence, name) for name in WORD_COLUMNS},
        parser=sentence.parser,
        tree=sentence.tree,
        document=sentence.document,
        part=sentence.part or None,
        **_extent(sentence),
        page=sentence.page,
        format_version=FORMAT_VERSION,
        accepted=sentence.accepted,
    )


def _verb_json(predicate: Predicate, sentence: Sentence) -> Record:
    spans = bio.flat_spans(predicate)
    start, end = sentence.offsets[predicate.index]
    origin = sentence.shift_at(start)
    verb: Record = {} if predicate.id is None else {"id": predicate.id}
    verb["verb"], verb["index"] = sentence.words[predicate.index], predicate.index
    verb["char_start"], verb["char_end"] = origin + start, origin + end
    if not predicate.is_one_word:
        verb["pieces"] = [list(piece) for piece in predicate.pieces]
    output_fields.to_json(predicate, verb)
    verb["description"] = bio.description(spans, sentence.words)
    verb["tags"] = bio.spans_to_tags(spans, len(sentence.words))
    verb["arguments"] = [_argument_json(span, sentence) for span in predicate.arguments]
    return verb


def _argument_json(argument: Argument, sentence: Sentence) -> Record:
    offsets = sentence.offsets
    start, end = offsets[argument.start][0], offsets[argument.end - 1][1]
    origin = sentence.shift_at(start)
    record: Record = {
        "role": argument.role,
        "text": sentence.text[start:end],
        "start": argument.start,
        "end": argument.end,
        "char_start": origin + start,
        "char_end": origin + end,
    }
    if argument.heads:
        record["head"] = argument.heads[0]
    if len(argument.heads) > 1:
        record["heads"] = list(argument.heads)
    return output_fields.to_json(argument, record)
