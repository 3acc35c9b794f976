"""A sentence -> its events."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypedDict, cast

from srl_plugin.annotation.roles import AUXILIARY_SENSES
from srl_plugin.annotation.sentence import Sentence, rounded
from srl_plugin.annotation.text import join_words
from srl_plugin.events import chinese, columns, english, nesting, polarity
from srl_plugin.events.clause import Clause
from srl_plugin.events.columns import NUMBERED, OTHER, Filler
from srl_plugin.events.wording import Wording
from srl_plugin.senses.word_classes import NOUN, VERB


class Event(TypedDict):
    """A predicate as a flat row, with its characters in the whole input. What is absent is None."""

    sentence: str
    predicate: str
    lemma: str
    pos: str | None
    sense: str | None
    char_start: int
    char_end: int
    arg0: str | None
    arg0_head: str | None
    arg0_meaning: str | None
    arg1: str | None
    arg1_head: str | None
    arg1_meaning: str | None
    arg2: str | None
    arg2_head: str | None
    arg2_meaning: str | None
    negated: bool
    modal: str | None
    time: str | None
    place: str | None
    manner: str | None
    cause: str | None
    purpose: str | None
    governor: str | None
    score: float | None
    status: str | None
    source: str | None
    frame: str | None
    arg3: str | None
    arg3_head: str | None
    arg3_meaning: str | None
    arg4: str | None
    arg4_head: str | None
    arg4_meaning: str | None
    other: str | None


COLUMNS = tuple(Event.__annotations__)
_EMPTY_ROW = dict.fromkeys(COLUMNS)


class Analysed(NamedTuple):
    """An event's row, with what it was made from."""

    event: Event
    clause: Clause
    fillers: dict[str, list[Filler]]


def events_of(sentence: Sentence) -> list[Event]:
    """One for each predicate that says what someone does or is, in sentence order."""
    return [found.event for found in analysed(sentence)]


def analysed(sentence: Sentence) -> Iterator[Analysed]:
    wording = Wording(sentence)
    predicates = sorted(sentence.predicates, key=lambda predicate: predicate.index)
    clauses = [Clause(wording, predicate) for predicate in predicates]
    clauses = nesting.with_light_verbs_merged([*filter(_is_main, clauses)])
    # The "on" of "sold it on Monday" has the sale as an element, and yet does not govern it.
    governors = [clause for clause in clauses if not (clause.is_frame and _needs_arguments(clause))]
    for clause in clauses:
        fillers = columns.fillers_by_column(clause)
        if fillers or not _needs_arguments(clause):
            yield Analysed(_event(clause, fillers, governors), clause, fillers)


def _is_main(clause: Clause) -> bool:
    """False for an auxiliary, and for "have to" and the like."""
    sense = clause.predicate.sense
    if sense in english.SEMI_AUXILIARY_SENSES:
        return bool(clause.predicate.arguments) and clause.word_at(clause.index + 1) != "to"
    return sense not in AUXILIARY_SENSES


def _needs_arguments(clause: Clause) -> bool:
    """Nearly any word evokes a frame, so there only a verb is an event by itself."""
    return clause.pos not in (VERB, None) if clause.is_frame else clause.pos == NOUN


def _event(clause: Clause, fillers: dict[str, list[Filler]], clauses: Sequence[Clause]) -> Event:
    sentence, predicate = clause.sentence, clause.predicate
    start, end = sentence.characters(*predicate.pieces[0])
    holder = nesting.holder_of(clause, clauses)
    copula = nesting.copula_of(clause, holder)
    row: dict[str, Any] = {
        **_EMPTY_ROW,
        "sentence": sentence.text,
        "predicate": join_words([clause.text_of(*piece) for piece in predicate.pieces]),
        "lemma": _lemma(clause),
        "pos": clause.pos,
        "sense": predicate.sense,
        "char_start": sentence.shift_at(start) + start,
        "char_end": sentence.shift_at(start) + end,
        "negated": _is_negated(clause, copula, clauses),
        "modal": polarity.modal_of(clause) or (copula and polarity.modal_of(copula)),
        "governor": _lemma(holder[0]) if holder else None,
        "score": rounded(predicate.score),
        "status": predicate.status,
        "source": predicate.source,
        "frame": predicate.frame or (predicate.sense if clause.is_frame else None),
    }
    for column, found in fillers.items():
        texts = [clause.joined_text(filler.pieces) for filler in found]
        if column == OTHER:
            texts = list(map("{}: {}".format, map(columns.label_of, found), texts))
        row[column] = "; ".join(texts)
        if column in NUMBERED:
            row[f"{column}_head"] = _head(clause, found[0])
            row[f"{column}_meaning"] = found[0].meaning
    return cast(Event, row)


def _lemma(clause: Clause) -> str:
    return chinese.NEGATIVE_VERBS.get(clause.lemma) or " ".join([clause.lemma, *clause.particles()])


def _is_negated(clause: Clause, copula: Clause | None, clauses: Sequence[Clause]) -> bool:
    if clause.predicate.negated is not None:
        return clause.predicate.negated or clause.lemma in chinese.NEGATIVE_VERBS
    return any(polarity.is_negated(tensed, clauses) for tensed in (clause, copula) if tensed)


def _head(clause: Clause, filler: Filler) -> str | None:
    """Its first entity, or else its head word."""
    for piece in filler.pieces:
        if piece.entities:
            return clause.text_of(*piece.entities[0])
    head = clause.head_of(filler.pieces[0])
    return None if head is None else clause.text_of(head, head + 1)
