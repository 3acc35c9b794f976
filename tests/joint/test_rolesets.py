import pytest

from srl_plugin.formats import lexicon
from srl_plugin.joint.blueprint import Labels
from srl_plugin.joint.rolesets import Rolesets
from tests.support import CORPORA

FORMS = [
    ["found", "find.01", 9],
    ["found", "found.01", 1],
    ["gave", "give_up.07", 2],
    ["give", "give.01", 5],
    ["decision", "decide.01", 3],
    ["built", "build.01", 3],
]
KNOWN = lexicon.read(str(CORPORA / "propbank-frames"))
SENSES = [sense for _, sense, _ in FORMS] + list(KNOWN.frames)
ROLESETS = Rolesets(Labels([], SENSES, [[*u, 0] for u in KNOWN.units], FORMS, [], "en", True))


@pytest.mark.parametrize(
    "word, senses",
    [
        ("found", "find.01 found.01"),
        ("finds", "find.01"),
        ("founded", "found.01"),
        ("Gives", "give.01 give_up.07"),
        ("decisions", "decide.01"),
        ("building", "build.01"),
        ("sales", "sell.01"),
        ("made", "make.01"),
        ("cauterized", "cauterize.01"),
        ("blorfed", "blorf.01"),
        ("snurgling", "snurgle.01"),
        ("glorpped", "glorp.01"),
        ("frobifies", "frobify.01"),
        ("vrooshes", "vroosh.01"),
    ],
)
def test_a_word_can_have_only_its_own_lemmas_senses(word, senses):
    assert {each.sense for each in ROLESETS.candidates(word)} == set(senses.split())
