import itertools
import math
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srl_plugin import Predicate, SrlError
from srl_plugin.annotation.sentence import runs
from srl_plugin.decoding import Constraints, Decoder, Problem, TagSet
from srl_plugin.decoding.constraints import HARD

RULES = ("bio", "unique_core", "continuation", "reference", "syntax")


def tags_of(decoded, tag_set, length):
    tags = ["O"] * length
    for role, start, end, is_stray in decoded.spans:
        tags[start:end] = ["I-" + tag_set.roles[role]] * (end - start)
        tags[start] = ("I-" if is_stray else "B-") + tag_set.roles[role]
    return tags


def penalty(tags, constraints, predicate, constituents):
    """The rules of the paper, written out on strings."""
    spans, costs = [], []
    for index, tag in enumerate(tags):
        role = tag[2:].replace("ARG", "A")
        if tag[0] == "I" and index and tags[index - 1][2:] == tag[2:]:
            spans[-1][2] += 1
        elif tag != "O":
            spans.append([role, index, index + 1])
            costs += [constraints.bio] * (tag[0] == "I")
    roles = [role for role, _, _ in spans]
    for number, (role, start, end) in enumerate(spans):
        if role in ("A0", "A1", "AA") and role in roles[:number]:
            costs.append(constraints.unique_core)
        if role[:2] == "C-" and role[2:] not in roles[:number]:
            costs.append(constraints.continuation)
        if role[:2] == "R-" and role[2:] not in roles:
            costs.append(constraints.reference)
        if role not in ("V", "C-V") and (start, end) not in constituents:
            costs.append(constraints.syntax)
    if constraints.predicate:
        verbs = [span for span in spans if span[0] in ("V", "C-V")]
        is_legal = (
            roles.count("V") == 1
            and verbs[0][0] == "V"
            and all(tags[start][0] == "B" for _, start, _ in verbs)
            and verbs[0][1] == predicate.index
            and (predicate.is_one_word or tuple((s, e) for _, s, e in verbs) == predicate.pieces)
        )
        costs += [] if is_legal else [HARD]
    return sum(costs)


@st.composite
def problems(draw, max_words):
    roles = ["A0", "ARG0", "C-A0", "R-ARG0", "AA", "AM-TMP", "C-AM-TMP", "R-AM-TMP", "C-A1"]
    tag_set = TagSet(draw(st.lists(st.sampled_from(roles), min_size=2, max_size=5, unique=True)))
    length = draw(st.integers(1, max_words))
    words = draw(st.sets(st.integers(0, length - 1), min_size=1, max_size=2))
    predicate = Predicate(min(words), pieces=runs(words))
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    scores = random.normal(size=(length, len(tag_set))) * draw(st.sampled_from([0, 1, 3]))
    # Each word keeps a few tags, so that brute force can reach longer sentences.
    for row in scores:
        row[1 + random.permutation(len(tag_set) - 1)[3:]] = -np.inf
    for number, (start, end) in enumerate(predicate.pieces):
        scores[start, 3 if number else 1] = scores[start + 1 : end, 4 if number else 2] = -1
    spans = itertools.combinations(range(length + 1), 2)
    constituents = {span for span in spans if random.random() < 0.5}
    constraints = Constraints(
        **{rule: draw(st.sampled_from([0.0, 0.7, 2.5, HARD])) for rule in RULES},
        predicate=draw(st.sampled_from([0.0, HARD])),
    )
    return tag_set, constraints, Problem(scores, predicate, constituents)


def value(tags, tag_set, constraints, problem):
    total = sum(row[tag_set.tag_ids[tag]] for row, tag in zip(problem[0], tags, strict=True))
    return total - penalty(tags, constraints, *problem[1:])


@settings(max_examples=600)
@given(problems(max_words=5))
def test_the_answer_equals_brute_force(case):
    tag_set, constraints, problem = case
    scores = problem.log_probabilities
    options = [[tag_set.tags[tag] for tag in np.flatnonzero(np.isfinite(row))] for row in scores]
    best = max(value(tags, *case) for tags in itertools.product(*options))
    [answer] = Decoder(tag_set, constraints).decode([problem])
    assert answer.exact
    assert value(tags_of(answer, tag_set, len(scores)), *case) == pytest.approx(best)


@settings(max_examples=200)
@given(problems(max_words=12))
def test_with_no_budget_the_hard_rules_still_hold(case):
    tag_set, constraints, problem = case
    with mock.patch("srl_plugin.decoding.decoder.SEARCH_BUDGET", 0):
        [answer] = Decoder(tag_set, constraints).decode([problem])
    tags = tags_of(answer, tag_set, len(problem.log_probabilities))
    assert math.isfinite(penalty(tags, constraints, *problem[1:]))


def test_neighbours_change_no_answer():
    random = np.random.default_rng(0)
    tag_set = TagSet(["A0", "A1", "C-A1", "AM-TMP"])
    batch = [
        Problem(random.normal(size=(length, len(tag_set))), Predicate(length // 2))
        for length in (7, 1, 12, 7, 3, 20)
    ]
    decoder = Decoder(tag_set, Constraints())
    assert decoder.decode(batch) == [decoder.decode([problem])[0] for problem in batch]


def decode(rows, **settings):
    tag_set = TagSet(["A0", "A1"])
    scores = np.log([[row.get(tag, 1e-9) for tag in tag_set.tags] for row in rows])
    [answer] = Decoder(tag_set, Constraints().updated(settings)).decode([Problem(scores)])
    return tags_of(answer, tag_set, len(rows))


def test_log_probabilities_are_added_and_not_probabilities():
    assert decode([{"O": 0.5, "B-A0": 0.2, "B-A1": 0.3}, {"I-A0": 0.7, "O": 0.3}]) == ["O", "O"]


def test_a_second_agent_is_relabelled_not_dropped():
    rows = [{"B-A0": 0.9, "O": 0.1}, {"O": 1}, {"B-A0": 0.6, "B-A1": 0.3, "O": 0.1}]
    assert decode(rows) == ["B-A0", "O", "B-A1"]
    assert decode(rows, unique_core=0.5) == decode(rows, unique_core="off") == ["B-A0", "O", "B-A0"]


def test_a_search_that_runs_out_says_so(monkeypatch):
    monkeypatch.setattr("srl_plugin.decoding.decoder.SEARCH_BUDGET", 500)
    tag_set = TagSet([prefix + f"A{n}" for prefix in ("", "C-", "R-") for n in range(6)])
    scores = np.random.default_rng(0).normal(size=(200, len(tag_set))) * 0.01
    problem = Problem(scores, Predicate(100), ())
    decoder = Decoder(tag_set, Constraints(reference=HARD))
    [answer], [labelled] = decoder.decode([problem]), decoder.label([problem])
    assert not answer.exact and not labelled.exact
    assert penalty(tags_of(answer, tag_set, 200), decoder.constraints, *problem[1:]) == 0


@pytest.mark.parametrize(
    "settings", [{"uniq": 1}, {"bio": -1}, {"bio": "soft"}, {"predicate": 2}, ["bio"]]
)
def test_a_bad_setting_is_refused(settings):
    with pytest.raises(SrlError, match="constraint"):
        Constraints().updated(settings)


@pytest.mark.parametrize("confidence, roles", [(0, "A1 V C-A1"), (0.5, "A1 V C-A1"), (0.6, "V")])
def test_an_unlikely_argument_is_dropped_with_its_continuation(confidence, roles):
    tag_set = TagSet(["A1", "C-A1"])
    # A1's weakest tag has 0.7, and it stops before the verb with 0.8.
    rows = [{"B-A1": 0.9}, {"I-A1": 0.7}, {"B-V": 0.8, "I-A1": 0.2}, {"B-C-A1": 0.99}]
    scores = np.log([[row.get(tag, 1e-9) for tag in tag_set.tags] for row in rows])
    decoder = Decoder(tag_set, Constraints().updated({"confidence": confidence}))
    [answer] = decoder.decode([Problem(scores, Predicate(2))])
    assert [tag_set.roles[span.role] for span in answer.spans] == roles.split()
