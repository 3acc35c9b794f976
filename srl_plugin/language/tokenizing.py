"""Text -> words, as character ranges. No word is white space."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain

from srl_plugin.annotation.sentence import Span
from srl_plugin.language import abbreviations, private_jieba
from srl_plugin.language.pipelines import load_pipeline

# Splits text into strings that follow each other in it, white space aside.
Splitter = Callable[[str], Iterable[str]]

# Tokenisers take quadratic time on a long run of symbols. Such a run is no language: keep it whole.
_LONG = 200
_LONG_RUN = re.compile(
    rf"([^\s\u3000-\u9fff\uff00-\uffef]{{{_LONG},}}|[^\w\s]{{{_LONG},}}|\s{{{_LONG},}})"
)
# Any other text goes to them in stretches, which end between words wherever they can.
_STRETCH = re.compile(r".{1,1000}(?:\Z|(?<=[\s。，]))|.{1000}", re.DOTALL)
# spaCy's rules do not split "café." if the accent is a character of its own, and spaCy fails on
# the mark of a byte that was not text. So a letter stands in for both.
_NEEDS_STAND_IN = re.compile("[\u0300-\u036f\ud800-\udfff]")
# Tokenisers leave these in a word: "paused;--then", "-who", "boats-", "waved;we".
_GLUE = re.compile(
    r"(-{2,}|[—―]|(?<![\w-])-(?=[A-Za-z]{2})|(?<=[A-Za-z]{2})-(?![\w-])"
    r'|(?<=[a-z]{2})[;!?"“”]+(?=[A-Za-z]))'
)
_SIGN = re.compile(r"(?<![^\s(])[<>]")
_STOP_BEFORE_NUMBER = re.compile(r"(?<=[A-Za-z])\.\s\d")
_ADDRESS = re.compile(r"://|www\.|@|=")


def spacy_splitter(pipeline: str) -> Splitter:
    return partial(_spacy_words, pipeline)


def _spacy_words(pipeline: str, text: str) -> list[str]:
    return [token.text for token in load_pipeline(pipeline).tokenizer(text)]


def jieba_words(text: str) -> Iterable[str]:
    return private_jieba.shared_tokenizer().cut(text)


def has_glue(token: str) -> bool:
    """Whether a dash or another mark is stuck to a word, which it would hide from a model."""
    if not _GLUE.search(token):
        return False
    return any(map(str.isalpha, token)) and not _ADDRESS.search(token)


def _tokens(text: str, split: Splitter) -> list[str]:
    tokens = []
    for token in chain.from_iterable(map(split, _STRETCH.findall(text))):
        if token.isalnum() or not has_glue(token):
            tokens.append(token)
            continue
        for number, part in enumerate(_GLUE.split(token)):
            tokens += [part] if number % 2 else split(part)
    return tokens


def tokenize(text: str, split: Splitter) -> list[Span]:
    text, position = _NEEDS_STAND_IN.sub("e", text), 0
    spans: list[Span] = []
    # Looking for a long run takes time, and a short text has none.
    for number, part in enumerate(_LONG_RUN.split(text) if len(text) >= _LONG else [text]):
        for word in (part if number % 2 else " ".join(_tokens(part, split))).split():
            start = text.index(word, position)
            position = start + len(word)
            # A sign is part of its number, so that no argument has "50%" of ">50%".
            if word[0].isdigit() and spans and spans[-1] == (start - 1, start):
                start = spans.pop()[0] if _SIGN.match(text, start - 1) else start
            # As in "art. 6", where a stop by itself would end the argument.
            elif word == "." and _STOP_BEFORE_NUMBER.match(text, start):
                is_abbreviation = text[spans[-1][0] : start].lower() in abbreviations.BEFORE_NUMBERS
                start = spans.pop()[0] if is_abbreviation else start
            spans.append((start, position))
    return spans
