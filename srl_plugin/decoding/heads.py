"""Role scores for each word as a head -> argument spans, through the shared decoder.

The words that prefer a role to "none" form a short sequence, which is decoded like any other. B-X
starts an argument at a head. I-X adds a head to the argument before it, and is possible only where
their spans touch. So the constraints count spans, and the best choice that obeys them wins.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from srl_plugin.annotation.head_spans import Widener, can_have_several_heads
from srl_plugin.annotation.sentence import Predicate, Sentence, Span
from srl_plugin.decoding.constraints import HARD, Constraints
from srl_plugin.decoding.decoder import Decoder, Problem
from srl_plugin.decoding.tag_set import (
    BEGIN_TAGS,
    INSIDE_TAGS,
    OUTSIDE,
    OUTSIDE_TAG,
    VERB_CONTINUATION_ROLE,
    VERB_ROLE,
    TagSet,
)
from srl_plugin.decoding.viterbi import Scores

# Joining two touching heads and keeping them apart score the same. This prefers joining.
_TIE_BREAK = 1e-6


class HeadDecoder:
    """Chooses each predicate's argument heads, and widens them into spans."""

    def __init__(self, tag_set: TagSet, constraints: Constraints) -> None:
        self._decoder = Decoder(tag_set, replace(constraints, bio=HARD))
        self._can_join = np.array([can_have_several_heads(role) for role in tag_set.roles[1:]])

    def label(
        self, sentence: Sentence, predicates: Sequence[Predicate], scores: Sequence[Scores]
    ) -> list[Predicate]:
        """Give each predicate its arguments. `scores[i]` is (num_words, num_roles); 0 is "none"."""
        widener = Widener(sentence)
        constituents = None
        if self._decoder.constraints.syntax:
            # These spans come from the dependency tree, so a bracketed tree says more.
            constituents = sentence.constituents or sentence.phrases
        candidates, problems = [], []
        for predicate, role_scores in zip(predicates, scores, strict=True):
            wanting = np.flatnonzero(role_scores.argmax(axis=1) > VERB_CONTINUATION_ROLE).tolist()
            heads = [word for word in wanting if word not in predicate.word_indices]
            candidates.append(heads)
            problems.append(self._problem(widener, predicate, heads, role_scores, constituents))

        labelled = []
        answers = self._decoder.decode(problems)
        for predicate, heads, problem, answer in zip(
            predicates, candidates, problems, answers, strict=True
        ):
            groups = [tuple(heads[span.start : span.end]) for span in answer.spans]
            # A head that lost its role gives its words back to the argument above it.
            extents = widener.extents(predicate, {head for group in groups for head in group})
            arguments = (
                replace(
                    self._decoder.argument(span, problem.log_probabilities),
                    start=extents[group[0]][0],
                    end=extents[group[-1]][1],
                    heads=group,
                )
                for span, group in zip(answer.spans, groups, strict=True)
            )
            trimmed = tuple(map(widener.trimmed, arguments))
            labelled.append(replace(predicate, arguments=trimmed, exact=answer.exact))
        return labelled

    def _problem(
        self,
        widener: Widener,
        predicate: Predicate,
        heads: list[int],
        scores: Scores,
        constituents: Collection[Span] | None,
    ) -> Problem:
        extents = widener.extents(predicate, heads)
        spans = [extents[head] for head in heads]
        # Shape: (num_heads, num_tags)
        tags = np.full((len(heads), len(self._decoder.tag_set)), -np.inf)
        roles = scores[heads, 1:].astype(float)
        roles[:, VERB_ROLE - 1 : VERB_CONTINUATION_ROLE] = -np.inf
        tags[:, OUTSIDE_TAG], tags[:, BEGIN_TAGS] = scores[heads, OUTSIDE], roles - _TIE_BREAK
        for row in range(1, len(heads)):
            if widener.touch(predicate, spans[row - 1], spans[row]):
                tags[row, INSIDE_TAGS] = np.where(self._can_join, roles[row], -np.inf)
        if constituents is not None:
            bare = [
                widener.trimmed_extent(span, head) for span, head in zip(spans, heads, strict=True)
            ]
            constituents = {
                (first, last + 1)
                for first, (start, _) in enumerate(bare)
                for last, (_, end) in enumerate(bare)
                if (start, end) in constituents
            }
        return Problem(tags, None, constituents)
