"""`srl score` on props files that have no words."""

import json
import random
from dataclasses import replace

import pytest

from srl_plugin import formats
from tests.scoring.test_spans import damaged, official_table
from tests.support import CORPORA

GOLD = list(formats.read(CORPORA / "english.gold_conll", "conll2012"))
PROPS = "- (A0*)\nbark (V*)\n\n-\n"


def overall(output):
    figures = json.loads(output)
    return [f"{100 * figures[f'{name}-overall']:.2f}" for name in ("precision", "recall")]


def test_the_files_that_srl_eval_takes_get_its_figures(srl, tmp_path):
    rng = random.Random(0)
    table, _ = official_table(GOLD, [damaged(sentence, rng) for sentence in GOLD], tmp_path)
    for gold in (tmp_path / "gold", CORPORA / "english.gold_conll"):
        status, output, _ = srl("score", gold, tmp_path / "predicted", "--json")
        assert (status, overall(output)) == (0, table["Overall"][3:5])


def test_a_target_with_another_lemma_is_scored_though_srl_eval_misses_it(srl, tmp_path):
    gold = GOLD[0]
    renamed = gold.with_predicates([replace(verb, sense="other.01") for verb in gold.predicates])
    table, _ = official_table([gold], [renamed], tmp_path)
    _, output, error = srl("score", tmp_path / "gold", tmp_path / "predicted", "--json")
    assert (table["Overall"][3:5], overall(output)) == (["0.00"] * 2, ["100.00"] * 2)
    assert "predicted:1: " in error and "srl-eval.pl would count" in error


def test_sentences_of_different_lengths_do_not_line_up(srl, write):
    status, _, error = srl("score", write("a.props", PROPS), write("b.props", "- *\n" + PROPS))
    assert (status, "they have 2 and 3 words" in error) == (1, True)


@pytest.mark.parametrize("predicted", [PROPS, "Dogs - (A1*)\nbark bark (V*)\n\nHi -\n"])
def test_a_report_needs_no_words(srl, write, tmp_path, predicted):
    report = tmp_path / "report.html"
    assert srl("score", write("a.props", PROPS), write("b", predicted), "--report", report)[0] == 0
    assert ("Dogs" in report.read_text("utf-8")) == ("Dogs" in predicted)
