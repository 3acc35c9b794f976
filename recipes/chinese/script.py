"""Folds what the bundled Chinese model reads alike: the two scripts, cases and widths."""

import unicodedata
from dataclasses import replace
from functools import cache

import opencc

from srl_plugin import Sentence

# Which of two simplified characters these are depends on the word, so the two are read as one.
_AMBIGUOUS = dict(
    zip("著乾藉瞭徵於麽幺揹甦彷妳牠祂「」『』", "着干借了征于么么背苏仿你它他“”‘’", strict=True)
)
_CONVERTERS = [opencc.OpenCC(name) for name in ("tw2s", "hk2s", "t2s")]


@cache
def folded_character(character: str) -> str:
    if character.isalnum() and len(plain := unicodedata.normalize("NFKC", character).lower()) == 1:
        character = plain
    for converter in _CONVERTERS:
        if not character.isascii() and len(simplified := converter.convert(character)) == 1:
            character = simplified
    return _AMBIGUOUS.get(character, character)


def folded_text(text: str) -> str:
    return "".join(map(folded_character, text))


def folded(sentence: Sentence) -> Sentence:
    words = tuple(map(folded_text, sentence.words))
    return replace(sentence, words=words, text=folded_text(sentence.text))
