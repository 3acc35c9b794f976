"""The entities of an argument, as a Universal Dependencies tree shows them.

The core of a thing is its head word or, for a name, the whole name with its title. A coordination
has one for each conjunct, an apposition adds none, and a clause has none.
"""

from dataclasses import replace

from srl_plugin import Argument, Sentence
from srl_plugin.annotation import trees
from srl_plugin.annotation.head_spans import main_head
from srl_plugin.annotation.sentence import Span

# Penn tags of the words that can name a thing.
_NOMINAL_TAGS = ("NN", "PRP", "WP", "WDT", "CD", "DT", "ADD", "$", "FW", "SYM")
_CLAUSE_RELATIONS = {"cop", "nsubj", "csubj", "expl"}
_NAME_RELATIONS = {"flat", "compound", "amod", "nummod", "appos", "goeswith"}


def with_entities(sentence: Sentence) -> Sentence:
    """A sentence with no tree or no tags stays as it is."""
    if sentence.heads is None or sentence.pos is None:
        return sentence
    tree = _Tree(sentence)
    return sentence.with_predicates(
        [
            predicate.changed(
                arguments=tuple(
                    replace(argument, entities=tree.entities(argument))
                    for argument in predicate.arguments
                )
            )
            for predicate in sentence.predicates
        ]
    )


class _Tree:
    def __init__(self, sentence: Sentence) -> None:
        assert sentence.heads is not None and sentence.deps and sentence.pos
        self._sentence, self._words, self._tags = sentence, sentence.words, sentence.pos
        self._children = trees.children_of(sentence.heads)
        self._relations = [relation.partition(":")[0] for relation in sentence.deps]

    def entities(self, argument: Argument) -> tuple[Span, ...]:
        inside = range(argument.start, argument.end)
        head = main_head(argument, self._sentence)
        assert head is not None
        cores: list[Span] = []
        for conjunct in [head, *self._below(head, inside, "conj")]:
            is_clause = bool(self._below(conjunct, inside, *_CLAUSE_RELATIONS))
            if is_clause or not self._tags[conjunct].startswith(_NOMINAL_TAGS):
                if conjunct == head:
                    return ()
            elif not cores or conjunct >= cores[-1][1]:
                start, end = self._core(conjunct, inside)
                cores.append((max(start, cores[-1][1] if cores else 0), end))
        return tuple(cores)

    def _below(self, word: int, inside: range, *relations: str) -> list[int]:
        return [
            child
            for child in self._children[word]
            if child in inside and self._relations[child] in relations
        ]

    def _core(self, head: int, inside: range) -> Span:
        if not self._tags[head].startswith("NNP"):
            return head, head + 1
        name = [head]
        for word in name:
            name += [child for child in self._children[word] if self._joins(child, word, head)]
        start, end = head, head + 1
        while start - 1 in name and start - 1 in inside:
            start -= 1
        while end in name and end in inside:
            end += 1
        # A name neither opens nor closes with a hyphen, an "and" or an "of".
        while start < head and self._relations[start] in ("punct", "cc", "case"):
            start += 1
        while end - 1 > head and self._relations[end - 1] in ("punct", "cc", "case", "det"):
            end -= 1
        return start, end

    def _joins(self, child: int, parent: int, head: int) -> bool:
        """Whether a word is part of the name that its parent is in."""
        relation, word = self._relations[child], self._words[child]
        is_proper = self._tags[child].startswith("NNP")
        if relation in _NAME_RELATIONS:
            return relation == "flat" or is_proper or (word[0].isupper() and child > 0)
        if relation == "punct":
            return word in ("-", "/")
        if relation == "conj":
            # "the Mining and Energy Union", and "Johnson & Johnson"
            marks = [self._words[mark] for mark in self._children[child]]
            return parent < child < head or ("&" in marks and is_proper)
        if relation == "nmod":
            # "Bank of England", but not "Ana Ruiz of Chile"
            marks = [self._words[mark].lower() for mark in self._children[child] if mark < child]
            is_person = any(self._relations[other] == "flat" for other in self._children[parent])
            return is_proper and marks[:1] == ["of"] and (child < head or not is_person)
        return parent != head and (
            relation in ("cc", "case") or (relation == "det" and child > head)
        )
