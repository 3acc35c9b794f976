"""How a sentence's predicates bear on each other: light verbs, copulas and governors."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

from srl_plugin.annotation.roles import base_role, is_core
from srl_plugin.annotation.sentence import Argument
from srl_plugin.events.clause import Clause

_LINKS = ("ARGM-PRR", "ARGM-LVB")


def _holds(span: Argument, word: int | None) -> bool:
    return word is not None and span.start <= word < span.end


def with_light_verbs_merged(clauses: Sequence[Clause]) -> list[Clause]:
    """Give each light verb's arguments to its noun, as in "did not make a decision"."""
    if not any(clause.spans(*_LINKS) for clause in clauses):
        return list(clauses)
    merged = {clause: clause for clause in clauses}
    light: set[Clause] = set()
    for verb, noun in permutations(clauses, 2):
        if noun not in light and _supports(verb, noun):
            merged[noun] = _with_arguments_of(merged[noun], verb)
            light.add(verb)
    return [merged[clause] for clause in clauses if clause not in light]


def _supports(verb: Clause, noun: Clause) -> bool:
    if any(_holds(span, verb.index) for span in noun.spans("ARGM-LVB")):
        return True
    return any(verb.head_of(span) == noun.index for span in verb.spans("ARGM-PRR"))


def _with_arguments_of(noun: Clause, verb: Clause) -> Clause:
    """The noun with a light verb's arguments, but for the one that is the noun itself."""
    noun_roles = {base_role(span.role) for span in noun.predicate.arguments}
    further = [
        span
        for span in verb.predicate.arguments
        if base_role(span.role) not in {*noun_roles, *_LINKS} and not _holds(span, noun.index)
    ]
    arguments = (*noun.predicate.arguments, *further)
    merged = noun.predicate.changed(arguments=arguments, **_stance(noun, verb))
    return Clause(noun.wording, merged)


def _stance(noun: Clause, verb: Clause) -> dict[str, Any]:
    """The verb has the tense and the mood, but in "made no decision" the noun is what is denied."""
    of_noun, of_verb = noun.predicate, verb.predicate
    if of_verb.status is None:
        return {}
    is_denied = of_verb.status == "happened" and of_noun.negated
    return {
        "status": of_noun.status if is_denied else of_verb.status,
        "negated": of_verb.negated or of_noun.negated,
        "source": of_verb.source,
    }


def holder_of(clause: Clause, clauses: Sequence[Clause]) -> tuple[Clause, Argument] | None:
    """The predicate with the smallest argument that holds this one, unless this only modifies."""
    index = clause.index
    holders = [
        (other, span)
        for other in clauses
        if other is not clause
        for span in other.predicate.arguments
        if span.start <= index < span.end and base_role(span.role) not in _LINKS
    ]
    if not holders:
        return None
    # Of two that share an argument, as in "tried and failed to pay", the nearer.
    other, span = min(
        holders, key=lambda pair: (pair[1].end - pair[1].start, abs(pair[0].index - clause.index))
    )
    is_relative = any(_holds(span, pronoun.start) for pronoun in clause.references)
    return None if is_relative or _modifies(clause, other.head_of(span)) else (other, span)


def _modifies(clause: Clause, noun: int | None) -> bool:
    """Whether it modifies the noun, as in "the man she met", "a broken window" and 他买的书."""
    if noun is None or noun == clause.index:
        return False
    if "的" in clause.sentence.words[clause.index : noun] and not clause.is_copula:
        return True
    # The complement of a copula is the head of its clause.
    return any(
        _holds(span, noun) and not (clause.is_copula and span.start > clause.index)
        for span in clause.predicate.arguments
        if base_role(span.role) not in _LINKS
    )


def copula_of(clause: Clause, holder: tuple[Clause, Argument] | None) -> Clause | None:
    """The "is" of "is not happy", whose negation and modal are the adjective's too."""
    if holder is None or clause.predicate.pos == "verb":
        return None
    other, span = holder
    is_complement = is_core(base_role(span.role)) and span.start > other.index
    return (
        other if other.is_copula and is_complement and other.head_of(span) == clause.index else None
    )
