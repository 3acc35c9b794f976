"""Viterbi over BIO tags, run from the right so that its scores also guide A*.

A word either opens a span of role r, with score open[t, r], or stays in the span of the word
before, with score stay[t, r]. "Outside" is a role whose spans are one word long. With rest[t, r]
the best score of words t and later, given that word t - 1 has role r:

    rest[t, r] = max(stay[t, r] + rest[t + 1, r],  max over s of open[t, s] + rest[t + 1, s])

That is linear in the number of tags, where a full transition matrix is quadratic.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srl_plugin.decoding.constraints import RoleSpan
from srl_plugin.decoding.tag_set import OUTSIDE

Scores = NDArray[np.floating]


class Lattice(NamedTuple):
    """One sequence's scores. Shapes: (num_words, num_roles)."""

    # Opening a span with B-, and with a stray I- (its penalty included; None if BIO is hard).
    begin: Scores
    stray: Scores | None
    stay: Scores

    @property
    def open(self) -> Scores:
        return self.begin if self.stray is None else np.maximum(self.begin, self.stray)


def best_futures(lattices: Sequence[Lattice]) -> list[Scores]:
    """For each lattice, rest[t + 1, r] in row t. Lattices run side by side, aligned at the end."""
    order = sorted(range(len(lattices)), key=lambda number: -len(lattices[number].stay))
    lengths = [len(lattices[number].stay) for number in order]
    # Shape: (longest, num_lattices, num_roles); row 0 is each lattice's last word.
    shape = (lengths[0], len(order), lattices[0].stay.shape[1])
    opens, stays, futures = np.empty(shape), np.empty(shape), np.zeros(shape)
    for column, number in enumerate(order):
        opens[: lengths[column], column] = lattices[number].open[::-1]
        stays[: lengths[column], column] = lattices[number].stay[::-1]
    active = len(order)
    for step in range(lengths[0] - 1):
        while lengths[active - 1] <= step + 1:
            active -= 1
        rest = futures[step, :active]
        fresh = (opens[step, :active] + rest).max(axis=1, keepdims=True)
        np.maximum(stays[step, :active] + rest, fresh, out=futures[step + 1, :active])
    columns = {number: column for column, number in enumerate(order)}
    return [
        futures[: len(lattice.stay), columns[number]][::-1]
        for number, lattice in enumerate(lattices)
    ]


def best_spans(lattice: Lattice, future: Scores) -> list[RoleSpan]:
    """The spans of the best path, by following `best_futures` from the left."""
    opening = lattice.open + future
    best_scores = opening.max(axis=1).tolist()
    spans: list[RoleSpan] = []
    role, start, is_stray = OUTSIDE, 0, False
    for word, best_role in enumerate(opening.argmax(axis=1).tolist()):
        if role != OUTSIDE:
            if lattice.stay[word, role] + future[word, role] >= best_scores[word]:
                continue
            spans.append(RoleSpan(role, start, word, is_stray))
        role, start = best_role, word
        is_stray = lattice.stray is not None and bool(
            lattice.stray[word, role] > lattice.begin[word, role]
        )
    if role != OUTSIDE:
        spans.append(RoleSpan(role, start, len(best_scores), is_stray))
    return spans
