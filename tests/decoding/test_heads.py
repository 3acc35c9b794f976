import itertools

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from srl_plugin import Predicate, Sentence
from srl_plugin.decoding import Constraints, TagSet
from srl_plugin.decoding.heads import HeadDecoder
from tests.support import dependency_trees, spans_of

TAG_SET = TagSet(["A0", "A1", "AM-TMP"])


def label(sentence, index, rows, **settings):
    scores = np.log([[row.get(role, 1e-9) for role in TAG_SET.roles] for row in rows])
    decoder = HeadDecoder(TAG_SET, Constraints().updated(settings))
    return decoder.label(sentence, [Predicate(index)], [scores])[0]


def flat(text, root, **fields):
    words = tuple(text.split())
    heads = tuple(-1 if index == root else root for index in range(len(words)))
    return Sentence(words, heads=heads, deps=("dep",) * len(words), **fields)


@settings(max_examples=300)
@given(dependency_trees(), st.integers(0, 10**6))
def test_spans_never_overlap_or_hold_the_predicate_and_core_roles_are_unique(heads, seed):
    random = np.random.default_rng(seed)
    words = tuple(random.choice(["a", "b", ",", '"'], len(heads)))
    deps = tuple(random.choice(["obj", "case", "conj"], len(heads)))
    index = int(random.integers(len(heads)))
    scores = random.normal(size=(len(heads), len(TAG_SET.roles)))
    sentence = Sentence(words, heads=heads, deps=deps)
    [answer] = HeadDecoder(TAG_SET, Constraints()).label(sentence, [Predicate(index)], [scores])
    covered = [index] + [word for span in answer.arguments for word in range(span.start, span.end)]
    assert len(covered) == len(set(covered))
    core = [span.role for span in answer.arguments if span.role != "AM-TMP"]
    assert len(core) == len(set(core))


@given(st.integers(0, 10**6))
def test_the_choice_among_separate_heads_equals_brute_force(seed):
    random = np.random.default_rng(seed)
    roles, heads = ["", "A0", "A1", "AM-TMP"], [0, 2, 4, 6]
    rows = [{"": 1.0} for _ in range(7)]
    for head in heads:
        rows[head] = dict(zip(roles, random.dirichlet([1, 4, 4, 1]), strict=True))
    best = max(
        (
            choice
            for choice in itertools.product(roles, repeat=4)
            if max(map(choice.count, roles[1:3])) < 2
        ),
        key=lambda choice: np.prod(
            [rows[head][role] for head, role in zip(heads, choice, strict=True)]
        ),
    )
    answer = label(flat("a x b v c y d", 3), 3, rows)
    assert spans_of(answer) == [(r, h, h + 1) for h, r in zip(heads, best, strict=True) if r]


def test_sibling_heads_of_one_span_are_one_argument():
    rows = [{"": 1}, {"A1": 0.9, "": 0.1}, {"": 1}, {"A1": 0.8, "": 0.2}]
    [argument] = label(flat("says yes , no", 0), 0, rows).arguments
    assert (argument.start, argument.end, argument.heads) == (1, 4, (1, 3))


def test_the_syntax_constraint_applies_to_the_widened_span():
    sentence = Sentence(
        ("go", "to", "Oslo"),
        heads=(-1, 2, 0),
        deps=("root", "case", "obl"),
        tree="(S (X go to) (N Oslo))",
    )
    rows = [{"": 1}, {"": 1}, {"A1": 0.9, "": 0.1}]
    assert spans_of(label(sentence, 0, rows)) == [("A1", 1, 3)]
    assert spans_of(label(sentence, 0, rows, syntax="hard")) == []
