import pytest

from srl_plugin import Predicate, Sentence
from srl_plugin.language.table import ENGLISH
from srl_plugin.senses.word_classes import annotated_class, lemma_of


@pytest.mark.parametrize(
    "word, word_class, sense, lemma",
    [
        ("sales", "noun", "sell.01", "sale"),
        ("lives", "noun", "life.01", "life"),
        ("thanks", "noun", "thank.01", "thanks"),
        ("building", "noun", "build.01", "building"),
        ("building", "verb", "build.01", "build"),
        ("bored", "adjective", "bore.02", "bored"),
        ("fell", "verb", "fall.01", "fall"),
        ("fell", "verb", "fell.01", "fell"),
        ("wound", "verb", "wind_up.02", "wind"),
        ("'s", "verb", "have.01", "have"),
        ("authorised", "verb", "authorize.01", "authorise"),
        ("blorfed", "verb", None, "blorf"),
    ],
)
def test_a_lemma_is_the_words_own(word, word_class, sense, lemma):
    assert lemma_of(word, word_class, sense, ENGLISH) == lemma


def test_a_predicates_class_is_its_own_or_else_its_tags():
    sentence = Sentence(tuple("abcde"), pos=("VBG", "NNS", "JJR", "VA", "RB"))
    classes = [annotated_class(sentence, Predicate(index)) for index in range(5)]
    assert classes == ["verb", "noun", "adjective", "adjective", None]
    assert annotated_class(sentence, Predicate(0, pos="noun")) == "noun"
