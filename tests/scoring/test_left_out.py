import json
from dataclasses import replace

import torch

from srl_plugin import Sentence, formats
from srl_plugin.plugin.models.predicate_finding import finder_loss
from srl_plugin.scoring.spans import SpanScorer
from tests.support import predicate

LEFT = predicate(2, ("ARG0", 0, 1), sense="leave.11")
FULL = Sentence(("Ana", "has", "left"), (predicate(1, sense="have.01"), LEFT))
MARKED = replace(FULL, predicates=(LEFT,), left_out=(1,))


def predicate_counts(gold, predicted):
    scorer = SpanScorer()
    scorer.add(gold, predicted)
    return scorer.predicates.correct, scorer.predicates.predicted, scorer.predicates.gold


def test_a_left_out_auxiliary_is_neither_a_miss_nor_a_false_predicate():
    assert predicate_counts(FULL, MARKED) == predicate_counts(MARKED, FULL) == (1, 1, 1)
    assert predicate_counts(FULL, replace(MARKED, left_out=())) == (1, 1, 2)


def test_a_main_verb_that_was_taken_for_an_auxiliary_is_a_miss():
    gold = replace(FULL, predicates=(predicate(1, sense="have.03"), LEFT))
    assert predicate_counts(gold, MARKED) == (1, 1, 2)


def test_a_left_out_word_is_no_negative_example():
    logits = torch.zeros(3, 2, requires_grad=True)
    finder_loss(logits, [MARKED]).backward()
    assert logits.grad[:, 1].sign().tolist() == [1, 0, -1]


def test_default_output_is_marked_and_scored_by_the_mark(srl, write, tmp_path):
    text = write("a.txt", "She is walking home.")
    srl("label", text, "-o", tmp_path / "default.jsonl")
    # These columns have no place for the mark, so they get the auxiliaries.
    srl("label", text, "-o", tmp_path / "all.gold_conll")
    [default] = formats.read(tmp_path / "default.jsonl", "srl_jsonl")
    assert default.left_out == (1,) and default.settled_words()[:3] == [True, False, True]
    _, output, message = srl(
        "score", tmp_path / "all.gold_conll", tmp_path / "default.jsonl", "--json"
    )
    assert json.loads(output)["recall-predicates"] == 1 and "leaves out 1 predicates" in message
