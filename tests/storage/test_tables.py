"""Tables as people save them, in each format."""

import csv
import datetime
import io
import json
from types import SimpleNamespace

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from srl_plugin import Predicate, Sentence, formats
from srl_plugin.errors import SrlError
from srl_plugin.storage import tables

ROWS = [("Jo, Al left.", {"id": "1"}), ("Ana ran.", {"id": "2"})]


def read(path, column="text"):
    return [row[1:] for row in tables.read(path, column, "utf-8", ())]


@pytest.fixture
def old_csv(monkeypatch):
    """The csv module as in Python 3.10, which neither reads nor writes a NUL."""
    reader, writer = csv.reader, csv.writer

    def checked(line):
        if "\0" in line:
            raise csv.Error("line contains NUL")
        return line

    def old_writer(file):
        return writer(SimpleNamespace(write=lambda line: file.write(checked(line))))

    monkeypatch.setattr(csv, "reader", lambda lines, **kw: reader(map(checked, lines), **kw))
    monkeypatch.setattr(csv, "writer", old_writer)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def parquet(**columns):
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.csv", 'Text,\nExported on Monday\n,\nid,text\n1,"Jo, Al left."\n2,Ana ran.\n'),
        ("a.csv", "text\nid;text\n1;Jo, Al left.\n2;Ana ran.\n"),
        ("a.csv", "sep=|\nid|text\n1|Jo, Al left.\n2|Ana ran.\n"),
        ("a.csv", '"sep=^"\r\nid^text\r\n1^Jo, Al left.\r\n2^Ana ran.\r\n'),
        (
            "a.xlsx",
            workbook(A=[["Text"], [], ["id", "text"], [1, "Jo, Al left."], [], [2, "Ana ran."]]),
        ),
        (
            "a.xlsx",
            workbook(A=[["id", "text"], [1, "Jo, Al left."]], B=[["Text", "id"], ["Ana ran.", 2]]),
        ),
        ("a.parquet", parquet(id=[1, 2], text=["Jo, Al left.", "Ana ran."])),
        ("a.jsonl", '{"id": 1, "text": "Jo, Al left."}\n\n{"text": "Ana ran.", "id": 2}\n'),
        ("a.json", '[{"id": 1, "text": "Jo, Al left."}, {"id": 2, "text": "Ana ran."}]'),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_each_table_reads_like_the_clean_one(write, name, content):
    assert read(write(name, content)) == ROWS


@pytest.mark.parametrize(
    "texts",
    [
        ['"Jo left.', "Al ran.", 'Ana is 6"'],
        ['"Jo left.', '"Go," Al said.', "Ana ran."],
        ["Jo left.", "Al ran.", '"Ana ran.'],
    ],
)
@pytest.mark.parametrize("layout", ["{0}\t{1}\n", "{1}\t{0}\n"])
def test_a_stray_quote_in_a_tsv_merges_no_rows(write, texts, layout):
    rows = [("id", "text"), *enumerate(texts)]
    found = read(write("a.tsv", "".join(layout.format(*row) for row in rows)))
    assert found == [(text, {"id": str(number)}) for number, text in enumerate(texts)]


def test_a_stray_quote_in_a_short_row_merges_no_rows(write):
    path = write("a.tsv", 'id\ttext\tnote\n1\t"Jo left.\n2\tAl ran.\ta\n3\tIt is 6"\tb\n')
    assert [text for text, _ in read(path)] == ['"Jo left.', "Al ran.", 'It is 6"']


def test_excels_code_for_a_carriage_return_is_no_word(tmp_path):
    workbook = openpyxl.Workbook()
    for text in ("text", "Jo left._x000D_\nAl ran."):
        workbook.active.append([text])
    workbook.save(tmp_path / "a.xlsx")
    assert read(str(tmp_path / "a.xlsx")) == [("Jo left.\r\nAl ran.", {})]


def test_a_quoted_cell_of_a_tsv_keeps_its_lines(write):
    path = write("a.tsv", 'id\ttext\n1\t"Jo left.\nAl ran."\n2\t"a\tb"\n')
    assert [text for text, _ in read(path)] == ["Jo left.\nAl ran.", "a\tb"]


def test_a_row_that_ends_before_its_text_is_an_error_unless_it_has_no_words(write):
    short, numbers = read(write("a.csv", "id,score,text\n1,Jo left.\n2,5\n"))
    assert "ends before the text" in str(short[0]) and numbers[0] == ""


def test_a_title_is_not_taken_for_a_header_that_lacks_the_column(write):
    with pytest.raises(SrlError, match=r'a.csv:2: no column .*\["id", "body", "score"\]'):
        read(write("a.csv", "Feedback,,\nid,body,score\n1,Jo left.,5\n"), "Feedback")


def test_typed_cells_are_written_as_in_csv(write):
    day = datetime.datetime(2020, 5, 3)
    content = parquet(text=[None], day=[day], tags=[["a"]], score=[float("nan")])
    assert read(write("a.parquet", content)) == [
        ("", {"day": "2020-05-03", "tags": '["a"]', "score": ""})
    ]


def test_json_lines_have_the_keys_of_all_and_a_bad_line_costs_no_other(write):
    path = write("a.jsonl", '{"body": "Go."}\n{oops\n{"stars": 1}\n{"body": "Run.", "stars": 5}\n')
    first, torn, lacking, last = read(path, "body")
    assert (first, last) == (("Go.", {"stars": ""}), ("Run.", {"stars": "5"}))
    assert "not valid JSON" in str(torn[0]) and '"body" is missing' in str(lacking[0])


def test_a_sheet_without_the_column_is_named(write):
    path = write("a.xlsx", workbook(Notes=[["Read me"]], Data=[["text"], ["Go."]], Blank=[]))
    with pytest.warns(UserWarning, match="Notes, row 1: skipped") as warned:
        assert read(path) == [("Go.", {})] and len(warned) == 1


@pytest.mark.parametrize("name", ["a.tsv", "a.xlsx", "a.parquet"])
def test_a_table_is_never_read_as_prose(srl, write, name):
    status, _, message = srl("label", write(name, "id\ttext\n1\tJo left.\n"))
    assert status == 1 and "--text-column" in message


def test_a_folder_of_tables_is_read_whole(srl, write, tmp_path):
    write("a.csv", "id,body\n1,Jo left.\n")
    write("b.xlsx", workbook(A=[["id", "body"], [2, "Al ran."]]))
    write("c.parquet", parquet(id=[3], body=["Ana ran."]))
    skipped = [write("d.json", '{"version": 1}'), write("e.md", "Read me.")]
    status, output, messages = srl("label", tmp_path, "--text-column=body", "--to=srl_jsonl")
    assert [json.loads(line)["id"] for line in output.splitlines()] == ["1", "2", "3"]
    assert status == 0 and all(f"{path}: skipped" in messages for path in skipped)


@pytest.mark.parametrize("row", ["Jo\0 left.,1", '"Jo" le\0ft.,1'])
@pytest.mark.parametrize("header", ["text,id", "text"])
def test_a_nul_fails_only_its_row_even_with_the_csv_of_python_3_10(write, old_csv, header, row):
    [(failure, _), (text, _)] = read(write("a.csv", f"{header}\n{row}\nAna ran.\n"))
    assert "not UTF-8 text" in str(failure) and text == "Ana ran."


def test_a_nul_in_the_header_is_named_even_with_the_csv_of_python_3_10(write, old_csv):
    with pytest.raises(SrlError, match="a.csv:1: this is not UTF-8 text"):
        read(write("a.csv", "text,i\0d\nAna ran.,1\n"))


def test_a_nul_is_written_even_with_the_csv_of_python_3_10(old_csv, tmp_path):
    sentence = Sentence(("Go",), (Predicate(0),), id="a\0b")
    formats.write([sentence], tmp_path / "events.csv", "events")
    assert b"a\0b," in (tmp_path / "events.csv").read_bytes()
