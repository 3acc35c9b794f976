"""Chinese FrameNet, as in the CCL evaluations of 2023 to 2025: one JSON record per target."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

from srl_plugin.annotation.sense_names import GAP
from srl_plugin.annotation.sentence import Predicate, Sentence, Span
from srl_plugin.annotation.text import split_at
from srl_plugin.errors import SrlError, located
from srl_plugin.formats import losses
from srl_plugin.formats.character_spans import Element, Target, checked_range, place_targets
from srl_plugin.storage import records
from srl_plugin.storage.files import UTF_8, plain_name
from srl_plugin.storage.records import Record, label, optional_list, required, without_blanks

T = TypeVar("T")

LEXICON_NAME = "frame_info.json"


def select(paths: list[str]) -> list[str]:
    return [path for path in paths if plain_name(path) != LEXICON_NAME] or paths


def read(path: str, encoding: str = UTF_8) -> Iterator[Sentence]:
    """Read a sentence for each text, with a predicate for each record that has the text."""
    by_text: dict[str, tuple[dict[Span, str], list[Target]]] = {}
    complete_texts = set()
    for place, value in records.read_records(path, encoding):
        if isinstance(value, dict) and "sentence_id" in value:
            place += f" (sentence_id {value['sentence_id']})"
        with located(place):
            record = records.checked(value, dict, "each record")
            if "text" not in record and "frame_name" in record:
                raise SrlError("this is the lexicon and no corpus; name it in SRL_LEXICON_PATH")
            text = required(record, "text", str)
            tags, targets = by_text.setdefault(text, ({}, []))
            targets.append(_target(record, text, place))
            if record.get("complete") is True:
                complete_texts.add(text)
            required(record, "word", list)
            for word in optional_list(record, "word", dict) or ():
                tags.setdefault(_range(word, text, "a word"), label(word, "pos") or "")
    for text, (tags, targets) in by_text.items():
        yield _sentence(text, tags, targets, text in complete_texts)


def _range(record: Record, text: str, name: str) -> Span:
    with located(name):
        start, last = required(record, "start", int), required(record, "end", int)
    return checked_range(start, last, text, name)


def _target(record: Record, text: str, place: str) -> Target:
    if not record.get("target"):
        raise SrlError("the record has no target")
    given = record["target"] if isinstance(record["target"], list) else [record["target"]]
    pieces = sorted(
        (
            _range(records.checked(piece, dict, "target"), text, "the target"),
            label(piece, "pos") or "",
        )
        for piece in given
    )
    elements = []
    for span in optional_list(record, "cfn_spans", dict) or ():
        role = required(span, "fe_name", str).strip()
        elements.append(
            Element(role, _range(span, text, f"the span {role}"), label(span, "fe_abbr"))
        )
    predicate = Predicate(
        0,
        sense=label(record, "frame"),
        lexical_unit=GAP.join(text[start:end] for (start, end), _ in pieces),
        piece_pos=tuple(tag for _, tag in pieces),
        id=record.get("sentence_id"),
        target_is_list=isinstance(record["target"], list) and len(pieces) == 1,
    )
    return Target(place, [characters for characters, _ in pieces], elements, predicate)


def _sentence(
    text: str, tags: dict[Span, str], targets: list[Target], is_complete: bool
) -> Sentence:
    # Cutting the text itself at each word's edges keeps any characters that no word covers.
    lines = [match.span() for match in re.finditer(r"[^\r\n]+", text)]
    parts = split_at(lines, (edge for word in tags for edge in word))
    words = [part for part in parts if part in tags or not text[slice(*part)].isspace()]
    offsets, predicates = place_targets(words, targets)
    tag_at = {at: tag for (start, end), tag in reversed(tags.items()) for at in range(start, end)}
    return Sentence(
        tuple(text[start:end] for start, end in offsets),
        predicates,
        text=text,
        pos=tuple(tag_at.get(start, "") for start, _ in offsets),
        complete=is_complete,
        place=targets[0].place,
    )


def record_id(sentence: Sentence, predicate: Predicate) -> Any:
    return sentence.id if predicate.id is None else predicate.id


def with_ids(parts: Iterable[Sequence[tuple[Any, T]]]) -> Iterator[tuple[Any, T]]:
    """Each target of each sentence, with a running number where its `record_id` is None."""
    for number, (given, target) in enumerate(chain.from_iterable(parts), 1):
        yield number if given is None else given, target


def inclusive(characters: Span) -> dict[str, int]:
    return {"start": characters[0], "end": characters[1] - 1}


def _changes(sentence: Sentence) -> Iterator[str]:
    if not sentence.predicates:
        yield "sentences with no target"
    if any(target.index != target.pieces[0][0] for target in sentence.predicates):
        yield "which word of a target is the predicate"


CAPACITY = losses.Capacity(
    frozenset(
        {losses.PARTIAL, "ids", "target ids", "spacing", "POS", "lexical units", "abbreviations"}
    ),
    _changes,
)


def render(sentence: Sentence) -> list[tuple[Any, str]]:
    """For each target, its id and the rest of its record."""
    return [
        (record_id(sentence, predicate), records.dump(_record(sentence, predicate)))
        for predicate in sentence.predicates
    ]


def join(parts: Iterable[Sequence[tuple[Any, str]]]) -> Iterator[str]:
    yield "["
    for number, (sentence_id, rest) in enumerate(with_ids(parts)):
        yield (",\n" if number else "\n") + records.dump_before({"sentence_id": sentence_id}, rest)
    yield "\n]\n"


def _record(sentence: Sentence, predicate: Predicate) -> Record:
    tags = sentence.pos or ("",) * len(sentence.words)
    piece_tags = predicate.piece_pos
    if len(piece_tags) != len(predicate.pieces):
        piece_tags = tuple(tags[start] for start, _ in predicate.pieces)
    pieces = [
        {**inclusive(characters), "pos": tag}
        for characters, tag in zip(sentence.target_characters(predicate), piece_tags, strict=True)
    ]
    spans = [
        without_blanks(
            **inclusive(sentence.characters(argument.start, argument.end)),
            fe_name=argument.role,
            fe_abbr=argument.abbreviation,
        )
        for argument in predicate.arguments
    ]
    return without_blanks(
        text=sentence.text,
        frame=predicate.sense,
        target=pieces if len(pieces) > 1 or predicate.target_is_list else pieces[0],
        cfn_spans=spans if spans or predicate.sense else None,
        complete=sentence.complete or None,
        word=[
            {**inclusive(word), "pos": tag}
            for word, tag in zip(sentence.offsets, tags, strict=True)
        ],
    )
