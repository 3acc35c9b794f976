"""The same sentence in other words: smaller ones, larger ones, or those of another segmenter."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise

from srl_plugin.annotation.alignment import Alignment
from srl_plugin.annotation.sentence import WORD_COLUMNS, Sentence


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
        tuple(chain.from_iterable(parts)),
        tuple(map(Alignment.of_edges(edges).to_source, sentence.predicates)),
        text=sentence.text,
        pos=tuple(tags[word] for word in word_of) if tags else None,
        heads=tuple(heads) if heads else None,
        deps=tuple(deps) if deps else None,
        complete=sentence.complete,
        left_out=tuple(part for part, word in enumerate(word_of) if word in sentence.left_out),
    )


def joined(sentence: Sentence, edges: Sequence[int]) -> Sentence:
    """The words between each two `edges` become one. The sentence must have no syntax."""
    alignment = Alignment.of_edges(edges)
    extents = (sentence.characters(start, end) for start, end in pairwise(edges))
    return replace(
        sentence,
        words=tuple(sentence.text[start:end] for start, end in extents),
        predicates=tuple(map(alignment.from_source, sentence.predicates)),
        left_out=tuple(
            dict.fromkeys(alignment.span_over(at, at + 1)[0] for at in sentence.left_out)
        ),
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
        edges.update(edge for span in predicate.arguments for edge in (span.start, span.end))
    return edges
