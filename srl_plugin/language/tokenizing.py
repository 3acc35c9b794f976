"""Text -> words, as character ranges. No word is white space."""

import logging
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from srl_plugin.annotation.sentence import Span
from srl_plugin.language.pipelines import load_pipeline

# Splits text into strings that follow each other in it, white space aside.
Splitter = Callable[[str], Iterable[str]]

# Tokenisers take quadratic time on a long run of symbols. Such a run is no language: keep it whole.
_LONG_RUN = re.compile(r"([^\s\u3000-\u9fff\uff00-\uffef]{200,})")
_COMBINING = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"\S+")


def spacy_splitter(pipeline: str) -> Splitter:
    return partial(_spacy_words, pipeline)


def _spacy_words(pipeline: str, text: str) -> Iterator[str]:
    return (token.text for token in load_pipeline(pipeline).tokenizer(text))


def jieba_words(text: str) -> Iterable[str]:
    return _jieba_splitter()(text)


@cache
def _jieba_splitter() -> Splitter:
    # jieba imports a deprecated module, which is nothing that a user can act on.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

    jieba.setLogLevel(logging.WARNING)
    return jieba.cut


def tokenize(text: str, split: Splitter) -> Iterator[Span]:
    # spaCy does not split "café." if the accent is a character of its own, so a letter stands in.
    text, position = _COMBINING.sub("e", text), 0
    for number, part in enumerate(_LONG_RUN.split(text)):
        for token in [part] if number % 2 else split(part):
            for word in _WORD.findall(token):
                start = text.index(word, position)
                position = start + len(word)
                yield start, position
