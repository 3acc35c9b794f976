"""Dividing a corpus into folds."""

import zlib

from srl_plugin.annotation.sentence import Sentence

# Fold k of n, counting from 0.
Fold = tuple[int, int]


def is_in_fold(sentence: Sentence, fold: Fold) -> bool:
    """The text decides, so a repeated sentence is never on both sides, and no order matters."""
    number, count = fold
    return zlib.crc32(sentence.text.encode()) % count == number
