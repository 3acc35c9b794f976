"""A paired bootstrap over sentences, for the difference between two systems' F1."""

from collections import Counter
from dataclasses import astuple

import numpy as np

from srl_plugin.scoring.tally import Tally

RESAMPLES = 10_000


class PairedBootstrap:
    def __init__(self) -> None:
        # Sentences with the same six counts are interchangeable, which keeps memory flat.
        self._kinds: Counter[tuple[float, ...]] = Counter()

    def add(self, first: Tally, second: Tally) -> None:
        """Add one sentence's counts under each system."""
        self._kinds[astuple(first) + astuple(second)] += 1

    def figures(self) -> dict[str, float]:
        """The first system's F1 less the second's, with a 95% interval. The draws are seeded."""
        kinds, counts = map(np.array, zip(*sorted(self._kinds.items()), strict=True))
        rng = np.random.default_rng(0)
        shares = counts / counts.sum()
        draws = [rng.multinomial(counts.sum(), shares) @ kinds for _ in range(RESAMPLES)]
        totals = np.array([counts @ kinds, *draws]).reshape(-1, 2, 3)
        # Shape: (1 + RESAMPLES, 2)
        f1 = 2 * totals[..., 0] / np.maximum(totals[..., 1] + totals[..., 2], 1)
        differences = f1[:, 0] - f1[:, 1]
        low, high = np.percentile(differences[1:], [2.5, 97.5])
        values = (*f1[0], differences[0], low, high)
        return dict(
            zip(("f1", "other-f1", "difference", "low", "high"), map(float, values), strict=True)
        )
