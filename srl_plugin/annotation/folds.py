"""Dividing a corpus into folds."""

import zlib

from srl_plugin.annotation.sentence import Sentence

# Fold k of n, counting from 0.
Fold = tuple[int, int]


def is_in_fold(sentence: Sentence, fold: Fold) -> bool:
    """Whether it is in the fold. Its text decides, so a repeat is never on both sides."""
    number, count = fold
    return zlib.crc32(sentence.text.encode()) % count == number
