"""Dependency trees as lists of parents, and constituency trees as bracketed strings."""

import re
from collections.abc import Iterator, Sequence

from srl_plugin.errors import SrlError

_TREE_TOKEN = re.compile(r"\([ \t\r\n]*[^() \t\r\n]*|\)|[^() \t\r\n]+")


def check_heads(heads: Sequence[int]) -> None:
    """Refuse parents that are no tree. Several roots are allowed, as in CoNLL-2009's data."""
    size = len(heads)
    if size and -1 not in heads:
        hint = ""
        if min(heads) == 0 and max(heads) <= size:
            hint = "; these look 1-based, so subtract 1 from each"
        raise SrlError(f"the tree has no root: heads count from 0, with -1 for the root{hint}")
    for word, head in enumerate(heads):
        if not -1 <= head < size:
            raise SrlError(f"the head of word {word} is {head}, outside the {size} words")
    first_walk: dict[int, int] = {}
    for start in range(size):
        word = start
        while word != -1 and word not in first_walk:
            first_walk[word] = start
            word = heads[word]
        if word != -1 and first_walk[word] == start:
            raise SrlError(f"the tree has a cycle through word {word} (counting from 0)")


def children_of(heads: Sequence[int]) -> list[list[int]]:
    """Each word's children. The last entry, which is also entry -1, holds the roots."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads):
        children[head].append(word)
    return children


def path_to_root(heads: Sequence[int], word: int) -> list[int]:
    """The word itself and then its ancestors."""
    path = []
    while word != -1:
        path.append(word)
        word = heads[word]
    return path


def phrases(heads: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The spans that a dependency tree allows as constituents.

    They are each word, and what it grows to as it takes in its dependents' subtrees from the
    nearest outwards, those on its left first. So "the man" is one in "the man who left".
    """
    first, last = list(range(len(heads))), list(range(len(heads)))
    children = children_of(heads)
    downwards = list(children[-1])
    for word in downwards:
        downwards += children[word]
    for word in reversed(downwards):
        yield word, word + 1
        before = [child for child in reversed(children[word]) if child < word]
        for child in before + [child for child in children[word] if child > word]:
            first[word], last[word] = min(first[word], first[child]), max(last[word], last[child])
            yield first[word], last[word] + 1


# Its label, start and end, and whether it holds just one bare word, as (NN bike) does.
Constituent = tuple[str, int, int, bool]


def constituents(tree: str, num_words: int) -> list[Constituent]:
    """The nodes of a bracketed tree, children before their parents."""
    nodes = []
    unclosed: list[tuple[str, int, int]] = []
    position = 0
    for number, token in enumerate(_TREE_TOKEN.findall(tree)):
        if token[0] == "(":
            unclosed.append((token[1:].strip(), position, number))
        elif not unclosed:
            raise SrlError(f"the bracketed tree has {token!r} outside any open bracket")
        elif token == ")":
            label, start, opened_at = unclosed.pop()
            if start == position:
                raise SrlError(f"the bracketed tree has a node ({label}) with no word")
            nodes.append((label, start, position, number == opened_at + 2))
        else:
            position += 1
    if unclosed:
        raise SrlError(f"the bracketed tree never closes ({unclosed[-1][0]}")
    if position != num_words:
        raise SrlError(f"the bracketed tree has {position} leaves for {num_words} words")
    return nodes
