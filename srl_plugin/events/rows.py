"""A sentence -> its events."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

from srl_plugin.annotation.roles import AUXILIARY_SENSES
from srl_plugin.annotation.sentence import Argument, Sentence, rounded
from srl_plugin.annotation.text import join_words
from srl_plugin.events import nesting, polarity
from srl_plugin.events.clause import Clause
from srl_plugin.senses.word_classes import annotated_class

# What a passive puts before its agent.
_AGENT_MARKERS = ("by", "被", "由")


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


COLUMNS = tuple(Event.__annotations__)


def events_of(sentence: Sentence) -> list[Event]:
    """One for each predicate but auxiliaries and light verbs, in sentence order."""
    predicates = sorted(sentence.predicates, key=lambda predicate: predicate.index)
    clauses = nesting.with_light_verbs_merged(
        [Clause(sentence, verb) for verb in predicates if verb.sense not in AUXILIARY_SENSES]
    )
    return [_event(clause, clauses) for clause in clauses]


def _event(clause: Clause, clauses: Sequence[Clause]) -> Event:
    sentence, predicate = clause.sentence, clause.predicate
    start, end = sentence.characters(*predicate.pieces[0])
    holder = nesting.holder_of(clause, clauses)
    tensed = nesting.copula_of(clause, holder) or clause
    alternatives = nesting.alternatives_before(clause, clauses)
    arg0, arg0_head, arg0_meaning = _participant(clause, _agent(clause))
    arg1, arg1_head, arg1_meaning = _participant(clause, clause.pieces("ARG1"))
    arg2, arg2_head, arg2_meaning = _participant(clause, clause.pieces("ARG2"))
    return Event(
        sentence=sentence.text,
        predicate=join_words([clause.text_of(*piece) for piece in predicate.pieces]),
        lemma=_lemma(clause),
        pos=annotated_class(sentence, predicate),
        sense=predicate.sense,
        char_start=sentence.char_start + start,
        char_end=sentence.char_start + end,
        arg0=arg0,
        arg0_head=arg0_head,
        arg0_meaning=arg0_meaning,
        arg1=arg1,
        arg1_head=arg1_head,
        arg1_meaning=arg1_meaning,
        arg2=arg2,
        arg2_head=arg2_head,
        arg2_meaning=arg2_meaning,
        negated=any(map(polarity.is_negated, {clause, tensed, *alternatives})),
        modal=polarity.modal_of(clause) or polarity.modal_of(tensed),
        time=_modifiers(clause, "ARGM-TMP"),
        place=_modifiers(clause, "ARGM-LOC"),
        manner=_modifiers(clause, "ARGM-MNR"),
        cause=_modifiers(clause, "ARGM-CAU"),
        purpose=_modifiers(clause, "ARGM-PRP", "ARGM-PNC"),
        governor=_lemma(holder[0]) if holder else None,
        score=rounded(predicate.score),
    )


def _lemma(clause: Clause) -> str:
    return polarity.NEGATIVE_VERBS.get(clause.lemma, clause.lemma)


def _agent(clause: Clause) -> list[Argument]:
    return [_without_marker(clause, span) for span in clause.pieces("ARG0")]


def _without_marker(clause: Clause, span: Argument) -> Argument:
    first, *rest = clause.words_of(span)
    if first not in _AGENT_MARKERS or not rest or rest[0] == "far":
        return span
    heads = tuple(head for head in span.heads if head > span.start)
    return replace(span, start=span.start + 1, heads=heads)


def _participant(
    clause: Clause, pieces: Sequence[Argument]
) -> tuple[str | None, str | None, str | None]:
    """An argument's text, its head word and its meaning."""
    if not pieces:
        return None, None, None
    head = clause.head_of(pieces[0])
    head_word = None if head is None else clause.sentence.words[head]
    return clause.joined_text(pieces), head_word, pieces[0].meaning


def _modifiers(clause: Clause, *roles: str) -> str | None:
    """The text of the arguments with these roles, with semicolons between them."""
    groups: list[list[Argument]] = []
    for span in (span for role in roles for span in clause.pieces(role)):
        if span.role.startswith("C-") and groups:
            groups[-1].append(span)
        else:
            groups.append([span])
    return "; ".join(map(clause.joined_text, groups)) or None
