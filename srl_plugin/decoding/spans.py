"""Scores of whole spans -> arguments, through the shared decoder.

A span model gives each word the probability that an argument with role r opens there, and the
probability of each word where it would then end:

    P(r, i, j) = P(r opens at i) P(it ends at j | it opens at i)

Each word proposes its likeliest span. Of two that overlap the likelier stays, and then those under
the confidence are cut. What is left is a short sequence in which each span is kept or dropped. If
keeping them all breaks a constraint, that sequence is decoded like any other.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srl_plugin.annotation.sentence import Predicate, Span
from srl_plugin.decoding.calibration import Calibration
from srl_plugin.decoding.constraints import HARD, Constraints, RoleSpan
from srl_plugin.decoding.decoder import Decoder, Problem
from srl_plugin.decoding.tag_set import (
    OUTSIDE,
    OUTSIDE_TAG,
    VERB_CONTINUATION_ROLE,
    VERB_ROLE,
    TagSet,
    opening_tag,
)
from srl_plugin.decoding.viterbi import Scores

# No span that is less likely than this is proposed.
LEAST_PROBABILITY = 0.1
# The confidence does not apply to a particle, a negation or a modal. They need this much.
UNCUT_PROBABILITY = 0.3
_MOST_OUTSIDE = math.log(1 - LEAST_PROBABILITY)


class SpanProblem(NamedTuple):
    # Log-probabilities. Shapes: (num_words, num_roles), and (num_words, num_words)
    openings: Scores
    ends: Scores
    predicate: Predicate
    # The roles that the predicate's sense does not have.
    barred: Sequence[int] = ()
    constituents: Collection[Span] | None = None


class ScoredSpan(NamedTuple):
    start: int
    end: int
    role: int
    probability: float


class Chosen(NamedTuple):
    pieces: tuple[Span, ...]
    arguments: list[ScoredSpan]
    exact: bool


class SpanDecoder:
    """Chooses a predicate's pieces and arguments from the scores of a span model."""

    def __init__(self, tag_set: TagSet, constraints: Constraints, calibration: Calibration) -> None:
        self._tag_set, self._constraints, self._calibration = tag_set, constraints, calibration
        self._decoder = Decoder(tag_set, replace(constraints, bio=HARD, confidence=0.0))
        least = max(constraints.confidence, 1e-9)
        self._cuts = [least if can_cut else UNCUT_PROBABILITY for can_cut in tag_set.can_cut]

    def decode(self, problem: SpanProblem) -> Chosen:
        predicate = problem.predicate
        pieces = list(predicate.pieces)
        if predicate.is_one_word:
            pieces = [(predicate.index, int(problem.ends[predicate.index].argmax()) + 1)]

        taken, arguments = pieces.copy(), []
        for span in sorted(self._proposals(problem), key=lambda span: -span.probability):
            if any(span.start < end and start < span.end for start, end in taken):
                continue
            taken.append((span.start, span.end))
            if span.probability < self._cuts[span.role]:
                continue
            if span.role > VERB_CONTINUATION_ROLE:
                arguments.append(span)
            elif predicate.is_one_word and span.start > predicate.index:
                pieces.append((span.start, span.end))
        return Chosen(tuple(pieces), *self._constrained(sorted(arguments), problem))

    def _proposals(self, problem: SpanProblem) -> list[ScoredSpan]:
        """The likeliest span of each word where one may well open."""
        may_open = problem.openings[:, OUTSIDE] < _MOST_OUTSIDE
        may_open[problem.predicate.index] = False
        [starts] = may_open.nonzero()
        # Shape: (num_starts, num_roles)
        odds = np.exp(problem.openings[starts])
        if problem.barred:
            odds[:, problem.barred] = 0
        totals = odds.sum(axis=1).tolist()
        odds[:, OUTSIDE] = odds[:, VERB_ROLE] = 0
        roles, lasts = odds.argmax(axis=1).tolist(), self._last_words(problem, starts)
        proposals = []
        for row, (start, role, last) in enumerate(zip(starts.tolist(), roles, lasts, strict=True)):
            opens = odds.item(row, role) / max(totals[row], 1e-30)
            probability = opens * math.exp(problem.ends.item(start, last))
            if probability >= LEAST_PROBABILITY:
                calibrated = self._calibration.apply(probability)
                proposals.append(ScoredSpan(start, last + 1, role, calibrated))
        return proposals

    def _last_words(self, problem: SpanProblem, starts: NDArray[np.intp]) -> list[int]:
        ends = problem.ends[starts]
        if problem.constituents is not None:
            for row, start in zip(ends, starts.tolist(), strict=True):
                misfits = [
                    (start, last + 1) not in problem.constituents for last in range(len(row))
                ]
                # A finite penalty leaves some end to choose, even where no constituent starts.
                row[misfits] -= min(self._constraints.syntax, 1e3)
        return ends.argmax(axis=1).tolist()

    def _constrained(
        self, spans: list[ScoredSpan], problem: SpanProblem
    ) -> tuple[list[ScoredSpan], bool]:
        """The spans to keep, and whether that choice is proved the best."""
        constituents = None
        if problem.constituents is not None:
            fitting = (row for row, span in enumerate(spans) if span[:2] in problem.constituents)
            constituents = {(row, row + 1) for row in fitting}
        all_kept = [RoleSpan(span.role, row, row + 1) for row, span in enumerate(spans)]
        if not self._decoder.breaches(all_kept, constituents):
            return spans, True
        # Keeping a span gains the log of how far above its cut it is.
        scores = np.full((len(spans), len(self._tag_set)), -np.inf)
        for row, span in zip(scores, spans, strict=True):
            row[OUTSIDE_TAG] = math.log(self._cuts[span.role])
            row[opening_tag(span.role, is_stray=False)] = math.log(span.probability)
        [answer] = self._decoder.decode([Problem(scores, None, constituents)])
        return [spans[kept.start] for kept in answer.spans], answer.exact
