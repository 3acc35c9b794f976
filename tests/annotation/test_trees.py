from dataclasses import replace

from hypothesis import given

from srl_plugin import Sentence
from srl_plugin.annotation import trees
from tests.support import dependency_trees


@given(dependency_trees())
def test_every_word_and_every_subtree_is_a_phrase(heads):
    phrases, words = set(trees.phrases(heads)), range(len(heads))
    for word in words:
        below = [other for other in words if word in trees.path_to_root(heads, other)]
        assert {(word, word + 1), (min(below), max(below) + 1)} <= phrases


def test_a_noun_is_a_phrase_without_its_relative_clause():
    words = ("the", "man", "who", "left")
    sentence = Sentence(words, heads=(1, -1, 3, 1), deps=("det", "root", "nsubj", "relcl"))
    longer = {span for span in sentence.phrases if span[1] - span[0] > 1}
    assert longer == {(0, 2), (2, 4), (0, 4)}


def test_a_bracketed_tree_comes_before_any_dependency_tree_but_a_parsers():
    both = Sentence(tuple("abc"), heads=(1, -1, 1), deps=tuple("xyz"), tree="(S a (VP b c))")
    assert both.phrases == {(0, 3), (1, 3)}
    assert (1, 3) not in replace(both, parser="en_core_web_sm").phrases
