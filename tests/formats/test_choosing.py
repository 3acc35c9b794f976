"""Which format a file is taken for, and what a wrong one is told."""

import json
import subprocess

import pytest

from srl_plugin import SrlError, formats
from srl_plugin.formats import choosing
from tests.formats.test_other_tools import DEEP_SRL, LTP, UNIT
from tests.support import CORPORA, FIXTURES, SRL

MODEL = FIXTURES / "released/export-1.tar.gz"
PROSE = "1 Ana sold her bike - twice.\n2 Dogs bark at the moon, and cats do not.\n"


def written(name, corpus="english.conll2009", source="conll2009"):
    return "".join(formats.writer(name)(formats.read(CORPORA / corpus, source)))


SAMPLES = {
    "conll2005": written("conll2005"),
    "conll2009": written("conll2009"),
    "conll2012": written("conll2012").partition("\n")[2],
    "conllu_srl": written("conllu_srl"),
    "srl_jsonl": written("srl_jsonl"),
    "cfn": written("cfn", "cfn.json", "cfn"),
    "framenet": UNIT,
    "ltp": LTP,
    "deep_srl": DEEP_SRL,
}


@pytest.mark.parametrize("name", formats.READABLE)
def test_where_the_name_tells_nothing_the_content_does(write, tmp_path, name):
    path = write("corpus/dev.conll", SAMPLES[name])
    for given in (path, str(tmp_path / "corpus"), str(tmp_path / "*/*.conll")):
        assert choosing.input_format(given) == name
        assert list(formats.read(given, name)) == list(formats.read(path, name))


@pytest.mark.parametrize("expected", formats.READABLE)
def test_a_file_in_another_format_is_told_both(write, expected):
    others = {**SAMPLES, "plain text": "Ana sold her bike.\n"}
    del others[expected]
    for likely, content in others.items():
        with pytest.raises(SrlError, match=f"a: expected {expected}, but this looks like {likely}"):
            list(formats.read(write("a", content), expected))


@pytest.mark.parametrize("text", [PROSE, "tea -\nmilk -\n", "{braces} open it.\n", "# A heading\n"])
def test_prose_is_no_corpus(write, text):
    assert choosing.input_format(write("a.txt", text)) is None


@pytest.mark.parametrize("file", ["dev.conll", "dev.txt"])
def test_a_corpus_is_labelled_as_one(write, srl, file):
    path = write(file, SAMPLES["conll2009"])
    status, output, _ = srl("label", path, "--model", MODEL)
    words = [tuple(json.loads(line)["words"]) for line in output.splitlines()]
    assert (status, words) == (0, [one.words for one in formats.read(path, "conll2009")])


def test_a_conll_file_of_no_known_layout_is_refused(write, srl):
    status, output, error = srl("label", write("a.conll", "Ana B-PER\nsang O\n"), "--model", MODEL)
    assert (status, output) == (1, "")
    assert "expected text, but this looks like a corpus" in error


def test_a_corpus_among_texts_is_not_labelled_as_prose(write, tmp_path, srl):
    write("books/a.txt", PROSE)
    write("books/b.txt", SAMPLES["conll2009"])
    status, output, error = srl("label", tmp_path / "books", "--model", MODEL)
    assert (status, output, "give --from conll2009" in error) == (1, "", True)


def test_a_corpus_in_a_pipe_is_not_labelled_as_prose():
    command = [*SRL, "label", "--model", MODEL]
    done = subprocess.run(command, input=SAMPLES["conll2009"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, "--from conll2009" in done.stderr) == (1, "", True)


@pytest.mark.parametrize("name", ["cfn", "srl_jsonl"])
def test_json_means_the_same_to_every_command(write, tmp_path, srl, name):
    path = write("in.json", SAMPLES[name])
    converted, labelled = str(tmp_path / "converted.json"), str(tmp_path / "labelled.json")
    assert srl("convert", path, converted)[0] == 0
    assert srl("label", path, "-o", labelled, "--model", MODEL)[0] == 0
    assert list(map(choosing.input_format, (path, converted, labelled))) == [name] * 3
    status, output, _ = srl("score", path, converted, "--json")
    assert (status, json.loads(output)["accuracy" if name == "cfn" else "sense-accuracy"]) == (0, 1)


def test_cfn_comes_back_from_json_lines_under_the_ending_json(write, tmp_path, srl):
    assert srl("convert", write("a.json", SAMPLES["cfn"]), tmp_path / "b.jsonl")[0] == 0
    assert srl("convert", tmp_path / "b.jsonl", tmp_path / "c.json")[0] == 0
    assert (tmp_path / "c.json").read_text("utf-8") == SAMPLES["cfn"]


def test_a_command_that_writes_into_its_input_folder_can_be_repeated(write, tmp_path, srl):
    write("books/a.txt", "Dogs bark.")
    write("books/other.csv.partial", SAMPLES["srl_jsonl"])
    write("trees/a.conll2009", SAMPLES["conll2009"])
    books, trees = tmp_path / "books", tmp_path / "trees"
    for _ in range(2):
        assert srl("label", books, "-o", books / "all.jsonl", "--model", MODEL)[0] == 0
        assert srl("convert", trees, trees / "all.jsonl", "--force")[0] == 0
    assert json.loads((books / "all.jsonl").read_text())["sentence"] == "Dogs bark."


def test_a_corpus_of_heads_is_labelled_into_its_own_format_with_no_flag(write, tmp_path, srl):
    # In this tree the last word hangs on "bike", so widening that head gives a longer span.
    words, heads = ["Ana", "sold", "her", "bike", ".", "Dogs"], [2, 0, 4, 2, 4, 4]
    rows = [
        f"{number} {word} _ _ _ _ _ _ _ {head} _ dep {'_' if head else 'Y'} _\n"
        for number, (word, head) in enumerate(zip(words, heads, strict=True), 1)
    ]
    path = write("blind.conll2009", "".join(rows))
    output = tmp_path / "predicted.conll2009"
    status, _, error = srl("label", path, "-o", output, "--model", MODEL)
    assert (status, "dropped: the spans of arguments" in error) == (0, True)
    assert output.read_text().splitlines()[3].endswith("\tA1")
    assert "--lossy" in srl("label", path, "--to", "conllu_srl", "--model", MODEL)[2]


def test_a_word_of_ltp_may_hold_a_space(write):
    path = write("a.txt", "New York\t_\tB-ARG0\nsleeps\tY\tO\n")
    [sentence] = formats.read(path, choosing.input_format(path))
    assert sentence.words == ("New York", "sleeps")
