import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl_plugin import Predicate
from srl_plugin.decoding import Constraints, Decoder, Problem, TagSet
from srl_plugin.decoding.calibration import Calibration
from srl_plugin.decoding.spans import SpanDecoder, SpanProblem

TAGS = TagSet(["ARG0", "ARG1", "C-ARG1", "R-ARG0", "ARGM-TMP", "ARGM-NEG", "ARGM-MOD"])


def problem(size, predicate, *spans, **fields):
    """Each span is (role, start, end, probability), and a word that opens one has no other."""
    openings, ends = np.full((size, len(TAGS.roles)), 1e-12), np.eye(size) + 1e-12
    openings[:, 0] = 1
    for role, start, end, probability in spans:
        openings[start, [0, TAGS.roles.index(role)]] = 1 - probability + 1e-12, probability
        ends[start] = np.eye(size)[end - 1] + 1e-12
    return SpanProblem(np.log(openings), np.log(ends), predicate, **fields)


def decoded(problem, **settings):
    [chosen] = SpanDecoder(TAGS, Constraints().updated(settings), Calibration()).decode([problem])
    return [(TAGS.roles[span.role], span.start, span.end) for span in chosen.arguments]


def test_a_spans_score_is_that_it_opens_times_that_it_ends_there():
    scores = problem(3, Predicate(2), ("ARG0", 0, 2, 0.8))
    scores.ends[0] = np.log([0.25, 0.75, 1e-12])
    [span] = SpanDecoder(TAGS, Constraints(), Calibration()).decode([scores])[0].arguments
    assert (span.start, span.end, span.probability) == (0, 2, pytest.approx(0.6))
    assert decoded(scores, confidence=0.59) and not decoded(scores, confidence=0.61)


def test_of_two_overlapping_spans_the_likelier_stays_and_none_covers_the_predicate():
    spans = ("ARG0", 0, 2, 0.6), ("ARG1", 1, 3, 0.7), ("ARGM-TMP", 3, 6, 0.9)
    assert decoded(problem(6, Predicate(4), *spans)) == [("ARG1", 1, 3)]


def test_particles_become_pieces_unless_the_pieces_were_given():
    spans = ("V", 1, 3, 1), ("C-V", 0, 1, 0.9), ("C-V", 4, 5, 0.9)
    decoder = SpanDecoder(TAGS, Constraints(), Calibration())
    assert decoder.decode([problem(6, Predicate(1), *spans)])[0].pieces == ((1, 3), (4, 5))
    whole = Predicate(1, pieces=((1, 2), (5, 6)))
    assert decoder.decode([problem(6, whole, *spans)])[0].pieces == whole.pieces


def test_a_barred_roles_probability_goes_to_the_others():
    scores = problem(2, Predicate(1), barred=[TAGS.roles.index("ARG0")])
    scores.openings[0, [0, 3, 4]] = np.log([0.1, 0.6, 0.3])
    assert decoded(scores, confidence=0.7) == [("ARG1", 0, 1)]


def test_the_syntax_constraint_moves_an_end_or_drops_the_span():
    spans = ("ARG0", 0, 2, 0.9), ("ARG1", 4, 5, 0.9)
    scores = problem(5, Predicate(3), *spans, constituents={(0, 3)})
    scores.ends[0] = np.log([1e-12, 0.6, 0.4, 1e-12, 1e-12])
    assert decoded(scores, syntax="hard") == [("ARG0", 0, 3)]


@pytest.mark.parametrize("confidence", [0, 0.4, 0.99])
def test_no_confidence_drops_a_negation_or_a_modal(confidence):
    spans = ("ARGM-MOD", 0, 1, 0.35), ("ARGM-NEG", 1, 2, 0.35)
    expected = [span[:3] for span in spans]
    assert decoded(problem(3, Predicate(2), *spans), confidence=confidence) == expected

    rows = [{"B-ARGM-MOD": 0.35}, {"B-ARGM-NEG": 0.35}, {"B-V": 1}]
    tags = np.log([[row.get(tag, 0.04) for tag in TAGS.tags] for row in rows])
    [tagged] = Decoder(TAGS, Constraints(confidence=confidence)).label(
        [Problem(tags, Predicate(2))]
    )
    assert [(span.role, span.start, span.end) for span in tagged.arguments] == expected


ROLES = st.sampled_from(["ARG0", "ARG1", "C-ARG1", "R-ARG0", "ARGM-TMP"])


@given(
    st.lists(st.tuples(ROLES, st.floats(0.15, 0.99)), max_size=6),
    st.sampled_from([math.inf, 0.3]),
)
def test_the_kept_spans_are_the_best_subset_by_brute_force(rows, penalty):
    spans = [(role, at, at + 1, probability) for at, (role, probability) in enumerate(rows)]

    def value(subset):
        roles = [role for role, _, _ in subset]
        breaches = sum(
            (role in ("ARG0", "ARG1") and role in roles[:at])
            + (role == "C-ARG1" and "ARG1" not in roles[:at])
            + (role == "R-ARG0" and "ARG0" not in roles)
            for at, role in enumerate(roles)
        )
        gain = sum(math.log(rows[start][1] / 0.4) for _, start, _ in subset)
        return gain - (breaches and breaches * penalty)

    likely = [span[:3] for span in spans if span[3] > 0.4 + 1e-9]
    subsets = [subset for size in range(7) for subset in itertools.combinations(likely, size)]
    rules = dict.fromkeys(["unique_core", "continuation", "reference"], penalty)
    scores = problem(len(rows) + 1, Predicate(len(rows)), *spans)
    kept = decoded(scores, confidence=0.4 + 1e-9, **rules)
    assert value(kept) == pytest.approx(max(map(value, subsets)), abs=1e-6)


def test_calibration_recovers_the_true_probabilities_from_any_start():
    generator = np.random.default_rng(0)
    raw, truth, start = generator.uniform(0.1, 1, 40_000), Calibration(0.6, -0.4), Calibration(2, 1)
    is_right = generator.random(len(raw)) < [truth.apply(score) for score in raw]
    fitted = start.refitted([start.apply(score) for score in raw], is_right)
    assert fitted == pytest.approx(truth, abs=0.06)


def test_a_few_examples_hardly_move_a_calibration():
    assert Calibration().refitted([0.9, 0.6], [True, True]) == pytest.approx((1, 0), abs=0.03)
