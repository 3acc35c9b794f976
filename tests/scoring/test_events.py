import json

import pytest

from srl_plugin import Argument, Predicate, Sentence
from srl_plugin.formats import srl_jsonl
from srl_plugin.scoring.events import sources_overlap
from srl_plugin.scoring.spans import SpanScorer
from srl_plugin.scoring.tally import Tally

WORDS = tuple("abcdefgh")


def verb(index, status, source=None, entities=((0, 1),), **fields):
    arguments = (Argument("ARG0", 0, 3, entities=entities),)
    return Predicate(index, arguments, status=status, source=source, **fields)


GOLD = Sentence(
    WORDS,
    (
        verb(3, "happened", entities=((0, 1), (2, 3)), negated=False, frame="Giving"),
        verb(4, "happened", "Mr Li", negated=False, frame="Motion"),
        verb(5, "future", "the police", negated=True),
        verb(6, "happened"),
        verb(7, None, entities=None),
    ),
)
PREDICTED = GOLD.with_predicates(
    [
        verb(3, "happened", negated=True, frame="Giving"),
        verb(4, "happened", "Li", negated=False),
        verb(5, "wanted", "the mayor", negated=True, frame="Desiring"),
        verb(7, "happened", "Bo"),
    ]
)


def test_only_what_the_gold_data_judged_is_counted_and_a_missing_predicate_is_wrong():
    scorer = SpanScorer()
    scorer.add(GOLD, PREDICTED)
    assert scorer.events.views() == {
        "status": Tally(2, 3, 4),
        "status-happened": Tally(2, 2, 3),
        "status-future": Tally(0, 0, 1),
        "status-wanted": Tally(0, 1, 0),
        "facts": Tally(1, 1, 2),
        "source": Tally(2, 2, 2),
        "source-text": Tally(1, 2, 2),
        "negation": Tally(1, 2, 1),
        "entities": Tally(3, 3, 4),
        "frames": Tally(1, 1, 2),
    }


def test_nothing_is_reported_unless_both_sides_have_it():
    bare = GOLD.with_predicates([verb(3, None, entities=None)])
    for gold, predicted in ((GOLD, bare), (bare, GOLD)):
        scorer = SpanScorer()
        scorer.add(gold, predicted)
        assert not scorer.events.views() and "status-accuracy" not in scorer.summary()


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        ("Premier Ana Ruiz", "ana ruiz", True),
        ("he", "the chief", False),
        ("新华社", "据新华社", True),
    ],
)
def test_sources_match_by_their_words(gold, predicted, expected):
    assert sources_overlap(gold, predicted) is expected


def test_the_command_prints_them(srl, write):
    files = [
        write(name, "".join(srl_jsonl.write([sentence])))
        for name, sentence in (("gold.jsonl", GOLD), ("predicted.jsonl", PREDICTED))
    ]
    figures = json.loads(srl("score", *files, "--json")[1])
    assert (figures["status-accuracy"], figures["recall-facts"]) == (0.5, 0.5)
    assert "status-future" in srl("score", *files)[1]


def test_validation_has_them(trained):
    metrics = json.loads((trained("joint_events") / "metrics.json").read_text())
    assert metrics["validation_status-accuracy"] > 0.5
    assert metrics["validation_f1-measure-entities"] > 0.5
