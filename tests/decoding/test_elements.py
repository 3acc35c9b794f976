from itertools import combinations

import numpy as np
import pytest

from srl_plugin.decoding import Constraints
from srl_plugin.decoding.calibration import Calibration
from srl_plugin.decoding.elements import ElementScores, decode_elements

CORE, OTHER_CORE, PERIPHERAL = 1, 2, 3
CUT = Constraints(confidence=0.3)


def decoded(spans, pieces=0.1, constraints=CUT):
    """`spans` has (start, end, the probability of each element)."""
    openings, ends = np.full((8, 4), 1e-9), np.full((8, 8), 1e-9)
    openings[:, 0] = 1
    for start, end, probabilities in spans:
        openings[start, list(probabilities)] = list(probabilities.values())
        openings[start, 0], ends[start, end - 1] = 1.0001 - sum(probabilities.values()), 1
    scores = ElementScores(*map(np.log, (openings, ends, np.tile([1 - pieces, pieces], (8, 1)))))
    kept = decode_elements(scores, {CORE, OTHER_CORE}, constraints, Calibration())
    return [span[:3] for span in kept]


def test_a_core_element_comes_once_and_the_other_span_takes_its_next_best():
    spans = [(0, 1, {CORE: 0.9}), (2, 4, {CORE: 0.55, PERIPHERAL: 0.4})]
    assert decoded(spans) == [(0, 1, CORE), (2, 4, PERIPHERAL)]


@pytest.mark.parametrize(
    "options", [{"pieces": 0.9}, {"constraints": CUT.updated({"unique_core": "off"})}]
)
def test_it_comes_again_in_pieces_or_with_the_constraint_off(options):
    spans = [(0, 2, {CORE: 0.9}), (2, 3, {CORE: 0.8})]
    assert decoded(spans, **options) == [(0, 2, CORE), (2, 3, CORE)]


@pytest.mark.parametrize(("probability", "count"), [(0.7, 2), (0.4, 1)])
def test_only_a_likely_element_lies_inside_another(probability, count):
    assert len(decoded([(0, 4, {CORE: 0.9}), (2, 3, {PERIPHERAL: probability})])) == count


def test_spans_never_cross_or_open_together():
    rng = np.random.default_rng(0)
    for _ in range(200):
        spans = [
            (start, rng.integers(start + 1, 9), dict(enumerate(rng.dirichlet([0.3] * 3), 1)))
            for start in rng.choice(8, 4, replace=False)
        ]
        kept = decoded(spans)
        for (start, end, role), (later_start, later_end, later_role) in combinations(kept, 2):
            assert start < later_start and not later_start < end < later_end
            assert role != later_role or role == PERIPHERAL
