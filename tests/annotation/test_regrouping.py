from hypothesis import given
from hypothesis import strategies as st

from srl_plugin import Argument, Predicate, Sentence
from srl_plugin.annotation import regrouping
from srl_plugin.language.resegmenting import in_words
from tests.support import dependency_trees, predicate


@st.composite
def sentences(draw):
    words = draw(st.lists(st.text("甲乙丙", min_size=1, max_size=3), min_size=2, max_size=7))
    index = draw(st.integers(1, len(words) - 1))
    start = draw(st.integers(0, index - 1))
    argument = Argument("ARG0", start, index, heads=(draw(st.integers(start, index - 1)),))
    return Sentence(tuple(words), (Predicate(index, (argument,)),))


@given(sentences())
def test_splitting_into_characters_and_joining_again_changes_nothing(sentence):
    characters = regrouping.split(sentence, sentence.words)
    [before], [after] = sentence.predicates, characters.predicates
    assert sentence.target_characters(before) == characters.target_characters(after)
    edges = [start for start, _ in sentence.offsets] + [len(sentence.text)]
    assert regrouping.joined(characters, edges) == sentence


@given(dependency_trees())
def test_a_split_word_hangs_where_the_word_did(heads):
    sentence = Sentence(("甲乙",) * len(heads), heads=heads, deps=("dep",) * len(heads))
    parts = regrouping.split(sentence, sentence.words).heads
    assert [parent // 2 for parent in parts[1::2]] == list(heads)
    assert list(parts[::2]) == list(range(1, len(parts), 2))


def test_a_segmenters_words_give_way_to_the_spans():
    gave = predicate(2, ("ARG0", 0, 1), ("ARG1", 1, 2), ("ARG2", 4, 6), pieces=((2, 4),))
    sentence = in_words(Sentence(tuple("他书交给张三"), (gave,)), lambda _: ["他书交", "给张三"])
    assert sentence.words == ("他", "书", "交给", "张三")
    assert sentence.predicates == (predicate(2, ("ARG0", 0, 1), ("ARG1", 1, 2), ("ARG2", 3, 4)),)


def test_a_corpus_of_words_is_not_segmented_again():
    sentence = Sentence(("他", "交给", "张三"))
    assert in_words(sentence, list) == sentence
