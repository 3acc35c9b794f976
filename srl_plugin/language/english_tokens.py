"""English tokens by spaCy's rules, without spaCy, whose import would double the wait to start.

recipes/splitter/token_rules.py saves the rules as a table, and a test compares the tokens.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from srl_plugin.language import learned


def tokens_of(text: str) -> list[str]:
    """
    >>> tokens_of("Dr. Lee didn't pay (yet).")
    ['Dr.', 'Lee', 'did', "n't", 'pay', '(', 'yet', ')', '.']
    """
    tokens = [token for string in text.split() for token in _string_tokens(string)]
    if _split_exceptions().keys().isdisjoint(pairwise(tokens)):
        return tokens
    return _with_exceptions_restored(tokens, text)


def _rule(name: str) -> Any:
    return learned.table("english_token_rules")[name]


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(_rule(name))


@cache
def _split_exceptions() -> dict[tuple[str, ...], list[list[str]]]:
    """The exceptions that the patterns would split, as those parts, by their first two."""
    by_opening: dict[tuple[str, ...], list[list[str]]] = {}
    for parts in _rule("split exceptions"):
        by_opening.setdefault(tuple(parts[:2]), []).append(parts)
    return by_opening


@lru_cache(maxsize=50_000)
def _string_tokens(string: str) -> Sequence[str]:
    """Take affixes from both ends of a string with no space, until none or an exception is left."""
    exceptions = _rule("exceptions")
    prefixes, suffixes = [], []
    while string and string not in exceptions and not _is_plain(string):
        prefix = _affix("prefix", string)
        suffix = _affix("suffix", string.removeprefix(prefix))
        if prefix and string.removeprefix(prefix) in exceptions:
            suffix = ""
        elif suffix and string.removesuffix(suffix) in exceptions:
            prefix = ""
        if not prefix and not suffix:
            break
        prefixes.append(prefix)
        suffixes.append(suffix)
        string = string.removeprefix(prefix).removesuffix(suffix)
    middle = exceptions.get(string) or _split_at_infixes(string)
    return tuple(filter(None, (*prefixes, *middle, *reversed(suffixes))))


def _is_plain(string: str) -> bool:
    """No pattern matches mere letters."""
    return string.isascii() and string.isalpha()


def _affix(name: str, string: str) -> str:
    match = _pattern(name).search(string)
    return match[0] if match else ""


def _split_at_infixes(string: str) -> list[str]:
    if not string or _is_plain(string):
        return [string]
    infixes = (match for match in _pattern("infix").finditer(string) if match.start())
    cuts = [cut for infix in infixes for cut in infix.span()]
    if not cuts or _pattern("url").match(string):
        return [string]
    return [string[start:end] for start, end in pairwise([0, *cuts, len(string)])]


def _with_exceptions_restored(tokens: list[str], text: str) -> list[str]:
    """Put together an exception such as ":)" that was split within a longer string."""
    gaps, position = [], 0
    for token in tokens:
        found = text.index(token, position)
        gaps.append(text[position:found])
        position = found + len(token)
    # The longest wins, and then the first. One that loses, or has a space in it, still blocks.
    taken: set[int] = set()
    restored = []
    for start, end in sorted(_matches(tokens), key=lambda span: (span[0] - span[1], span[0])):
        inner_gaps = set(gaps[start + 1 : end])
        if inner_gaps <= {"", " "}:
            if inner_gaps == {""} and taken.isdisjoint((start, end - 1)):
                restored.append((start, end))
            taken.update(range(start, end))
    for start, end in sorted(restored, reverse=True):
        tokens[start:end] = _rule("exceptions")["".join(tokens[start:end])]
    return tokens


def _matches(tokens: list[str]) -> Iterator[tuple[int, int]]:
    for start, opening in enumerate(pairwise(tokens)):
        for parts in _split_exceptions().get(opening, ()):
            if tokens[start : start + len(parts)] == parts:
                yield start, start + len(parts)
