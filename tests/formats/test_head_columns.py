import pytest

from srl_plugin import SrlError, formats
from srl_plugin.annotation.roles import long_spelling
from tests.support import CORPORA, spans_of

CONLL2009 = """\
1 老 老 老 JJ JJ _ _ 2 3 NMOD ADV _ - _
2 王 王 王 NR NN _ _ 3 3 SBJ SBJ _ - A0
3 来 来 来 VV VV _ _ 0 0 ROOT ROOT Y 来.01 _
"""
UP1 = """\
# sent_id = a
# text = Ana can't go
1 Ana Ana PROPN NNP _ 4 nsubj _ _ _ ARG0
2-3 can't _ _ _ _ _ _ _ _
2 ca can AUX MD _ 4 aux _ _ _ ARGM-MOD
3 n't not PART RB _ 4 advmod _ _ _ ARGM-NEG
3.1 go go VERB VB _ _ _ 4:conj _
4 go go VERB VB _ 0 root _ _ go.02 V

# propbank = no-up
1 Run run VERB VB _ 0 root _ _

1 Hi hi INTJ UH _ 0 root _ _ _ _
"""
UP1_CHINESE = """\
1 好 好 ADJ JJ _ 0 root _ _

1 他 他 PRON PRP _ 2 nsubj _ _ A0
2 来 来 VERB VV _ 0 root Y come.01 _
"""
UP2 = """\
# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC \
UP:PRED UP:ARGHEADS UP:ARGSPANS
1 老 _ ADJ JJ _ 2 amod _ _ _ _ _
2 王 _ PROPN NNP _ 3 nsubj _ _ _ _ _
3 买 _ VERB VV _ 0 root _ _ buy.01 A0:2|A1:4 A0:1-2|A1:4-4
4 书 _ NOUN NN _ 3 obj _ _ _ _ _
"""


def read(write, text, name, **options):
    return list(formats.read(write("a.txt", text), name, **options))


def heads_of(predicate):
    return sorted((head, long_spelling(e.role)) for e in predicate.arguments for head in e.heads)


@pytest.mark.parametrize("columns, tag, start", [("gold", "NR", 0), ("predicted", "NN", 1)])
def test_conll2009_gives_gold_or_predicted_columns(write, columns, tag, start):
    [sentence] = read(write, CONLL2009, "conll2009", columns=columns)
    [came] = sentence.predicates
    assert (sentence.pos[1], came.sense, spans_of(came)) == (tag, "来.01", [("A0", start, 2)])


def test_universal_propositions_1_skips_ranges_and_marks_unannotated_sentences(write):
    first, skipped, empty = read(
        write, UP1.replace(" ", "\t").replace("Ana\tcan't\tgo", "Ana can't go"), "conllu_srl"
    )
    assert (first.id, first.text, first.words) == ("a", "Ana can't go", ("Ana", "ca", "n't", "go"))
    assert heads_of(first.predicates[0]) == [(0, "ARG0"), (1, "ARGM-MOD"), (2, "ARGM-NEG")]
    assert (skipped.is_annotated, empty.is_annotated, empty.predicates) == (False, True, ())


def test_the_chinese_layout_of_version_1_is_read(write):
    empty, sentence = read(write, UP1_CHINESE, "conllu_srl")
    assert empty.is_annotated
    assert (sentence.predicates[0].sense, heads_of(sentence.predicates[0])) == (
        "come.01",
        [(0, "ARG0")],
    )


def test_plain_conllu_is_unannotated(write):
    assert not read(write, UP1_CHINESE.split("\n\n")[0], "conllu_srl")[0].is_annotated


def test_version_2_gives_heads_and_spans(write):
    [bought] = read(write, UP2, "conllu_srl")[0].predicates
    assert spans_of(bought) == [("A0", 0, 2), ("A1", 3, 4)]
    assert heads_of(bought) == [(1, "ARG0"), (3, "ARG1")]


@pytest.mark.parametrize(
    "text, name, message",
    [
        (CONLL2009.replace("3 3 SBJ", "1 3 SBJ"), "conll2009", ":1: the tree has a cycle"),
        (CONLL2009.replace("0 0 ROOT", "1 0 ROOT"), "conll2009", ":1: the tree has no root"),
        (CONLL2009.replace("3 3 SBJ", "9 3 SBJ"), "conll2009", ":2: the head '9' is not a number"),
        (CONLL2009.replace("_ - A0", "Y 王.01 A0"), "conll2009", ":1: this sentence marks 2"),
        ("1 a a a N N _ _ 0 0 _ _ _ _", "conll2009", ":1: column 12, of dependency relations"),
        (UP2.replace("A1:4-4", "A1:4-9"), "conllu_srl", ":4: 'A1:4-9' is not like"),
    ],
)
def test_a_malformed_file_gives_its_line_and_cause(write, text, name, message):
    with pytest.raises(SrlError, match="a.txt" + message):
        read(write, text, name)


@pytest.mark.parametrize("name", ["conll2009", "conllu_srl", "srl_jsonl"])
def test_writing_and_reading_again_keeps_trees_senses_and_heads(tmp_path, name):
    sentences = list(formats.read(CORPORA / "english.conll2009", "conll2009"))
    formats.write(sentences, tmp_path / "out", name)
    for before, after in zip(sentences, formats.read(tmp_path / "out", name), strict=True):
        assert (after.words, after.pos, after.heads, after.deps) == (
            before.words,
            before.pos,
            before.heads,
            before.deps,
        )
        for old, new in zip(before.predicates, after.predicates, strict=True):
            assert (new.index, new.sense, heads_of(new)) == (old.index, old.sense, heads_of(old))


@pytest.mark.corpus
def test_the_head_layouts_of_ewt_agree(corpora):
    total = 0
    for one, other in zip(
        formats.read(corpora / "ewt/conll2009/dev.txt", "conll2009"),
        formats.read(corpora / "ewt/conllu/dev.conllu", "conllu_srl"),
        strict=True,
    ):
        assert (one.words, one.heads) == (other.words, other.heads)
        assert list(map(heads_of, one.predicates)) == list(map(heads_of, other.predicates))
        total += len(one.predicates)
    assert total == 4977


@pytest.mark.corpus
def test_the_released_universal_propositions_are_read(corpora):
    english = list(formats.read(corpora / "up1-english", "conllu_srl"))
    assert (len(english), sum(not sentence.is_annotated for sentence in english)) == (4079, 43)
    assert sum(1 for _ in formats.read(corpora / "up2-chinese", "conllu_srl")) == 4992
