from srl_plugin import Predicate, Sentence
from srl_plugin.language.table import ENGLISH
from srl_plugin.senses.inventory import SenseInventory

INVENTORY = SenseInventory(
    [
        ("book.n", "Text", 5),
        ("book.v", "Reserving", 1),
        ("pick.v", "Choosing", 2),
        ("pick up.v", "Getting", 0),
        ("pick up.v", "Taking", 1),
    ],
    ENGLISH,
)


def test_senses_come_commonest_first_and_then_in_the_lexicons_order():
    assert list(INVENTORY.counts("pick up.v")) == ["Taking", "Getting"]


def test_targets_are_the_longest_known_units_whose_tag_agrees():
    sentence = Sentence(
        ("Booked", "picks", "picked", "up", "books"), pos=("VBD", "NNS", "VBD", "RP", "NNS")
    )
    assert [(each.pieces, each.lexical_unit) for each in INVENTORY.find_targets(sentence)] == [
        (((0, 1),), "book.v"),
        (((2, 4),), "pick up.v"),
        (((4, 5),), "book.n"),
    ]


def test_a_given_target_gets_a_known_unit_even_if_split_or_mistagged():
    sentence = Sentence(("picked", "it", "up", "picks"), pos=("VBD", "PRP", "RP", "NNS"))
    targets = [Predicate(0, pieces=((0, 1), (2, 3))), Predicate(3), Predicate(1)]
    assert [INVENTORY.unit_of(sentence, each) for each in targets] == ["pick up.v", "pick.v", "it"]
