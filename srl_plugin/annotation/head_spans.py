"""Argument heads <-> argument spans, through a dependency tree.

A head stands for its subtree. LTP drops a subtree that holds the predicate or lies in another
argument. In UD the first is common (a copula, a relative clause or a modifier hangs below its own
argument), so here the predicate's branch and the inner arguments are cut out instead. The span is
what is left around the head without a gap, so spans never overlap, even on non-projective trees.
"""

import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from srl_plugin.annotation import trees
from srl_plugin.annotation.roles import VERB, VERB_CONTINUATION, long_spelling
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence, Span, runs
from srl_plugin.errors import SrlError

# Below an ancestor of the predicate, these relations attach to the clause and not to the argument.
_CLAUSAL = frozenset(
    "nsubj csubj expl aux cop mark discourse vocative parataxis conj cc list".split()
)
_PAIRS = {"(": ")", "[": "]", '"': '"', "“": "”", "《": "》", "「": "」", "（": "）"}
_PARTNER = {**_PAIRS, **{closer: opener for opener, closer in _PAIRS.items()}}


class Widener:
    """Widens heads in one sentence."""

    def __init__(self, sentence: Sentence) -> None:
        assert sentence.heads is not None and sentence.deps is not None
        self._words, self._heads = sentence.words, sentence.heads
        self._relations = [relation.partition(":")[0] for relation in sentence.deps]
        self._children = trees.children_of(sentence.heads)
        self._is_punctuation = [
            not word[0].isalnum()
            and word not in "%&#@"
            and all(unicodedata.category(character)[0] == "P" for character in word)
            for word in sentence.words
        ]

    def extents(self, predicate: Predicate, heads: Collection[int]) -> dict[int, Span]:
        """Each head's span, with any punctuation at its edges."""
        above = trees.path_to_root(self._heads, predicate.index)
        barred = {*heads, *above, *predicate.word_indices}
        spans = {}
        for head in heads:
            # A noun can be its own argument in CoNLL-2009. That argument is the one word.
            reached = [head]
            for word in reached if head != predicate.index else ():
                reached += [
                    child
                    for child in self._children[word]
                    if child not in barred
                    and not (word in above and self._is_clausal(child, predicate))
                ]
            covered = set(reached)
            start, end = head, head + 1
            while start - 1 in covered:
                start -= 1
            while end in covered:
                end += 1
            spans[head] = (start, end)
        return spans

    def _is_clausal(self, word: int, predicate: Predicate) -> bool:
        # "Is [in Paris]" keeps its preposition, and "to [the man] who left" does not.
        if self._relations[word] == "case":
            return self._relations[predicate.index] != "cop"
        return self._relations[word] in _CLAUSAL

    def touch(self, predicate: Predicate, left: Span, right: Span) -> bool:
        """Whether only punctuation lies between two spans."""
        between = range(left[1], right[0])
        return all(
            self._is_punctuation[word] and word not in predicate.word_indices for word in between
        )

    def trimmed_extent(self, span: Span, *heads: int) -> Span:
        """Without punctuation at the edges, unless it is a head or pairs with a mark inside."""
        start, end = span

        def is_loose(edge: int) -> bool:
            if not self._is_punctuation[edge] or edge in heads:
                return False
            others = [self._words[word] for word in range(start, end) if word != edge]
            return _PARTNER.get(self._words[edge]) not in others

        while is_loose(start):
            start += 1
        while is_loose(end - 1):
            end -= 1
        return start, end

    def trimmed(self, argument: Argument) -> Argument:
        start, end = self.trimmed_extent((argument.start, argument.end), *argument.heads)
        if (start, end) == (argument.start, argument.end):
            return argument
        return replace(argument, start=start, end=end)

    def labelled(self, predicate: Predicate, roles: Sequence[tuple[int, str]]) -> Predicate:
        """The predicate with the arguments that a file's (head, role) pairs stand for."""
        verb_heads = [head for head, role in roles if role in (VERB, VERB_CONTINUATION)]
        pieces = runs([predicate.index, *verb_heads])
        if pieces != predicate.pieces:
            predicate = replace(predicate, pieces=pieces)
        roles = sorted(pair for pair in set(roles) if pair[1] not in (VERB, VERB_CONTINUATION))
        if not roles and not predicate.arguments:
            return predicate
        extents = self.extents(predicate, {head for head, _ in roles})
        arguments: list[Argument] = []
        for head, role in roles:
            argument = Argument(role, *extents[head], heads=(head,))
            if arguments and arguments[-1].role == role and can_have_several_heads(role):
                last = arguments[-1]
                if self.touch(predicate, (last.start, last.end), extents[head]):
                    argument = replace(arguments.pop(), end=argument.end, heads=(*last.heads, head))
            arguments.append(argument)
        return replace(predicate, arguments=tuple(map(self.trimmed, arguments)))


def can_have_several_heads(role: str) -> bool:
    """Neighbours with one core role are one argument. Neighbouring adjuncts seldom are."""
    return "ARGM" not in long_spelling(role)


def heads_of(argument: Argument, parents: Sequence[int]) -> tuple[int, ...]:
    """The heads that the argument came with, or else its words whose parent is outside it."""
    inside = range(argument.start, argument.end)
    return argument.heads or tuple(word for word in inside if parents[word] not in inside)


def main_head(argument: Argument, sentence: Sentence) -> int | None:
    """Of several heads, the one nearest the root that is no punctuation."""
    parents, relations = sentence.heads, sentence.deps
    if parents is None or relations is None:
        return argument.heads[0] if argument.heads else None
    return min(
        heads_of(argument, parents),
        key=lambda word: (relations[word] == "punct", len(trees.path_to_root(parents, word))),
    )


def with_heads(sentence: Sentence) -> Sentence:
    """The sentence with a head on every argument."""
    if all(argument.heads for verb in sentence.predicates for argument in verb.arguments):
        return sentence
    parents = sentence.heads
    if parents is None:
        raise SrlError("the arguments have no heads, and there is no dependency tree to find them")
    return _each_argument(sentence, lambda span: replace(span, heads=heads_of(span, parents)))


def with_tree(sentence: Sentence, parsed: Sentence) -> Sentence:
    """The sentence with the tree of `parsed`. Heads belong to a tree, so the old ones go."""
    headless = _each_argument(sentence, lambda span: replace(span, heads=()))
    return replace(
        headless, heads=parsed.heads, deps=parsed.deps, pos=parsed.pos, parser=parsed.parser
    )


def _each_argument(sentence: Sentence, change: Callable[[Argument], Argument]) -> Sentence:
    return sentence.with_predicates(
        [
            replace(predicate, arguments=tuple(map(change, predicate.arguments)))
            for predicate in sentence.predicates
        ]
    )
