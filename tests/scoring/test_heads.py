import re

import pytest

from srl_plugin import Sentence, formats
from srl_plugin.scoring.comparison import score_roles
from srl_plugin.scoring.heads import HeadScorer
from srl_plugin.scoring.tally import Tally
from tests.support import predicate

WORDS = ("go", "to", "Oslo")


def views(gold, predicted):
    scorer = HeadScorer()
    score_roles(scorer, gold, predicted)
    return scorer.views()


def test_a_sense_is_one_more_dependency_and_only_its_number_counts():
    gold = Sentence(WORDS, (predicate(0, ("A4", 1, 3, (2,)), sense="go.02"),))
    predicted = Sentence(
        WORDS,
        (
            predicate(0, ("ARG4", 2, 3, (2,)), sense="went.2"),
            predicate(1, ("A1", 2, 3, (2,)), sense="to.01"),
        ),
    )
    scores = views([gold, Sentence(WORDS, complete=False)], [predicted, predicted])
    assert (scores["overall"], scores["arguments"]) == (Tally(2, 4, 2), Tally(1, 2, 1))
    assert (scores["roles"], scores["predicates"]) == (Tally(1, 1, 1), Tally(1, 2, 1))


def test_gold_heads_are_found_anew_in_a_parsers_tree():
    gold = Sentence(WORDS, (predicate(0, ("A4", 1, 3, (2,))),))
    parsed = Sentence(
        WORDS,
        (predicate(0, ("A4", 1, 3, (1,))),),
        heads=(-1, 0, 1),
        deps=("ROOT", "prep", "pobj"),
        parser="p",
    )
    assert views([gold], [parsed])["arguments"] == Tally(1, 1, 1)


@pytest.mark.corpus
def test_scores_equal_the_official_result(corpora):
    folder = corpora / "scorer-cases"
    scores = views(
        *(
            formats.read(folder / f"conll2009.{name}.txt", "conll2009")
            for name in ("gold", "predicted")
        )
    )
    expected = (folder / "conll2009.expected.txt").read_text()
    counts = re.findall(r"Labeled \w+: +\((\d+) \+ (\d+)\) / \((\d+) \+ (\d+)\)", expected)
    (arguments, senses, given_arguments, given_senses), (*_, gold_arguments, gold_senses) = (
        map(int, row) for row in counts
    )
    assert scores["arguments"] == Tally(arguments, given_arguments, gold_arguments)
    assert scores["senses"] == Tally(senses, given_senses, gold_senses)
    assert f"{100 * scores['overall'].f1:.2f}" == re.search(r" Labeled F1: +(\S+)", expected)[1]
