"""Text -> words, as character ranges. No word is white space."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain

from srl_plugin.annotation.sentence import Span
from srl_plugin.language import own_jieba
from srl_plugin.language.pipelines import load_pipeline

# Splits text into strings that follow each other in it, white space aside.
Splitter = Callable[[str], Iterable[str]]

# Tokenisers take quadratic time on a long run of symbols. Such a run is no language: keep it whole.
_LONG_RUN = re.compile(r"([^\s\u3000-\u9fff\uff00-\uffef]{200,}|[^\w\s]{200,}|\s{200,})")
# Any other text goes to them in stretches, which end between words wherever they can.
_STRETCH = re.compile(r".{1,1000}(?:\Z|(?<=[\s。，]))|.{1000}", re.DOTALL)
# spaCy does not split "café." if the accent is a character of its own, and it fails on the mark
# of a byte that was not text. So a letter stands in for both.
_NEEDS_STAND_IN = re.compile("[\u0300-\u036f\ud800-\udfff]")
_WORD = re.compile(r"\S+")


def spacy_splitter(pipeline: str) -> Splitter:
    return partial(_spacy_words, pipeline)


def _spacy_words(pipeline: str, text: str) -> Iterator[str]:
    return (token.text for token in load_pipeline(pipeline).tokenizer(text))


def jieba_words(text: str) -> Iterable[str]:
    return _jieba_splitter()(text)


@cache
def _jieba_splitter() -> Splitter:
    return own_jieba.new_tokenizer().cut


def tokenize(text: str, split: Splitter) -> Iterator[Span]:
    text, position = _NEEDS_STAND_IN.sub("e", text), 0
    for number, part in enumerate(_LONG_RUN.split(text)):
        tokens = [part] if number % 2 else chain.from_iterable(map(split, _STRETCH.findall(part)))
        for token in tokens:
            for word in _WORD.findall(token):
                start = text.index(word, position)
                position = start + len(word)
                yield start, position
