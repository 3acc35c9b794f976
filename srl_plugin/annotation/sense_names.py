"""PropBank's names for senses: a lemma, a dot and a number, as in `sell.01`."""

from typing import NamedTuple


class SenseName(NamedTuple):
    lemma: str
    number: str


def split_sense(sense: str | None) -> SenseName:
    """A name with no dot, such as `01` or a frame's, is all number. No sense has neither part."""
    lemma, _, number = (sense or "").rpartition(".")
    return SenseName(lemma, number)
