import json
from dataclasses import replace

import pytest

from srl_plugin import Sentence, SrlError, formats
from srl_plugin.language.table import CHINESE
from srl_plugin.scoring.comparison import by_text
from srl_plugin.scoring.frames import FrameParseScorer, FrameScorer
from srl_plugin.scoring.spans import SpanScorer
from srl_plugin.scoring.tally import Tally
from srl_plugin.senses.inventory import SenseInventory
from tests.support import CORPORA, predicate

GOLD = Sentence(
    ("小王", "打", "买", "飞", "电话"),
    (
        predicate(1, ("人", 0, 1), ("物", 4, 5), sense="联系", lexical_unit="打"),
        predicate(2, sense="购买", lexical_unit="买"),
        predicate(3, sense="运动", lexical_unit="飞"),
    ),
)
# The same text, split differently.
PREDICTED = Sentence(
    tuple("小王打买飞电话"),
    (
        predicate(2, ("人", 0, 2), ("物", 6, 7), sense="联系", known_senses=("撞击", "联系")),
        predicate(3, sense="购买", known_senses=("购买",)),
        predicate(4, sense="购买", known_senses=()),
    ),
)


@pytest.mark.parametrize(
    "inventory",
    [None, SenseInventory([("打", "联系", 0), ("打", "撞击", 2), ("买", "购买", 1)], CHINESE)],
)
def test_accuracy_stands_beside_the_baseline_in_each_group(inventory):
    scorer = FrameScorer(inventory)
    scorer.add(GOLD, PREDICTED)
    assert scorer.summary() == {
        "accuracy": 2 / 3,
        "baseline-accuracy": 1 / 3,
        "targets": 3,
        "accuracy-ambiguous": 1,
        "baseline-accuracy-ambiguous": 0,
        "targets-ambiguous": 1,
        "accuracy-unseen": 0,
        "baseline-accuracy-unseen": 0,
        "targets-unseen": 1,
    }


def test_the_ccl_scores_are_accuracy_overlap_and_exact_match():
    scorer = FrameScorer()
    scorer.add(GOLD, PREDICTED)
    # Three of four gold characters are covered, and one of two roles is exact.
    tasks = [2 / 3, 6 / 7, 1 / 2]
    total = 0.3 * tasks[0] + 0.3 * tasks[1] + 0.4 * tasks[2]
    assert list(scorer.ccl().values()) == pytest.approx([*tasks, total])


def test_a_text_on_one_side_only_is_an_error():
    other = Sentence(("来",), (predicate(0, sense="到达"),))
    with pytest.raises(SrlError, match="predictions have no sentence"):
        list(by_text([GOLD, other], [PREDICTED]))
    with pytest.raises(SrlError, match="gold data has no sentence"):
        list(by_text([GOLD], [PREDICTED, other]))


@pytest.mark.parametrize("kind", [SpanScorer, FrameScorer])
def test_span_and_frame_scorers_are_used_alike(kind):
    gold = Sentence(("我", "买", "书"), (predicate(1, ("人", 0, 1), ("物", 2, 3), sense="购买"),))
    predicted = gold.with_predicates([predicate(1, ("人", 0, 1), sense="购买")])
    scorer = kind()
    scorer.add(gold, predicted, predicted)
    scorer.add_labellings(gold, [predicted])
    assert scorer.overall() == Tally(2, 2, 4) and scorer.overall() in scorer.views().values()
    assert scorer.roles() == {"人": Tally(2, 2, 2), "物": Tally(0, 0, 2)}


def test_framenet_is_scored_by_targets_elements_and_the_pipeline(srl, tmp_path):
    # The gold data has "picked up" with three elements, and "known", cut out of "well-known".
    gold = CORPORA / "framenet/fulltext/story.xml"
    words = ("Ana", "picked", "the", "well-known", "parcel", "up", ".")
    taking = predicate(1, ("Agent", 0, 1), ("Theme", 2, 5), pieces=((1, 2), (5, 6)), sense="Taking")
    parcel = predicate(4, ("Descriptor", 3, 4), sense="Containers")
    unannotated = Sentence(("Chapter", "4"), (predicate(0, ("Number", 1, 2), sense="Part"),))
    predicted, page = tmp_path / "predicted.jsonl", tmp_path / "report.html"
    formats.write([Sentence(words, (taking, parcel)), unannotated], predicted, "srl_jsonl")

    output = " ".join(srl("score", gold, predicted, "--report", page)[1].split())
    figures = json.loads(srl("score", gold, predicted, "--json")[1])
    assert "CCL" not in output
    for name, key, row in [
        ("targets", "predicates", "1 2 2 50.00 50.00 50.00"),
        ("elements", "overall", "2 2 3 100.00 66.67 80.00"),
        ("pipeline", "pipeline", "2 3 3 66.67 66.67 66.67"),
    ]:
        assert f"{name} {row}" in output and f"<td>{name}</td>" in page.read_text("utf-8")
        assert row.endswith(f"{100 * figures[f'f1-measure-{key}']:.2f}")


def test_the_ccl_table_is_for_chinese(srl):
    output = srl("score", CORPORA / "cfn.json", CORPORA / "cfn.json")[1]
    assert "weighted total" in output and "pipeline" not in output


def test_a_target_is_the_same_in_one_piece_and_in_two():
    def labelled(*pieces):
        target = predicate(1, ("Agent", 0, 1), pieces=pieces, sense="Quitting")
        return Sentence(("Ana", "gave", "up"), (target,))

    scorer = FrameParseScorer()
    scorer.add(labelled((1, 2), (2, 3)), labelled((1, 3)))
    assert list(scorer.views().values()) == [Tally(1, 1, 1)] * 4


def test_a_text_that_comes_twice_is_told_apart_by_its_id():
    first = Sentence(("Dogs", "bark"), (predicate(1, sense="Make_noise"),), id="1")
    second = replace(first, predicates=(predicate(0, sense="Animals"),), id="2")
    scorer = FrameParseScorer()
    for aligned in by_text([first, second], [first, second]):
        scorer.add_labellings(*aligned)
    assert scorer.targets == Tally(2, 2, 2)
