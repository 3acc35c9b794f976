import random

import pytest

from recipes.chinese import stand_off, variants
from recipes.chinese.stand_off import Core
from recipes.common import notation
from srl_plugin import Sentence
from srl_plugin.annotation.alignment import Alignment
from srl_plugin.errors import SrlError
from tests.support import predicate

SAID = Sentence(
    tuple("李四说他卖书"),
    (
        predicate(2, ("ARG0", 0, 2), ("ARG1", 3, 6)),
        predicate(4, ("ARG0", 3, 4), ("ARG1", 5, 6), status="happened", source="李四"),
    ),
    text="李四说他卖书",
    id="law/a:1:0-6",
)


def names(seed, held_out=""):
    return variants.Names([variants.WRITTEN_NAMES], held_out, random.Random(seed))


def role_texts(sentence, number):
    spans = sentence.predicates[number].arguments
    return ["".join(sentence.words[span.start : span.end]) for span in spans]


@pytest.mark.parametrize("seed", range(10))
def test_other_names_keep_their_roles_and_are_the_source(seed):
    slots = variants.name_slots(SAID, {(0, 2): [Core((0, 2), "person")]})
    assert slots == {(0, 2): "person", (3, 4): "person"}
    template, kinds = variants.in_words(SAID, Alignment.of_indices(range(6)), slots)
    changed = variants.with_other_names(template, kinds, names(seed))
    (speaker, message), (seller, goods) = role_texts(changed, 0), role_texts(changed, 1)
    assert (speaker, seller) != ("李四", "他")
    assert changed.text == f"{speaker}说{seller}卖书"
    assert (message, goods, changed.predicates[1].source) == (f"{seller}卖书", "书", speaker)


def test_a_heading_is_in_no_argument():
    headed = variants.with_heading(SAID, names(0))
    assert headed.text.startswith("第") and headed.text.endswith("条李四说他卖书")
    assert role_texts(headed, 0) == ["李四", "他卖书"]


def test_no_name_of_the_held_out_text_is_drawn():
    assert names(0, held_out=names(0).of_kind("firm")).of_kind("firm") != names(0).of_kind("firm")


def test_a_reference_finds_its_characters_or_is_refused(write, tmp_path):
    write("text/law/a.txt", "李四说他卖书。")
    notation.write([SAID.with_predicates(SAID.predicates[:1])], tmp_path / "a.tsv", stand_off=True)
    [sentence] = notation.read(tmp_path / "a.tsv", stand_off.Sources(tmp_path / "text", []))
    assert (sentence.text, sentence.predicates) == (SAID.text, SAID.predicates[:1])
    write("text/law/a.txt", "王五说他卖书。")
    with pytest.raises(SrlError, match="is not the one that was labelled"):
        list(notation.read(tmp_path / "a.tsv", stand_off.Sources(tmp_path / "text", [])))
