"""Scores of whole spans -> a target's frame elements.

Spans are scored as in `spans.py`. FrameNet's differ from PropBank's in three ways: an element may
be the target itself, one may lie inside another, and the pieces of one all have its plain name.
"""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from srl_plugin.annotation.sentence import Span
from srl_plugin.decoding.calibration import Calibration
from srl_plugin.decoding.constraints import Constraints
from srl_plugin.decoding.spans import LEAST_PROBABILITY, MOST_OUTSIDE, ScoredSpan, last_word
from srl_plugin.decoding.tag_set import OUTSIDE
from srl_plugin.decoding.viterbi import Scores

# Two spans nest, or are pieces of one core element, only where that is more likely than not.
_LIKELY = 0.5


class ElementScores(NamedTuple):
    # Log-probabilities. Shapes: (num_words, 1 + num_elements), and (num_words, num_words)
    openings: Scores
    ends: Scores
    # That a span which opens at a word is its element's whole, or a piece. Shape: (num_words, 2)
    pieces: Scores


def decode_elements(
    scores: ElementScores,
    core: Collection[int],
    constraints: Constraints,
    calibration: Calibration,
    constituents: Collection[Span] | None = None,
) -> list[ScoredSpan]:
    """Takes spans from the likeliest down. `core` has the columns of the frame's core elements.

    A span whose likeliest element is core, and already taken, may still get another element.
    """
    kept: list[ScoredSpan] = []
    for span in _proposals(scores, constraints.syntax, calibration, constituents):
        if span.probability < constraints.confidence:
            break
        if not all(_can_both_stand(span, other) for other in kept):
            continue
        same_role = [other for other in kept if other.role == span.role]
        if same_role and span.role in core and not _are_pieces([span, *same_role], scores.pieces):
            penalised = span.probability * math.exp(-constraints.unique_core)
            if penalised <= constraints.confidence:
                continue
        kept.append(span)
    return sorted(kept)


def _proposals(
    scores: ElementScores,
    syntax_penalty: float,
    calibration: Calibration,
    constituents: Collection[Span] | None,
) -> list[ScoredSpan]:
    """Each word's likeliest span with each element that it may well have, the likeliest first."""
    proposals = []
    for start in np.flatnonzero(scores.openings[:, OUTSIDE] < MOST_OUTSIDE).tolist():
        last = last_word(scores.ends[start], start, constituents, syntax_penalty)
        fit = scores.ends.item(start, last)
        if constituents is not None and (start, last + 1) not in constituents:
            fit -= syntax_penalty
        for role, opens in enumerate(scores.openings[start].tolist()):
            if role != OUTSIDE and (probability := math.exp(opens + fit)) >= LEAST_PROBABILITY:
                proposals.append(ScoredSpan(start, last + 1, role, calibration.apply(probability)))
    return sorted(proposals, key=lambda span: -span.probability)


def _can_both_stand(span: ScoredSpan, likelier: ScoredSpan) -> bool:
    if span.end <= likelier.start or likelier.end <= span.start:
        return True
    outer, inner = sorted((span, likelier))
    is_nested = outer.start < inner.start and inner.end <= outer.end
    return is_nested and span.role != likelier.role and span.probability > _LIKELY


def _are_pieces(spans: Sequence[ScoredSpan], pieces: Scores) -> bool:
    """As "the man" and "who" are, in "the man who left"."""
    return sum(math.exp(pieces.item(span.start, 1)) for span in spans) / len(spans) > _LIKELY
