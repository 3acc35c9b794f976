import pytest

from recipes.english.entities import with_entities
from srl_plugin import Argument, Predicate, Sentence


@pytest.mark.parametrize(
    ("tree", "cores"),
    [
        ("Peru/NNP/-1/root and/CC/2/cc Chile/NNP/0/conj", ["Peru", "Chile"]),
        ("Hill/NNP/-1/root &/CC/2/cc Dale/NNP/0/conj", ["Hill & Dale"]),
        ("Dr/NNP/-1/root Li/NNP/0/flat ,/,/4/punct a/DT/4/det vet/NN/0/appos", ["Dr Li"]),
        (
            "the/DT/4/det Sea/NNP/4/compound and/CC/3/cc Air/NNP/1/conj Club/NNP/-1/root",
            ["Sea and Air Club"],
        ),
        ("Bank/NNP/-1/root of/IN/2/case Peru/NNP/0/nmod", ["Bank of Peru"]),
        ("to/IN/2/case old/JJ/2/amod dogs/NNS/-1/root", ["dogs"]),
        ("he/PRP/2/nsubj is/VBZ/2/cop king/NN/-1/root", []),
    ],
)
def test_a_tree_gives_the_core_of_each_thing(tree, cores):
    words, tags, heads, relations = zip(*(word.split("/") for word in tree.split()), strict=True)
    predicate = Predicate(0, (Argument("ARG1", 0, len(words)),))
    sentence = Sentence(words, (predicate,), pos=tags, heads=tuple(map(int, heads)), deps=relations)
    [argument] = with_entities(sentence).predicates[0].arguments
    assert [" ".join(words[start:end]) for start, end in argument.entities] == cores
