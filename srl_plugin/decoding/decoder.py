"""Decoding BIO tags, by the cheapest way that works: each word's best tag, Viterbi, or A*."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from srl_plugin.annotation import bio
from srl_plugin.annotation.sentence import Argument, Predicate
from srl_plugin.decoding import astar, viterbi
from srl_plugin.decoding.constraints import HARD, Constraints, RoleSpan, violations
from srl_plugin.decoding.tag_set import (
    BEGIN_TAGS,
    INSIDE_TAGS,
    OUTSIDE,
    OUTSIDE_TAG,
    VERB_CONTINUATION_ROLE,
    VERB_ROLE,
    TagSet,
    inside_tag,
    opening_tag,
    role_of,
)
from srl_plugin.decoding.viterbi import Lattice, Scores
from srl_plugin.errors import SrlError

SEARCH_BUDGET = 30_000

_VERB_ROLES = slice(VERB_ROLE, VERB_CONTINUATION_ROLE + 1)


class Problem(NamedTuple):
    # Shape: (num_words, num_tags), in the order of `TagSet.tags`.
    log_probabilities: Scores
    # None where the sequence has no place for the predicate itself.
    predicate: Predicate | None = None
    constituents: Collection[tuple[int, int]] | None = None


class Decoded(NamedTuple):
    spans: list[RoleSpan]
    # False if the search ran out of budget. The spans still obey every hard rule.
    exact: bool = True


class Decoder:
    """Finds the best spans for BIO tag scores, under the constraints."""

    def __init__(self, tag_set: TagSet, constraints: Constraints) -> None:
        self.tag_set = tag_set
        self.constraints = constraints
        self._bits = astar.RuleBits(tag_set, constraints)

    def decode(self, problems: Sequence[Problem]) -> list[Decoded]:
        """The best spans for each problem. No answer depends on the other problems."""
        if self.constraints.syntax and any(problem.constituents is None for problem in problems):
            raise SrlError('the syntax constraint needs a bracketed "tree"')
        answers = [Decoded(_best_tags(problem.log_probabilities)) for problem in problems]
        unsettled = [
            number
            for number, (problem, (spans, _)) in enumerate(zip(problems, answers, strict=True))
            if not self._covers_predicate(spans, problem)
            or self.violated(spans, problem.constituents)
        ]
        if unsettled:
            lattices = [self._lattice(problems[number]) for number in unsettled]
            futures = viterbi.best_futures(lattices)
            for number, lattice, future in zip(unsettled, lattices, futures, strict=True):
                answers[number] = self._search(problems[number], lattice, future)
        if self.constraints.confidence:
            answers = list(map(self._confident, answers, problems))
        return answers

    def _confident(self, answer: Decoded, problem: Problem) -> Decoded:
        """Drop the spans that are less likely than the confidence, since they cost F1."""
        kept = [
            span
            for span in answer.spans
            if not self.tag_set.can_cut[span.role]
            or _likelihood(span, problem.log_probabilities) >= self.constraints.confidence
        ]
        if len(kept) == len(answer.spans):
            return answer
        return Decoded(self._repaired(kept, problem), answer.exact)

    def label(
        self,
        problems: Sequence[Problem],
        meaning: Callable[[str | None, str], str | None] = lambda sense, role: None,
    ) -> list[Predicate]:
        """Each problem's predicate, with its answer as pieces and arguments."""
        predicates = []
        for (scores, predicate, _), answer in zip(problems, self.decode(problems), strict=True):
            assert predicate is not None
            spans = [
                self.argument(span, scores, meaning(predicate.sense, self.tag_set.roles[span.role]))
                for span in answer.spans
            ]
            predicate = bio.with_spans(predicate, spans)
            predicates.append(predicate if answer.exact else replace(predicate, exact=False))
        return predicates

    def argument(self, span: RoleSpan, scores: Scores, meaning: str | None = None) -> Argument:
        """A span as an argument, scored by the geometric mean of its tags' probabilities."""
        first, *later = _tag_scores(span, scores)
        score = math.exp((first + sum(later)) / (span.end - span.start))
        role = self.tag_set.roles[span.role]
        return Argument(role, span.start, span.end, score=score, meaning=meaning)

    def violated(
        self, spans: list[RoleSpan], constituents: Collection[tuple[int, int]] | None
    ) -> list[tuple[str, RoleSpan]]:
        """Each violation of a constraint that is not off."""
        return [
            (rule, span)
            for rule, span in violations(spans, self.tag_set, constituents)
            if getattr(self.constraints, rule)
        ]

    def _covers_predicate(self, spans: list[RoleSpan], problem: Problem) -> bool:
        """Whether the V spans are the given pieces. One word may grow: "gave ... up"."""
        predicate = problem.predicate
        if predicate is None or not self.constraints.predicate:
            return True
        verb_spans = [span for span in spans if span.role <= VERB_CONTINUATION_ROLE]
        roles = [VERB_ROLE] + [VERB_CONTINUATION_ROLE] * (len(verb_spans) - 1)
        if [span.role for span in verb_spans] != roles or any(span.is_stray for span in verb_spans):
            return False
        if predicate.is_one_word:
            return verb_spans[0].start == predicate.index
        return tuple((span.start, span.end) for span in verb_spans) == predicate.pieces

    def _lattice(self, problem: Problem) -> Lattice:
        """Scores by role, with every path that fails `_covers_predicate` masked out."""
        scores, predicate = problem.log_probabilities, problem.predicate
        begin, stay = np.empty((2, len(scores), len(self.tag_set.roles)))
        begin[:, 1:], stay[:, 1:] = scores[:, BEGIN_TAGS], scores[:, INSIDE_TAGS]
        # O always stays possible, so that some path obeys the rules.
        begin[:, OUTSIDE], stay[:, OUTSIDE] = np.maximum(scores[:, OUTSIDE_TAG], -1e9), -np.inf
        stray = None if self.constraints.bio == HARD else stay - self.constraints.bio

        if predicate is not None and self.constraints.predicate:
            closed = slice(predicate.index if predicate.is_one_word else None)
            begin[closed, _VERB_ROLES] = stay[closed, _VERB_ROLES] = begin[:, VERB_ROLE] = -np.inf
            for number, (start, end) in enumerate(predicate.pieces):
                role = VERB_CONTINUATION_ROLE if number else VERB_ROLE
                begin[start:end] = stay[start:end] = -np.inf
                begin[start, role] = stay[start + 1 : end, role] = 0.0
                if stray is not None:
                    stray[start:end] = stray[:, _VERB_ROLES] = -np.inf
        return Lattice(begin, stray, stay)

    def _search(self, problem: Problem, lattice: Lattice, future: Scores) -> Decoded:
        spans = viterbi.best_spans(lattice, future)
        if all(rule == "bio" for rule, _ in self.violated(spans, problem.constituents)):
            return Decoded(spans)
        constituents = problem.constituents if self.constraints.syntax else None
        search = astar.Search(lattice, future, self.constraints, self._bits, constituents)
        best = search.run(SEARCH_BUDGET)
        return Decoded(self._repaired(spans, problem), False) if best is None else Decoded(best)

    def _repaired(self, spans: list[RoleSpan], problem: Problem) -> list[RoleSpan]:
        """Drop the spans that break a hard rule, and then any that depended on them."""
        while faulty := {
            span
            for rule, span in self.violated(spans, problem.constituents)
            if getattr(self.constraints, rule) == HARD
        }:
            spans = [span for span in spans if span not in faulty]
        return spans


def _tag_scores(span: RoleSpan, scores: Scores) -> list[float]:
    """The log-probability of each of the span's tags."""
    role, start, end, is_stray = span
    first = scores.item(start, opening_tag(role, is_stray))
    return [first, *scores[start + 1 : end, inside_tag(role)].tolist()]


def _likelihood(span: RoleSpan, scores: Scores) -> float:
    """The probability of its weakest tag, times the probability that it stops where it does."""
    weakest = math.exp(min(_tag_scores(span, scores)))
    if span.end == len(scores):
        return weakest
    goes_on = math.exp(scores.item(span.end, inside_tag(span.role)))
    return weakest * (1 - goes_on)


def _best_tags(scores: Scores) -> list[RoleSpan]:
    """The spans that each word's best tag spells."""
    spans = []
    role, start, is_stray = OUTSIDE, 0, False
    for word, tag in enumerate([*scores.argmax(axis=1).tolist(), OUTSIDE_TAG]):
        if tag != inside_tag(role):
            if role != OUTSIDE:
                spans.append(RoleSpan(role, start, word, is_stray))
            role, start = role_of(tag), word
            is_stray = tag == inside_tag(role)
    return spans
