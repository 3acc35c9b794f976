"""Trains the teacher of the bundled Chinese model."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from recipes import chinese_data, chinese_written
from recipes.chinese_script import folded
from recipes.stages import stage, written
from srl_plugin import Sentence


def corpus(split: str) -> Iterator[Sentence]:
    return map(folded, map(chinese_data.with_syntax, chinese_data.corpus(split)))


def labelled_sentences() -> Iterator[Sentence]:
    return chain(corpus("train"), map(folded, chinese_written.sentences()))


def dev_file() -> Path:
    return written("zh-dev", lambda: map(folded, chinese_data.corpus("dev")))


def first_stage() -> Path:
    return stage("zh_teacher_corpus", written("zh-corpus", lambda: corpus("train")), dev=dev_file())


def trained_teacher() -> Path:
    """The teacher's archive. It reads only folded text."""
    first = first_stage()
    data = written("zh-labelled", labelled_sentences)
    return stage("zh_teacher_everyday", data, start=first, dev=dev_file())
