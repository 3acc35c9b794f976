"""The names of senses, such as `sell.01`, and of lexical units."""

from typing import NamedTuple

# Stands between the pieces of a split target in its lexical unit: 从…到.
GAP = "…"


class SenseName(NamedTuple):
    lemma: str
    number: str


def split_sense(sense: str | None) -> SenseName:
    """Its lemma and number. A name with no dot, such as a frame's, is all number."""
    lemma, _, number = (sense or "").rpartition(".")
    return SenseName(lemma, number)
