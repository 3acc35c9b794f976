from dataclasses import replace

import pytest

from recipes import convert_labels
from recipes.common import notation
from srl_plugin import Sentence
from srl_plugin.errors import SrlError
from tests.support import ROOT, predicate

LABEL_FILES = list(ROOT.glob("recipes/*/labels/written/*.tsv"))
CALLED_OFF = Sentence(
    ("They", "called", "it", "off"),
    (predicate(1, ("ARG0", 0, 1), ("ARG1", 2, 3), pieces=((1, 2), (3, 4)), sense="call_off.06"),),
    complete=False,
)


def test_a_line_gives_its_sentence(write):
    line = "They called it off\t1-2,3-4 ARG0:0-1 ARG1:2-3 sense=call_off.06"
    path = write("a.tsv", f"\ufeff# complete=false\r\n# A comment.\r\n\r\n{line}\r\n")
    assert list(notation.read(path)) == [CALLED_OFF]


def test_the_committed_files_can_be_read():
    assert {path.relative_to(ROOT).parts[1] for path in LABEL_FILES} >= {"english", "chinese"}
    for path in LABEL_FILES:
        assert any(sentence.predicates for sentence in notation.read(path))


@pytest.mark.parametrize(
    "name", ["english/labels/written/negation", "chinese/labels/written/anecdotes"]
)
def test_a_file_comes_back_from_srl_jsonl_as_it_was(name, tmp_path):
    original, converted = ROOT / f"recipes/{name}.tsv", str(tmp_path / "a.jsonl")
    convert_labels.main([str(original), converted])
    convert_labels.main([converted, str(tmp_path / "a.tsv")])
    assert (tmp_path / "a.tsv").read_bytes() == original.read_bytes()


def test_stand_off_labels_hold_no_words_and_need_the_same_sentence(tmp_path, write):
    lines = '{"words": ["Hello"]}\n{"words": ["They", "called", "it", "off"]}\n'
    write("corpus/news.jsonl", lines)
    labels, sentence = tmp_path / "a.tsv", replace(CALLED_OFF, id="news:2")
    notation.write([sentence], labels, stand_off=True)
    assert "They" not in labels.read_text()
    assert list(notation.read(labels, notation.by_file_and_line(tmp_path / "corpus"))) == [sentence]
    write("corpus/news.jsonl", lines.replace("They", "We"))
    with pytest.raises(SrlError, match="a.tsv:2: the sentence news:2 is missing, or is not"):
        list(notation.read(labels, notation.by_file_and_line(tmp_path / "corpus")))


def test_a_status_brings_its_negation_and_its_source(write):
    cells = ["2-3 status=happened", "4-5 status=did_not_happen negated=true source_words=0-2"]
    path = write("a.tsv", "\t".join(["Jo Li says it sank", *cells]))
    [sentence] = notation.read(path)
    assert [(verb.negated, verb.source) for verb in sentence.predicates] == [
        (False, None),
        (True, "Jo Li"),
    ]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("1", "'1' is no range"),
        ("1-2 ARG0:0-2", "the spans of the predicate 1-2 overlap"),
        ("1-2 ARG1:2-3", "ARG1 ends at 3"),
        ("1-2 sens=bark.01", "sens is no field"),
        ("1-2\t1-2", "a predicate is listed twice"),
    ],
)
def test_a_faulty_line_is_named(write, cells, cause):
    with pytest.raises(SrlError, match=f"a.tsv:1: {cause}"):
        list(notation.read(write("a.tsv", f"Dogs bark\t{cells}\n")))


@pytest.mark.parametrize("words", [("New York", "sleeps"), ("#", "1")])
def test_words_that_would_be_misread_are_refused(words, tmp_path):
    with pytest.raises(SrlError, match="would be read back as another sentence"):
        notation.write([Sentence(words)], tmp_path / "a.tsv")
