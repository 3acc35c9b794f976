"""Platt scaling: a network's probability p -> sigmoid(slope * logit(p) + bias)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# Probabilities are kept this far from 0 and 1, where the logit has no value.
_MARGIN = 1e-6
# How strongly a fit keeps to the earlier one. It matters only when there are few examples.
_PRIOR_STRENGTH = 20.0


class Calibration(NamedTuple):
    slope: float = 1.0
    bias: float = 0.0

    def apply(self, probability: float) -> float:
        return 1 / (1 + math.exp(-self.slope * _logit(probability) - self.bias))

    def refitted(self, scores: Sequence[float], is_right: Sequence[bool]) -> "Calibration":
        """The best fit to answers that this calibration scored, by logistic regression."""
        inputs = np.column_stack([[_logit(score) for score in scores], np.ones(len(scores))])
        unchanged = weights = np.array([1.0, 0.0])
        for _ in range(200):
            predicted = 1 / (1 + np.exp(-inputs @ weights))
            gradient = inputs.T @ (predicted - is_right) + _PRIOR_STRENGTH * (weights - unchanged)
            # With the most curvature that the loss can have, no step overshoots.
            curvature = inputs.T @ inputs / 4 + _PRIOR_STRENGTH * np.eye(2)
            weights = weights - np.linalg.solve(curvature, gradient)
        slope, bias = weights.tolist()
        return Calibration(slope * self.slope, slope * self.bias + bias)


def _logit(probability: float) -> float:
    probability = min(max(probability, _MARGIN), 1 - _MARGIN)
    return math.log(probability / (1 - probability))
