"""The tables that recipes/splitter/ learns from text, or saves from spaCy."""

import gzip
import json
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "tables"


@cache
def table(name: str) -> dict[str, Any]:
    """A table by its name, which is read on first use."""
    return json.loads(gzip.decompress((FOLDER / f"{name}.json.gz").read_bytes()))


def tag_of(word: str) -> str:
    """The commonest Penn Treebank tag of an English word, "?" if unknown, "" if it is unlisted."""
    return table("english_words").get(word.lower(), " ")[1:]


def capital_grade(word: str) -> int | None:
    """From 0, if a word never has a capital inside a sentence, to 4, if it always has one."""
    entry = table("english_words").get(word.lower())
    return None if entry is None else int(entry[0])


def is_common_word(word: str) -> bool:
    """Whether it is a frequent English word, and not mostly a name."""
    return capital_grade(word) in (0, 1, 2)


def is_function_word(word: str) -> bool:
    return tag_of(word) in ("CC", "DT", "EX", "IN", "MD", "PRP", "PRP$", "TO", "WDT", "WP", "WRB")
