import gzip
import json

import pytest

from srl_plugin import SrlError, formats
from srl_plugin.formats import vectors
from srl_plugin.storage import files, records
from tests.support import CORPORA

SAMPLES = {
    "conll2012": "english.gold_conll",
    "conll2009": "english.conll2009",
    "cfn": "cfn.json",
    "srl_jsonl": "chinese_frames.jsonl",
    "framenet": "framenet/fulltext/story.xml",
}
HABITS = {
    "byte order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "extra blank lines": lambda text: "\n" + text.replace("\n\n", "\n\n\n") + "\n\n",
    "no blank lines": lambda text: text.replace("\n\n", "\n").rstrip(),
    "spaces for tabs": lambda text: text.replace("\t", "   "),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_as_people_save_it_reads_like_a_clean_one(write, name, habit):
    clean = CORPORA / SAMPLES[name]
    saved = write("语料 [1].gz", gzip.compress(HABITS[habit](clean.read_text("utf-8")).encode()))
    assert list(formats.read(saved, name)) == list(formats.read(clean, name))


def test_a_json_array_reads_like_json_lines(write):
    clean = CORPORA / SAMPLES["srl_jsonl"]
    array = json.dumps(list(map(json.loads, clean.read_text("utf-8").splitlines())), indent=2)
    assert list(formats.read(write("a", array), "srl_jsonl")) == list(
        formats.read(clean, "srl_jsonl")
    )


def test_a_list_on_the_first_of_several_lines_is_only_that_line(write):
    values = [value for _, value in records.read_records(write("a", '["a"]\n{"b": 1}\n'))]
    assert values == [["a"], {"b": 1}]


@pytest.mark.parametrize("name", formats.READABLE)
def test_missing_empty_and_undecodable_input_is_named(write, tmp_path, name):
    (tmp_path / "folder").mkdir()
    for path, cause in [
        (tmp_path / "nothing*", "no such file"),
        (tmp_path / "folder", "no file ending in"),
        (write("blank", "\n\n"), "no .* sentences|not valid XML"),
        (write("latin", "café".encode("latin-1")), "not UTF-8"),
        (write("cut.gz", gzip.compress(b"\n" * 99)[:-9]), "cannot be read"),
    ]:
        with pytest.raises(SrlError, match=cause) as error:
            list(formats.read(path, name))
        assert str(path) in str(error.value)


@pytest.mark.parametrize("name", ["conll2012", "conllu_srl", "srl_jsonl"])
def test_a_byte_that_is_not_utf_8_is_named_by_its_line(write, name):
    with pytest.raises(SrlError, match="latin:3: this is not UTF-8"):
        list(formats.read(write("latin", "\n\ncafé\n".encode("latin-1")), name))


@pytest.mark.parametrize("header", ["", "2 2\n"])
def test_glove_and_word2vec_files_are_read(write, header):
    row_of, table = vectors.read(write("v.txt", header + "cat 1 2 \n. . . 3 4\n"))
    assert (row_of, table.tolist()) == ({"cat": 0, ". . .": 1}, [[1, 2], [3, 4]])


@pytest.mark.parametrize("line", ["dog 3", "dog 3 x", "dog 3 nan", "dog 3 4 5"])
def test_a_bad_vector_names_its_line(write, line):
    with pytest.raises(SrlError, match="v.txt:2: expected a word and then 2 numbers"):
        vectors.read(write("v.txt", f"cat 1 2\n{line}\n"))


def test_a_linked_folder_is_read_once_even_in_a_loop(write, tmp_path):
    paths = [write("real/a.txt", "a"), write("real/deep/b.txt", "b")]
    (tmp_path / "alias").symlink_to(tmp_path / "real")
    for name in ("up", "up_again"):
        (tmp_path / "real/deep" / name).symlink_to(tmp_path)
    assert files.expand(str(tmp_path), [".txt"]) == paths
    assert len(files.expand(f"{tmp_path}/*/a.txt", [])) == 1


def test_one_of_ontonotes_twins_is_read(write, tmp_path):
    endings = ["v9_auto_conll", "v9_gold_parse_conll", "v9_gold_parse_skel"]
    names = [f"a.{ending}" for ending in endings] + ["b.auto_conll", "b.gold_skel", "c.gold_conll"]
    paths = [write(name, "") for name in names]
    assert formats.files_of(tmp_path, "conll2012") == [paths[1], paths[3], paths[5]]


def test_a_number_that_json_lacks_is_written_as_a_string():
    assert records.dump({"id": [float("nan"), -1e999]}) == '{"id": ["NaN", "-Infinity"]}'
