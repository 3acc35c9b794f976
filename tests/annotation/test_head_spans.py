import pytest

from srl_plugin import Predicate, Sentence, SrlError
from srl_plugin.annotation.head_spans import Widener


@pytest.mark.parametrize(
    "tree, index, roles, expected",
    [
        # A copula hangs below its own argument.
        (
            "He/4/nsubj is/4/cop in/4/case old/4/amod Oslo/-1/root ./4/punct",
            1,
            {0: "A1", 4: "A2"},
            ["He", "in old Oslo"],
        ),
        # So does a relative clause.
        (
            "to/2/case the/2/det man/-1/root who/4/nsubj left/2/acl:relcl",
            4,
            {2: "A0", 3: "R-A0"},
            ["the man", "who"],
        ),
        # A non-projective tree: the later piece is not drawn in across the predicate.
        ("A/1/det talk/2/nsubj began/-1/root on/4/case birds/1/nmod", 2, {1: "A1"}, ["A talk"]),
        ('Say/-1/root ,/3/punct "/3/punct hi/0/obj "/3/punct', 0, {3: "A1"}, ['" hi "']),
        ("Go/-1/root now/0/advmod today/0/obl", 0, {1: "AM-TMP", 2: "AM-TMP"}, ["now", "today"]),
    ],
)
def test_heads_are_widened(tree, index, roles, expected):
    words, heads, deps = zip(*(word.split("/") for word in tree.split()), strict=True)
    sentence = Sentence(words, heads=tuple(map(int, heads)), deps=deps)
    labelled = Widener(sentence).labelled(Predicate(index), list(roles.items()))
    assert [" ".join(words[each.start : each.end]) for each in labelled.arguments] == expected


@pytest.mark.parametrize(
    "heads, message",
    [
        ((2, 0, 2), "no root.*look 1-based"),
        ((-1, 2, 1), "cycle"),
        ((-1, 1, 0), "cycle"),
        ((-1, 0, 5), "outside the 3 words"),
        ((-1, 0), "2 entries for 3 words"),
    ],
)
def test_parents_that_are_no_tree_are_refused(heads, message):
    with pytest.raises(SrlError, match=message):
        Sentence(tuple("abc"), heads=heads, deps=("dep",) * 3)
