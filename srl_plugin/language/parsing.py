"""Dependency trees from a spaCy pipeline, over words that are already split."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress, islice
from typing import Any

from srl_plugin.annotation.head_spans import with_tree
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.errors import SetupError
from srl_plugin.language.pipelines import load_pipeline

_BATCH_SENTENCES = 256


def parse(sentences: Iterable[Sentence], name: str) -> Iterator[Sentence]:
    """Each sentence with the pipeline's tree and tags, unless it already has that pipeline's."""
    stream = iter(sentences)
    while batch := list(islice(stream, _BATCH_SENTENCES)):
        is_due = [
            bool(sentence.words) and (sentence.parser != name or not sentence.heads)
            for sentence in batch
        ]
        parsed = _parse_batch(list(compress(batch, is_due)), name)
        for sentence, due in zip(batch, is_due, strict=True):
            yield next(parsed) if due else sentence


def tag_of(token: Any) -> str:
    """A spaCy token's finest part of speech."""
    return token.tag_ or token.pos_ or "XX"


def _parse_batch(sentences: list[Sentence], name: str) -> Iterator[Sentence]:
    from spacy.tokens import Doc

    pipeline = load_pipeline(name)
    docs = [
        Doc(
            pipeline.vocab,
            words=list(sentence.words),
            # The parser may not start another sentence inside this one.
            sent_starts=[index == 0 for index in range(len(sentence.words))],
        )
        for sentence in sentences
    ]
    for sentence, doc in zip(sentences, pipeline.pipe(docs), strict=True):
        if len(doc) != len(sentence.words) or not doc.has_annotation("DEP"):
            raise SetupError(f"the spaCy pipeline {name} does not give each word a relation")
        parsed = replace(
            sentence,
            heads=tuple(-1 if token.head.i == token.i else token.head.i for token in doc),
            deps=tuple(token.dep_ for token in doc),
            pos=tuple(map(tag_of, doc)),
            parser=name,
        )
        yield with_tree(sentence, parsed)
