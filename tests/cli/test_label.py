import csv
import json
import os
import pty
import subprocess

import pytest

from tests.support import CORPORA, SRL

TEXT = "Ana sold her\nbike. Dogs bark.\n\nThe café closed\n"


@pytest.fixture
def label(srl, exported):
    return lambda *arguments: srl("label", "--model", exported(), *arguments)


def records_of(output):
    return list(map(json.loads, output.splitlines()))


@pytest.mark.parametrize(
    "name, content",
    [("a.txt", TEXT), ("笔记", "\ufeff" + TEXT), ("a.md", TEXT.replace("\n", "\r\n") + "\r\n")],
)
def test_text_gives_a_line_for_each_sentence_with_offsets_into_it(label, write, name, content):
    status, output, _ = label(write(name, content))
    found = [TEXT[each["char_start"] : each["char_end"]] for each in records_of(output)]
    assert (status, found) == (0, ["Ana sold her\nbike.", "Dogs bark.", "The café closed"])


def test_each_line_has_its_own_answer_even_if_blank(label, write):
    output = label(write("a.txt", TEXT), "--from", "lines")[1]
    assert [each["sentence"] for each in records_of(output)] == TEXT.splitlines()


def test_a_bad_line_fails_the_command_only_at_the_end(label, write, tmp_path):
    path = write("a.jsonl", '{"id": 1}\n{oops\n{"id": 3, "text": "Dogs bark."}\n')
    status, _, messages = label(path, "-o", tmp_path / "out.jsonl")
    first, second, third = records_of((tmp_path / "out.jsonl").read_text())
    assert status == 1 and f"{path}:2: error: not valid JSON" in messages
    assert (first["id"], "error" in second, third["id"]) == (1, True, 3)
    assert third["sentences"][0]["verbs"][0]["verb"] == "bark"


@pytest.mark.parametrize("source", ["text", "lines"])
def test_a_byte_that_is_not_utf8_is_an_error_in_its_own_sentence(label, write, tmp_path, source):
    path = write("a.txt", "Dogs bark.\nThe café closed.\nAna left.\n".encode("cp1252"))
    write("b.txt", "Dogs bark.")
    status, output, message = label(tmp_path, "--from", source)
    assert status == 1 and f"{path}:2: error: this is not UTF-8" in message
    assert ["error" in record for record in records_of(output)] == [False, True, False, False]


@pytest.mark.parametrize("encoding", ["cp1252", "UTF-16", "utf8"])
def test_another_encoding_is_read_if_it_is_named(label, srl, write, encoding):
    line = json.dumps({"words": ["café"], "verbs": []}, ensure_ascii=False)
    text, corpus = write("a.txt", TEXT.encode(encoding)), write("a.jsonl", line.encode(encoding))
    assert label(text, "--encoding", encoding)[1] == label(write("b.txt", TEXT))[1]
    assert srl("convert", corpus, "-", "--to", "table", "--encoding", encoding)[1] == "café\n\n"
    assert "no text encoding" in label(text, "--encoding", "zip")[2]


def test_an_ending_that_promises_another_format_is_refused(label, write, tmp_path):
    path, output = write("a.txt", TEXT), tmp_path / "roles.xlsx"
    assert "no format here ends in .xlsx" in label(path, "-o", output)[2] and not output.exists()
    assert label(path, "-o", output, "--to", "csv")[0] == 0


def test_ids_and_text_are_passed_on_whole_or_refused(label, write):
    lines = [
        '{"id": NaN, "text": "Go!"}',
        '{"id": [1e999], "text": "Go!"}',
        '{"words": ["Go", "!"], "text": " Go!"}',
        '{"sentence": "Go!", "text": null, "words": null}',
    ]
    output = label(write("a.jsonl", "\n".join(lines)))[1]
    found = [json.loads(line, parse_constant=pytest.fail) for line in output.splitlines()]
    assert [record.get("sentence") for record in found] == [None, None, " Go!", "Go!"]
    assert "write it as a string" in found[1]["error"]


def test_no_escape_code_reaches_standard_error(label, srl, write):
    path = write("\x1b[2J.jsonl", json.dumps({"error": "\x1b]0;title\x07"}))
    for _, _, message in (label(path), srl("convert", path, "-", "--to", "csv")):
        assert "\\x1b[2J" in message and message.strip().isprintable()


def test_given_predicates_go_into_columns_only_with_lossy(label, write):
    path = write("a.jsonl", '{"words": ["Dogs", "bark"], "predicates": [1]}')
    assert "partly annotated" in label(path, "--to", "conll2012")[2]
    assert "(V*)" in label(path, "--to", "conll2012", "--lossy")[1]


def test_a_corpus_can_be_labelled_and_scored(srl, label, tmp_path):
    corpus = CORPORA / "english.gold_conll"
    assert label(corpus, "--predicates", "find", "-o", tmp_path / "out.jsonl")[0] == 0
    figures = json.loads(srl("score", corpus, tmp_path / "out.jsonl", "--json")[1])
    assert figures["f1-measure-pipeline"] > 0.95


def test_csv_has_a_row_for_each_argument_and_no_formula(label, write, tmp_path):
    lines = [{"id": "@me", "text": "Dogs bark. Ana sold her bike."}]
    lines += [{"id": [1], "words": [sign + "1+1", "bark"], "predicates": [1]} for sign in "=+-＝"]
    label(write("a.jsonl", "\n".join(map(json.dumps, lines))), "-o", tmp_path / "out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    keys = ("id", "sentence_number", "verb", "role", "text", "char_start")
    assert [rows[2][key] for key in keys] == ["'@me", "2", "sold", "ARG1", "her bike", "20"]
    assert len({row["sentence_number"] for row in rows}) == 6
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@＝"))]


def test_a_failed_line_keeps_its_number_in_csv_and_no_semicolon_starts_a_formula(label, write):
    path = write("a.json", json.dumps([{}, {"words": ["Dogs;=1+1", "bark"], "predicates": [1]}]))
    status, output, _ = label(path, "--to", "csv")
    assert status == 1 and ",2,Dogs;'=1+1 bark," in output


def test_a_stray_file_does_not_decide_how_a_folder_is_read(label, write, tmp_path):
    paths = [write(name, "Dogs bark.") for name in ("a.txt", "b.txt", "out.jsonl")]
    assert label(tmp_path)[1] == label(tmp_path, "--from", "text")[1]
    assert [each["id"] for each in records_of(label(tmp_path, "--from", "text")[1])] == paths[:2]


def test_json_lines_can_be_labelled_with_their_own_predicates(label, write):
    line = {"words": ["Dogs", "bark"], "verbs": [{"index": 0, "arguments": []}]}
    [output] = records_of(label(write("a.jsonl", json.dumps(line)), "--predicates", "given")[1])
    assert [verb["index"] for verb in output["verbs"]] == [0]


@pytest.mark.parametrize("source", ["text", "lines"])
def test_a_pipe_is_answered_while_it_is_open_and_may_be_closed_early(source):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    with subprocess.Popen([*SRL, "label", "--from", source], env=ascii_only, **pipes) as process:
        for text in ("Zoë sold her bike.", "Dogs bark."):
            process.stdin.write(text.encode() + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["sentence"] == text
        process.stdout.close()
        process.stdin.write(b"Nobody reads this.\n")
        process.stdin.flush()
        assert (process.wait(timeout=60), process.stderr.read()) == (0, b"")


def test_a_terminal_gets_a_table(write):
    ours, theirs = pty.openpty()
    subprocess.run([*SRL, "label", write("a.txt", "Ana sold her bike.")], stdout=theirs, check=True)
    assert b"  sold (sell.01, Commerce_sell)  happened\r\n    ARG0       Ana" in os.read(ours, 1000)
