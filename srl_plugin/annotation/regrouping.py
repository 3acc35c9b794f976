"""The same sentence in other words: smaller ones, larger ones, or those of another segmenter."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from srl_plugin.annotation.sentence import WORD_COLUMNS, Predicate, Sentence, runs


def in_parts(predicate: Predicate, edges: Sequence[int]) -> Predicate:
    """Word `i` becomes the parts from `edges[i]` up to `edges[i + 1]`. The last is its head."""
    arguments = tuple(
        replace(
            argument,
            start=edges[argument.start],
            end=edges[argument.end],
            heads=tuple(edges[head + 1] - 1 for head in argument.heads),
        )
        for argument in predicate.arguments
    )
    pieces = tuple((edges[start], edges[end]) for start, end in predicate.pieces)
    return predicate.changed(index=edges[predicate.index], pieces=pieces, arguments=arguments)


def in_groups(predicate: Predicate, group_of: Sequence[int]) -> Predicate:
    """The reverse of `in_parts`: word `i` becomes part of word `group_of[i]`."""
    arguments = tuple(
        replace(
            argument,
            start=group_of[argument.start],
            end=group_of[argument.end - 1] + 1,
            heads=tuple(dict.fromkeys(group_of[head] for head in argument.heads)),
        )
        for argument in predicate.arguments
    )
    pieces = runs(group_of[index] for index in predicate.word_indices)
    return predicate.changed(index=group_of[predicate.index], pieces=pieces, arguments=arguments)


def group_numbers(edges: Sequence[int]) -> list[int]:
    """For each part, the number of the group that it is in."""
    return [
        number for number, (start, end) in enumerate(pairwise(edges)) for _ in range(start, end)
    ]


def has_syntax(sentence: Sentence) -> bool:
    """Whether anything but its predicates depends on how the sentence is split."""
    return bool(sentence.tree) or any(getattr(sentence, name) for name in WORD_COLUMNS)


def split(sentence: Sentence, parts: Sequence[Sequence[str]]) -> Sentence:
    """Each word is replaced by its `parts`, which take its tag and hang from the last of them."""
    edges = [0, *accumulate(map(len, parts))]
    word_of = group_numbers(edges)
    tags = sentence.pos or sentence.upos
    heads = deps = None
    if sentence.heads is not None and sentence.deps is not None:
        heads = [edges[word + 1] - 1 for word in word_of]
        deps = [sentence.deps[word] for word in word_of]
        for word, parent in enumerate(sentence.heads):
            heads[edges[word + 1] - 1] = -1 if parent < 0 else edges[parent + 1] - 1
    return Sentence(
        tuple(part for own in parts for part in own),
        tuple(in_parts(predicate, edges) for predicate in sentence.predicates),
        text=sentence.text,
        pos=tuple(tags[word] for word in word_of) if tags else None,
        heads=tuple(heads) if heads else None,
        deps=tuple(deps) if deps else None,
        complete=sentence.complete,
        left_out=tuple(part for part, word in enumerate(word_of) if word in sentence.left_out),
    )


def joined(sentence: Sentence, edges: Sequence[int]) -> Sentence:
    """The words between each two `edges` become one. The sentence must have no syntax."""
    group_of = group_numbers(edges)
    extents = (sentence.characters(start, end) for start, end in pairwise(edges))
    return replace(
        sentence,
        words=tuple(sentence.text[start:end] for start, end in extents),
        predicates=tuple(in_groups(predicate, group_of) for predicate in sentence.predicates),
        left_out=tuple(dict.fromkeys(group_of[index] for index in sentence.left_out)),
        word_edges=(),
    )


def agreeing_edges(sentence: Sentence, proposed: Iterable[int]) -> list[int]:
    """The proposed edges, with one at each end of a span, and none inside a predicate."""
    edges = {0, len(sentence.words), *proposed}
    for predicate in sentence.predicates:
        edges.difference_update(predicate.word_indices)
    edges.update(span_edges(sentence))
    return sorted(edges)


def span_edges(sentence: Sentence) -> set[int]:
    """Where a predicate or an argument starts or ends."""
    edges: set[int] = set()
    for predicate in sentence.predicates:
        edges.update(edge for piece in predicate.pieces for edge in piece)
        edges.update(edge for own in predicate.arguments for edge in (own.start, own.end))
    return edges
