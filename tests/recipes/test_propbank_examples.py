import pytest

from recipes.english import propbank_examples
from srl_plugin.annotation import bio
from srl_plugin.errors import SrlError
from tests.support import CORPORA

OLD, NEW = CORPORA / "propbank-frames", CORPORA / "propbank-frames-3.4"


def test_examples_lose_their_traces_and_faulty_ones_are_left_out():
    described = [
        bio.description(bio.flat_spans(predicate), example.words)
        for example in propbank_examples.read(NEW, OLD)
        for predicate in example.predicates
    ]
    assert described == [
        'Tom hopes to [V: sell] [ARG1: " Blue Hill "] [ARGM-PRP: for cash] .',
        "[ARG1: The old map] was [V: sold] .",
    ]


def test_a_roleset_that_was_renumbered_gives_no_example(tmp_path, write):
    write("sell.xml", (NEW / "sell.xml").read_text().replace("one who sells", "goods"))
    with pytest.raises(SrlError, match="no example here"):
        list(propbank_examples.read(tmp_path, OLD))
