"""Gives the corpus's sentences the words, tags and trees that their treebanks have."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

from srl_plugin import Sentence, formats
from srl_plugin.annotation import regrouping, trees
from srl_plugin.annotation.text import characters_of
from srl_plugin.corpus.zh.sources import SOURCES
from srl_plugin.senses.word_classes import ADJECTIVE, VERB

_TREEBANKS = ("hk", "pud", "cfl", "gsdsimp")


def read(sources: Path) -> dict[str, Sentence]:
    """Universal Dependencies' sentences, by the ids that the corpus gives them."""
    sentences = {}
    for name in _TREEBANKS:
        path = SOURCES[name].find(sources, SOURCES[name].text_paths)
        for sentence in formats.read(path, "conllu_srl"):
            sentences[f"{name}:{sentence.id}"] = sentence
    return sentences


def with_syntax(sentence: Sentence, treebanks: Mapping[str, Sentence]) -> Sentence:
    """A sentence of the corpus with its treebank's words, tags and tree, if it is in one.

    Words are cut at the edges of spans, and each predicate becomes one.
    """
    parsed = treebanks.get(sentence.id)
    if parsed is None:
        return sentence
    parts = list(map(characters_of, parsed.words))
    characters = regrouping.split(replace(parsed, pos=parsed.upos), parts)
    if characters.words != sentence.words:
        return sentence
    parents, relations, tags = characters.heads, characters.deps, characters.pos
    assert parents and relations and tags, "a treebank has trees and tags"
    edges = regrouping.agreeing_edges(sentence, accumulate(map(len, parts)))
    word_of = regrouping.group_numbers(edges)
    # Each new word takes its place in the tree from its character that is nearest the root.
    tops = [
        min(range(start, end), key=lambda index: len(trees.path_to_root(parents, index)))
        for start, end in pairwise(edges)
    ]
    # A treebank may call a predicate a preposition or a noun, which the guidelines do not.
    predicates = [
        replace(predicate, pos=ADJECTIVE if tags[tops[word_of[predicate.index]]] == "ADJ" else VERB)
        for predicate in sentence.predicates
    ]
    return replace(
        regrouping.joined(sentence.with_predicates(predicates), edges),
        pos=tuple(tags[top] for top in tops),
        heads=tuple(-1 if parents[top] < 0 else word_of[parents[top]] for top in tops),
        deps=tuple(relations[top] for top in tops),
    )
