"""A corpus of characters -> the words that a model of words will meet in raw text."""

from bisect import bisect_left

from srl_plugin.annotation import regrouping
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.annotation.text import characters_of
from srl_plugin.language.tokenizing import Splitter, tokenize


def in_words(sentence: Sentence, split: Splitter) -> Sentence:
    """A sentence of characters in words, cut at the edges of spans. Other sentences stay."""
    if regrouping.has_syntax(sentence) or list(sentence.words) != characters_of(sentence.text):
        return sentence
    starts = [start for start, _ in sentence.offsets]
    proposed = (bisect_left(starts, start) for start, _ in tokenize(sentence.text, split))
    return regrouping.joined(sentence, regrouping.agreeing_edges(sentence, proposed))
