"""The dependency paths down from a target, which name the slots of Zhao et al. (2016)."""

from collections.abc import Iterator

from srl_plugin.annotation import trees
from srl_plugin.annotation.sentence import Predicate, Sentence

MAX_DEPTH = 3


def paths_below(sentence: Sentence, target: Predicate) -> Iterator[tuple[int, str, int]]:
    """(length, path, the word at its end). The words of a multiword target act as one."""
    assert sentence.heads is not None and sentence.deps is not None
    children = trees.children_of(sentence.heads)
    target_words = target.word_indices
    level = [("", word) for word in target_words]
    for length in range(1, MAX_DEPTH + 1):
        level = [
            (f"{path} {sentence.deps[child]}".lstrip(), child)
            for path, word in level
            for child in children[word]
            if child not in target_words
        ]
        yield from ((length, path, word) for path, word in level)
