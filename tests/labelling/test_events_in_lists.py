"""Sources and entities where a list is read one item at a time."""

from srl_plugin import Argument, Predicate
from tests.scripted import ScriptedBackend, scripted


class ListBackend(ScriptedBackend):
    """All that follows "pay" is its object, and all before "said" is the source of "sank"."""

    def _labelled(self, sentence):
        words = sentence.words
        if "pay" in words:
            index, end = words.index("pay"), len(words) - (words[-1] == ".")
            paid = Argument("ARG1", index + 1, end, entities=((end - 1, end),))
            verb = Predicate(index, (paid,), status="wanted")
        else:
            source_words = 0, words.index("said")
            verb = Predicate(words.index("sank"), status="happened", source_words=source_words)
        return sentence.with_predicates([verb])


LABEL = scripted(ListBackend())


def test_an_argument_that_takes_in_every_item_has_the_entities_of_each():
    result = LABEL("The tenant shall pay: (a) the rent; (b) the tax; and (c) the fee.")
    assert [triple["subject"] for triple in result.triples()] == ["rent", "tax", "fee"]


def test_a_source_that_starts_in_the_stem_leaves_the_other_items_out():
    result = LABEL("Officials from: (a) France said it sank; (b) Germany said it sank.")
    assert result.verbs[-1].source == "Germany"
