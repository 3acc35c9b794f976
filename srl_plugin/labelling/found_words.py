"""The words of raw text that a model read by characters."""

from dataclasses import replace
from itertools import pairwise

from srl_plugin.annotation import regrouping
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.backends.requests import Request


def in_final_words(answer: Sentence, request: Request) -> Sentence:
    """Raw text that was read by characters gets the model's words. A user's own words stay."""
    if not answer.word_edges:
        return answer
    if request.split_as is None:
        return replace(answer, word_edges=())
    edges = set(answer.word_edges)
    for index, ((_, end), (start, _)) in enumerate(pairwise(answer.offsets), 1):
        around = answer.text[end - 1 : start + 1]
        if end < start:
            edges.add(index)
        # As in "MP3".
        elif around.isascii() and around.isalnum():
            edges.discard(index)
    return regrouping.joined(answer, regrouping.agreeing_edges(answer, edges))
