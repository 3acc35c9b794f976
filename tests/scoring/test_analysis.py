import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl_plugin import Sentence
from srl_plugin.annotation import bio
from srl_plugin.scoring.bootstrap import PairedBootstrap
from srl_plugin.scoring.evaluation import Evaluation
from srl_plugin.scoring.oracle import Labelled, edited
from srl_plugin.scoring.tally import Tally
from tests.support import CORPORA, predicate


def spans(text):
    """ "ARG0:0-2 ARG1:3-4" """
    cells = [span.replace("-", ":").split(":") for span in text.split()]
    return [Labelled(int(start), int(end), role) for role, start, end in cells]


@pytest.mark.parametrize(
    "edit, predicted, gold",
    [
        ("fix label", "ARG0:0-2", "ARG1:0-2"),
        ("move core argument", "ARG0:0-2", "ARG0:4-5"),
        ("merge spans", "ARG1:0-2 LOC:3-5", "ARG1:0-5"),
        ("split span", "ARG1:0-5", "ARG1:0-2 LOC:2-5"),
        ("fix boundary", "ARG1:1-3", "ARG1:0-5"),
        ("drop span", "ARG0:0-1 TMP:3-5", "ARG0:0-1"),
        ("add span", "", "TMP:3-5"),
    ],
)
def test_each_error_is_corrected_by_its_own_edit(edit, predicted, gold):
    steps = list(edited(spans(predicted), spans(gold)))
    assert [name for name, _, touched in steps if touched] == [edit]
    assert steps[-1][1] == spans(gold)


TAGS = st.lists(
    st.sampled_from("O B-ARG0 I-ARG0 B-ARG1 I-ARG1 B-TMP".split()), min_size=9, max_size=9
)


@given(TAGS, TAGS)
def test_no_edit_makes_an_overlap_or_loses_a_right_span(first, second):
    before, gold = (
        [Labelled(a.start, a.end, a.role) for a in bio.tags_to_spans(t)] for t in (first, second)
    )
    for _, after, _ in edited(before, gold):
        assert all(left.end <= right.start for left, right in zip(after, after[1:], strict=False))
        assert set(before) & set(gold) <= set(after) <= set(before + gold)
        before = after


def test_the_figures_of_a_worked_example():
    words = tuple("abcdefghijkl")
    gold = Sentence(words, (predicate(1, ("A0", 0, 1), ("A1", 3, 5), ("AM-TMP", 9, 12)),))
    answer = Sentence(words, (predicate(1, ("ARG0", 0, 1), ("ARG0", 3, 5), ("R-ARG2", 6, 7)),))
    evaluation = Evaluation("spans")
    evaluation.analyse(1)
    evaluation.run([gold], [answer])
    figures = evaluation.figures()
    analysis = figures["analysis"]
    assert list(analysis["oracle-f1"].values()) == pytest.approx([1 / 3, *[2 / 3] * 5, 4 / 5, 1])
    assert figures["f1-measure-overall"] == analysis["oracle-f1"]["as predicted"]
    assert analysis["f1-by-distance"] == {"0": 1, "1-2": 0, "3-6": 0, "7+": 0}
    assert [tally.gold for tally in evaluation.analysis.by_distance.values()] == [1, 1, 0, 1]
    assert analysis["confusion"] == {"ARG0": {"ARG0": 1}, "ARG1": {"ARG0": 1}}
    assert analysis["violations"]["predicted"] == {
        "unique_core": 1,
        "continuation": 0,
        "reference": 1,
    }
    assert not any(analysis["violations"]["gold"].values())


def test_frames_are_analysed_though_their_words_are_split_differently():
    gold = Sentence(("小王", "买", "书"), (predicate(1, ("买方", 0, 1), sense="购买"),))
    answer = Sentence(("小", "王", "买", "书"), (predicate(2, ("买方", 1, 2), sense="购买"),))
    evaluation = Evaluation("frames")
    evaluation.analyse(1)
    evaluation.run([gold], [answer])
    assert evaluation.analysis.mistakes[0].errors == {("fix boundary", "买方")}


def test_the_bootstrap_interval_is_that_of_resampling_sentences_plainly():
    generator, bootstrap, pairs = random.Random(0), PairedBootstrap(), []
    for _ in range(150):
        size = generator.randint(1, 6)
        right = generator.randint(0, size)
        pairs.append(
            (
                Tally(right, size, size),
                Tally(right - (right and generator.random() < 0.3), size, size),
            )
        )
        bootstrap.add(*pairs[-1])
    differences = []
    for _ in range(1000):
        first, second = zip(*generator.choices(pairs, k=len(pairs)), strict=True)
        differences.append(sum(first, Tally()).f1 - sum(second, Tally()).f1)
    figures = bootstrap.figures()
    assert [figures["low"], figures["high"]] == pytest.approx(
        np.percentile(differences, [2.5, 97.5]), abs=0.004
    )


@pytest.mark.parametrize("name", ["english.gold_conll", "english.conll2009", "cfn.json"])
def test_a_system_does_not_differ_from_itself(srl, name, tmp_path):
    path, page = CORPORA / name, tmp_path / "report.html"
    figures = json.loads(srl("score", path, path, "--against", path, "--json", "--report", page)[1])
    assert figures["comparison"] == {"f1": 1, "other-f1": 1, "difference": 0, "low": 0, "high": 0}
    assert set(figures["analysis"]["oracle-f1"].values()) == {1} and "100.0" in page.read_text()
    assert "95% interval 0.00 to 0.00" in srl("score", path, path, "--against", path)[1]
