"""A* from left to right, for the rules that Viterbi cannot see (He et al. 2017).

It maximises the summed log-probabilities less the penalties. The estimate of the words to come is
their Viterbi score, which ignores those penalties and so is never too low. Prefixes with the same
state are merged, and a prefix's successors enter the queue one at a time, best first.
"""

from collections.abc import Collection
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any, NamedTuple

import numpy as np

from srl_plugin.decoding.constraints import Constraints, RoleSpan
from srl_plugin.decoding.tag_set import OUTSIDE, VERB_CONTINUATION_ROLE, TagSet
from srl_plugin.decoding.viterbi import Lattice, Scores

# What a queue entry does to its prefix. From 0 up, it opens the span of that rank.
_STAY, _EXPAND = -1, -2
# The start of an open span that has no syntax penalty left to pay.
_SETTLED = -1


class _Prefix(NamedTuple):
    """A labelling of the first words. Penalties to come depend only on its first five fields."""

    length: int
    role: int
    start: int
    seen: int
    # The base of each R- span whose base has not been seen yet.
    awaited: tuple[int, ...]
    score: float
    # The spans so far as a linked list: (role, start, is_stray, earlier spans).
    history: Any


class RuleBits:
    """The role masks of a `TagSet`, cleared for rules that are off so that more prefixes merge."""

    def __init__(self, tag_set: TagSet, constraints: Constraints) -> None:
        off = [0] * len(tag_set.roles)
        self.core = tag_set.core_bit if constraints.unique_core else off
        self.continued = tag_set.continued_bit if constraints.continuation else off
        self.referenced = tag_set.referenced_bit if constraints.reference else off
        asked_about = {*self.core, *self.continued, *self.referenced}
        self.role = [bit if bit in asked_about else 0 for bit in tag_set.role_bit]


class Search:
    """One run of A* over one sequence."""

    def __init__(
        self,
        lattice: Lattice,
        future: Scores,
        constraints: Constraints,
        bits: RuleBits,
        constituents: Collection[tuple[int, int]] | None,
    ) -> None:
        self._stay, self._future = lattice.stay, future
        self._constraints, self._bits, self._constituents = constraints, bits, constituents
        self._last_end = dict(sorted(constituents or ()))
        self._num_words, self._num_roles = future.shape
        # Shape: (num_words, num_moves). Move r opens role r; move num_roles + r does so with I-.
        self._moves, self._estimates = lattice.begin, lattice.begin + future
        if lattice.stray is not None:
            self._moves = np.hstack([self._moves, lattice.stray])
            self._estimates = np.hstack([self._estimates, lattice.stray + future])
        self._ranked = np.argsort(-self._estimates, axis=1)
        self._queue: list[tuple[float, int, int, _Prefix, int]] = []
        self._tickets = count()

    def run(self, budget: int) -> list[RoleSpan] | None:
        """The best spans, or None if `budget` steps are too few to prove them so."""
        expanded = set()
        self._push_opening(_Prefix(0, OUTSIDE, _SETTLED, 0, (), 0.0, None), 0)
        for _ in range(budget):
            if not self._queue:
                break
            _, _, _, prefix, action = heappop(self._queue)
            if action != _EXPAND:
                prefix, penalty = (
                    self._stayed(prefix) if action == _STAY else self._opened(prefix, action)
                )
                if prefix.length == self._num_words:
                    penalty += self._closing_cost(prefix)
                    penalty += sum(self._constraints.reference for _ in prefix.awaited)
                if penalty:
                    # It was queued without this penalty, so it has to wait its turn again.
                    rest = self._future.item(prefix.length - 1, prefix.role)
                    self._push(prefix._replace(score=prefix.score - penalty), _EXPAND, rest)
                    continue
            word, role = prefix.length, prefix.role
            if word == self._num_words:
                return self._spans(prefix)
            state = prefix[:5]
            if state not in expanded:
                expanded.add(state)
                self._push_opening(prefix, 0)
                self._push(
                    prefix, _STAY, self._stay.item(word, role) + self._future.item(word, role)
                )
        return None

    def _push(self, prefix: _Prefix, action: int, estimate: float) -> None:
        bound = prefix.score + estimate
        if bound > -inf:
            # Ties go to the longest prefix, so that flat scores do not spread the search sideways.
            heappush(self._queue, (-bound, -prefix.length, next(self._tickets), prefix, action))

    def _push_opening(self, prefix: _Prefix, rank: int) -> None:
        estimate = self._estimates.item(prefix.length, self._ranked.item(prefix.length, rank))
        self._push(prefix, rank, estimate - self._closing_cost(prefix))

    def _closing_cost(self, prefix: _Prefix) -> float:
        if prefix.start == _SETTLED or (prefix.start, prefix.length) in (self._constituents or ()):
            return 0.0
        return self._constraints.syntax

    def _stayed(self, prefix: _Prefix) -> tuple[_Prefix, float]:
        word, role, start, seen, awaited, score, history = prefix
        penalty = 0.0
        # Past the last constituent with this start, the penalty is certain: pay it now.
        if start != _SETTLED and word >= self._last_end.get(start, 0):
            penalty, start = self._constraints.syntax, _SETTLED
        score += self._stay.item(word, role)
        return _Prefix(word + 1, role, start, seen, awaited, score, history), penalty

    def _opened(self, prefix: _Prefix, rank: int) -> tuple[_Prefix, float]:
        word, previous_role, _, seen, awaited, score, history = prefix
        if rank + 1 < self._ranked.shape[1]:
            self._push_opening(prefix, rank + 1)
        move = self._ranked.item(word, rank)
        is_stray, role = move >= self._num_roles, move % self._num_roles
        bits = self._bits

        # I-X after X stays in the span: it cannot open another.
        penalty = inf if is_stray and role == previous_role else 0.0
        if bits.core[role] & seen:
            penalty += self._constraints.unique_core
        if bits.continued[role] & ~seen:
            penalty += self._constraints.continuation
        seen |= bits.role[role]
        if awaited or bits.referenced[role]:
            awaited = tuple(sorted(bit for bit in (*awaited, bits.referenced[role]) if bit & ~seen))

        is_checked = self._constituents is not None and role > VERB_CONTINUATION_ROLE
        score += self._moves.item(word, move) - self._closing_cost(prefix)
        history = (role, word, is_stray, history)
        start = word if is_checked else _SETTLED
        return _Prefix(word + 1, role, start, seen, awaited, score, history), penalty

    def _spans(self, prefix: _Prefix) -> list[RoleSpan]:
        spans = []
        end, history = self._num_words, prefix.history
        while history is not None:
            role, start, is_stray, history = history
            if role != OUTSIDE:
                spans.append(RoleSpan(role, start, end, is_stray))
            end = start
        return spans[::-1]
