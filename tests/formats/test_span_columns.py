import gzip

import pytest

from srl_plugin import Sentence, SrlError, formats
from srl_plugin.annotation.roles import long_spelling
from tests.support import CORPORA, predicate, spans_of

ONTONOTES = """\
#begin document (nw/a); part 002
nw/a 2 0 #1      NN  (TOP(S(NP*  -    -  - Ana *      (ARG2(ARG1*  (0
nw/a 2 1 -LRB-   SYM *)          fan  -  1 Ana *      *))          0)
nw/a 2 2 took    VBD (VP*        take LV - Ana *      (V*)         -
nw/a 2 3 10\u00a0km NN (NP*)     -    -  - Ana (DATE) (C-ARG0*)    -
nw/a 2 4 off     RP  *)          -    -  - Ana *      (C-V*)       -
nw/a 2 5 /.      .   *))         -    -  - Ana *      *            -

nw/a 2 0 a\\b NN (TOP*) - - - Ana * -
#end document"""

PROPBANK = """\
doc 7 0 get  VB (TOP(S* get     get.03     (V*) *
doc 7 1 hung VB *       -       -          *    (V*
doc 7 2 up   RP *))     hang_up hang_up.08 *    *)

doc 8 0 Hi UH (TOP*) - -
"""


def read(path, name):
    return list(formats.read(path, name))


def test_ontonotes_oddities_are_read(write):
    first, second = read(write("a.gold_conll", ONTONOTES), "conll2012")
    assert first.words == ("#1", "(", "took", "10\u00a0km", "off", ".")
    [took] = first.predicates
    assert (took.index, took.sense, took.pieces) == (2, "take.LV", ((2, 3), (4, 5)))
    assert spans_of(took) == [("ARG2", 0, 2), ("ARG1", 0, 2), ("C-ARG0", 3, 4)]
    assert (first.document, first.part) == ("nw/a", 2)
    assert {(0, 2), (2, 5), (3, 4), (0, 6)} <= first.constituents
    assert (second.words, second.predicates) == (("a\\b",), ())


def test_propbanks_own_layout_is_read(write):
    first, second = read(write("a.gold_conll", PROPBANK), "conll2012")
    assert [(verb.index, verb.sense, verb.pieces) for verb in first.predicates] == [
        (0, "get.03", ((0, 1),)),
        (2, "hang_up.08", ((1, 3),)),
    ]
    assert second.words == ("Hi",)


def test_chinese_is_read_and_a_predicate_needs_no_sense(write):
    text = "c 0 0 他\u3000们 PN * - - - - * (ARG0*) -\nc 0 1 来 VV * 来 - - - * (V*) -\n"
    [sentence] = read(write("a.gold_conll", text), "conll2012")
    assert sentence.text == "他\u3000们来"
    assert sentence.predicates == (predicate(1, ("ARG0", 0, 1), lemma="来"),)


@pytest.mark.parametrize(
    "before, sense, has_tree",
    [
        (("#", "bark"), None, False),
        (("# NN", "bark VB"), None, False),
        (("# NN (S1(S(NP*) * -", "bark VB (VP*))) * 01"), "bark.01", True),
        (("# NN (NP*) (S* (S1(S(NP*) (X*) -", "bark VB (VP*) *) (VP*))) * 01"), "bark.01", True),
    ],
)
def test_conll2005_is_read_however_it_was_pasted(write, before, sense, has_tree):
    text = f"{before[0]} - (A0*A0)\n{before[1]} bark (V*V)\n\n* -\n"
    first, second = read(write("a.txt", text), "conll2005")
    assert first.words == ("#", "bark")
    assert first.predicates == (predicate(1, ("A0", 0, 1), lemma="bark", sense=sense),)
    assert (first.tree is not None) == has_tree
    assert (second.words, second.predicates) == (("*",), ())


@pytest.mark.parametrize(
    "words, props", [("a.words", "a.props"), ("words/a.words", "props/a.props")]
)
def test_parallel_gzipped_words_and_props_are_read_once(write, tmp_path, words, props):
    write(words + ".gz", gzip.compress(b"Dogs\nbark\n\n"))
    path = write(props + ".gz", gzip.compress(b"- (A0*)\nbark (V*)\n\n"))
    for source in (path, tmp_path, tmp_path / "**" / "a.*"):
        [sentence] = read(source, "conll2005")
        assert (sentence.words, spans_of(sentence.predicates[0])) == (
            ("Dogs", "bark"),
            [("A0", 0, 1)],
        )
    write(words + ".gz", gzip.compress(b"Dogs\n\n"))
    with pytest.raises(SrlError, match="differ in length"):
        read(path, "conll2005")


def test_a_tree_of_files_gives_each_document_once(write, tmp_path):
    for name in ("x/1.v4_gold_conll", "x/1.v4_auto_conll", "x/1.v4_gold_skel", "y/2.gold_conll"):
        write(name, PROPBANK)
    write("README", "no corpus")
    assert len(read(tmp_path, "conll2012")) == 4


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("*    *)", "*    *", r":2: the span \(V\* opened in column 10 is never closed"),
        ("*    (V*", "*    *", r":3: \*\) in column 10 closes no such open span"),
        ("*    *)", "*    *A0)", ":3: .* closes no such open span"),
        ("(V*) *", "(V) *", r":1: '\(V\)' in column 9 is not like"),
        ("(V*) *", "(V*)", ":1: this row has 9 columns, and its neighbours 10"),
        (
            "-       -  ",
            "hang hang.01",
            ":1: this sentence marks 3 predicates and has columns for 2",
        ),
        ("7 2 up", "7 1 up", ":3: expected word number 2"),
        ("Hi", "[WORD]", ":5: this is a skeleton file"),
        ("(TOP*)", "(TOP*", ":5: the span .TOP. opened in column 6"),
    ],
)
def test_a_malformed_file_gives_its_name_line_and_cause(write, old, new, message):
    with pytest.raises(SrlError, match="bad.gold_conll" + message):
        read(write("bad.gold_conll", PROPBANK.replace(old, new)), "conll2012")


def test_swapped_predicate_columns_are_refused(write):
    with pytest.raises(SrlError, match="not in sentence order"):
        read(write("a.txt", "go go * (V*)\nrun run (V*) *\n"), "conll2005")


def summary(sentence):
    return sentence.words, [
        (verb.index, verb.pieces, [(long_spelling(r), s, e) for r, s, e in spans_of(verb)])
        for verb in sentence.predicates
    ]


@pytest.mark.parametrize("name", ["conll2005", "conll2012", "srl_jsonl"])
def test_writing_and_reading_again_loses_nothing(write, tmp_path, name):
    sentences = read(CORPORA / "english.gold_conll", "conll2012")
    for text in (ONTONOTES, PROPBANK):
        sentences += read(write("a.gold_conll", text), "conll2012")
    formats.write(sentences, tmp_path / "out.gz", name)
    for before, after in zip(sentences, read(tmp_path / "out.gz", name), strict=True):
        assert summary(after) == summary(before)
        assert (after.pos, after.tree) == (before.pos, before.tree)
        assert [verb.sense for verb in after.predicates] == [e.sense for e in before.predicates]


@pytest.mark.parametrize(
    "sentence",
    [
        Sentence(("New York",)),
        Sentence(("a", "b"), (predicate(0), predicate(0))),
        Sentence(tuple("abcd"), (predicate(0, ("A0", 1, 3), ("A1", 2, 4)),)),
        Sentence(("a",), complete=False),
    ],
)
def test_what_columns_cannot_hold_is_refused_and_leaves_no_file(tmp_path, sentence):
    with pytest.raises(SrlError):
        formats.write([Sentence(("ok",)), sentence], tmp_path / "out", "conll2012")
    assert not list(tmp_path.iterdir())


@pytest.mark.corpus
def test_all_of_ewt_is_read_and_its_two_layouts_agree(corpora):
    total = 0
    for split in ("train", "dev", "test"):
        for long, short in zip(
            formats.read(corpora / f"ewt/conll2012/{split}.gold_conll", "conll2012"),
            formats.read(corpora / f"ewt/conll2005/{split}.txt", "conll2005"),
            strict=True,
        ):
            assert summary(long) == summary(short)
            total += len(long.predicates)
    assert total == 50_258
