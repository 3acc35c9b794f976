import pytest

from srl_plugin.language.table import ENGLISH
from srl_plugin.senses.lexical_units import LexicalUnits, split_unit
from srl_plugin.senses.rolesets import Rolesets

UNITS = ["fall.v", "fell.v", "give up.v", "take-off.n", "bank [river].n", "utilise.v", "color.n"]


@pytest.mark.parametrize(
    ("words", "units"),
    [
        ("fell", {"fall.v", "fell.v"}),
        ("Gave up", {"give up.v"}),
        ("takeoffs", {"take-off.n"}),
        ("banks", {"bank [river].n"}),
        ("utilized", {"utilise.v"}),
        ("colours", {"color.n"}),
        ("gave", set()),
    ],
)
def test_a_unit_is_found_in_any_inflection_and_spelling(words, units):
    assert set(LexicalUnits(UNITS, ENGLISH).spelled_by(tuple(words.split()))) == units


def test_a_unit_has_a_lemma_and_may_have_a_part_of_speech():
    assert split_unit("(can't) help.v") == ("help", "verb")
    assert split_unit("购买") == ("购买", None)


@pytest.mark.parametrize(
    ("word", "sense"),
    [
        ("criticised", "criticize.01"),
        ("analysing", "analyze.01"),
        ("honours", "honor.01"),
        ("fulfil", "fulfill.01"),
        ("manoeuvred", "maneuver.01"),
        ("practised", "practice.01"),
        ("ploughed", "plow.01"),
        ("pours", "pour.01"),
    ],
)
def test_a_british_spelling_finds_its_roleset(word, sense):
    rolesets = Rolesets([sense, "por.01"], (), (), ENGLISH)
    assert [candidate.sense for candidate in rolesets.candidates(word)] == [sense]
