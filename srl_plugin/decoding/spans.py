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
MOST_OUTSIDE = math.log(1 - LEAST_PROBABILITY)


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


def last_word(
    ends: Scores, start: int, constituents: Collection[Span] | None, syntax_penalty: float
) -> int:
    """Where the span that opens at `start` most likely ends."""
    if constituents is not None:
        misfits = [(start, last + 1) not in constituents for last in range(len(ends))]
        # A finite penalty leaves some end to choose, even where no constituent starts.
        ends = np.where(misfits, ends - min(syntax_penalty, 1e3), ends)
    return int(ends.argmax())


class SpanDecoder:
    """Chooses a predicate's pieces and arguments from the scores of a span model."""

    def __init__(self, tag_set: TagSet, constraints: Constraints, calibration: Calibration) -> None:
        self._tag_set, self._constraints, self._calibration = tag_set, constraints, calibration
        self._decoder = Decoder(tag_set, replace(constraints, bio=HARD, confidence=0.0))
        least = max(constraints.confidence, 1e-9)
        self._cuts = [least if can_cut else UNCUT_PROBABILITY for can_cut in tag_set.can_cut]

    def decode(self, problems: Sequence[SpanProblem]) -> list[Chosen]:
        return list(map(self._chosen, problems, self._proposals(problems))) if problems else []

    def _chosen(self, problem: SpanProblem, proposals: list[ScoredSpan]) -> Chosen:
        predicate = problem.predicate
        pieces = list(predicate.pieces)
        if predicate.is_one_word:
            pieces = [(predicate.index, int(problem.ends[predicate.index].argmax()) + 1)]

        taken, arguments = pieces.copy(), []
        for span in sorted(proposals, key=lambda span: -span.probability):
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

    def _proposals(self, problems: Sequence[SpanProblem]) -> list[list[ScoredSpan]]:
        """The likeliest span of each word where one may well open.

        All the problems' words are taken together, since one has too few to be worth NumPy's time.
        """
        lengths = [len(problem.openings) for problem in problems]
        firsts = np.cumsum(lengths) - lengths
        openings = np.concatenate([problem.openings for problem in problems])
        may_open = openings[:, OUTSIDE] < MOST_OUTSIDE
        may_open[firsts + [problem.predicate.index for problem in problems]] = False
        [words] = may_open.nonzero()
        owners = np.searchsorted(firsts, words, side="right") - 1

        is_barred = np.zeros((len(problems), openings.shape[1]), bool)
        barred = [(row, role) for row, problem in enumerate(problems) for role in problem.barred]
        is_barred[tuple(np.array(barred, int).reshape(-1, 2).T)] = True
        # Shape: (num_words_that_may_open, num_roles)
        odds = np.where(is_barred[owners], 0, np.exp(openings[words]))
        totals = odds.sum(axis=1).tolist()
        odds[:, OUTSIDE] = odds[:, VERB_ROLE] = 0
        best_roles, best_odds = odds.argmax(axis=1).tolist(), odds.max(axis=1).tolist()

        proposals: list[list[ScoredSpan]] = [[] for _ in problems]
        starts = (words - firsts[owners]).tolist()
        for row, (owner, start) in enumerate(zip(owners.tolist(), starts, strict=True)):
            problem = problems[owner]
            last = last_word(
                problem.ends[start], start, problem.constituents, self._constraints.syntax
            )
            opens = best_odds[row] / max(totals[row], 1e-30)
            probability = opens * math.exp(problem.ends.item(start, last))
            if probability >= LEAST_PROBABILITY:
                calibrated = self._calibration.apply(probability)
                proposals[owner].append(ScoredSpan(start, last + 1, best_roles[row], calibrated))
        return proposals

    def _constrained(
        self, spans: list[ScoredSpan], problem: SpanProblem
    ) -> tuple[list[ScoredSpan], bool]:
        """The spans to keep, and whether that choice is proved the best."""
        constituents = None
        if problem.constituents is not None:
            fitting = (row for row, span in enumerate(spans) if span[:2] in problem.constituents)
            constituents = {(row, row + 1) for row in fitting}
        all_kept = [RoleSpan(span.role, row, row + 1) for row, span in enumerate(spans)]
        if not self._decoder.violated(all_kept, constituents):
            return spans, True
        # Keeping a span gains the log of how far above its cut it is.
        scores = np.full((len(spans), len(self._tag_set)), -np.inf)
        for row, span in zip(scores, spans, strict=True):
            row[OUTSIDE_TAG] = math.log(self._cuts[span.role])
            row[opening_tag(span.role, is_stray=False)] = math.log(span.probability)
        [answer] = self._decoder.decode([Problem(scores, None, constituents)])
        return [spans[kept.start] for kept in answer.spans], answer.exact
