"""Folds what the bundled Chinese model reads alike: the two scripts, cases and widths."""

import unicodedata
from collections import defaultdict
from dataclasses import replace
from functools import cache

import opencc

from srl_plugin import Sentence

# Which of two simplified characters these are depends on the word, so the two are read as one.
_AMBIGUOUS = dict(
    zip("著乾藉瞭徵於麽幺揹甦彷妳牠祂「」『』", "着干借了征于么么背苏仿你它他“”‘’", strict=True)
)
_CONVERTERS = [opencc.OpenCC(name) for name in ("tw2s", "hk2s", "t2s")]
_TO_TRADITIONAL = [opencc.OpenCC(name) for name in ("s2tw", "s2hk", "s2t")]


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
    predicates = tuple(
        predicate.changed(source=predicate.source and folded_text(predicate.source))
        for predicate in sentence.predicates
    )
    return replace(sentence, words=words, predicates=predicates, text=folded_text(sentence.text))


def spellings(word: str) -> list[str]:
    """A folded word, and the ways in which traditional script writes it."""
    written = [word, *(converter.convert(word) for converter in _TO_TRADITIONAL)]
    if len(word) == 1:
        written += _unfolded().get(word, "")
    return [spelling for spelling in dict.fromkeys(written) if folded_text(spelling) == word]


@cache
def _unfolded() -> dict[str, str]:
    """The characters that are read as each. Which of them a lone character is, no table can say."""
    characters: dict[str, str] = defaultdict(str)
    for character in map(chr, range(ord("一"), ord("鿿"))):
        characters[folded_character(character)] += character
    return characters
