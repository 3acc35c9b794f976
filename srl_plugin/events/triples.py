"""A sentence -> its triples: each event, once for each pair of the things that it relates."""

from typing import TypedDict

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.events import rows
from srl_plugin.events.clause import Clause
from srl_plugin.events.columns import NUMBERED, Filler


class Triple(TypedDict):
    """An entity of an event's first numbered role, its lemma, and an entity of a later role."""

    subject: str
    predicate: str
    object: str | None
    subject_role: str
    object_role: str | None
    frame: str | None
    status: str | None
    negated: bool
    source: str | None
    sentence: str
    char_start: int
    char_end: int


def triples_of(sentence: Sentence) -> list[Triple]:
    triples = []
    for event, clause, fillers in rows.analysed(sentence):
        numbered = [fillers[column][0] for column in NUMBERED if column in fillers]
        if not numbered:
            continue
        objects: list[tuple[str | None, str | None]] = [
            (entity, filler.role) for filler in numbered[1:] for entity in _entities(clause, filler)
        ]
        triples += [
            Triple(
                subject=subject,
                predicate=event["lemma"],
                object=entity,
                subject_role=numbered[0].role,
                object_role=role,
                frame=event["frame"],
                status=event["status"],
                negated=event["negated"],
                source=event["source"],
                sentence=event["sentence"],
                char_start=event["char_start"],
                char_end=event["char_end"],
            )
            for subject in _entities(clause, numbered[0])
            for entity, role in objects or [(None, None)]
        ]
    return triples


def _entities(clause: Clause, filler: Filler) -> list[str]:
    """Where they are unknown, the head word stands in for them, or else the whole text."""
    if filler.pieces[0].entities is not None:
        return [clause.text_of(*span) for piece in filler.pieces for span in piece.entities or ()]
    head = clause.head_of(filler.pieces[0])
    return [clause.joined_text(filler.pieces) if head is None else clause.text_of(head, head + 1)]
