import csv
import io
import json

import pytest

from srl_plugin.errors import SrlError
from srl_plugin.events import COLUMNS
from srl_plugin.storage import tables
from tests.support import FIXTURES

MODEL = ("--model", FIXTURES / "released/export-1.tar.gz")
SOLD = "Ana sold her bike."


def rows_of(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def read(write, content):
    return [row[1:] for row in tables.read(write("in.csv", content), "text", "utf-8", ())]


def test_documents_go_in_and_events_come_out_after_the_users_columns(srl, write, tmp_path):
    path = write("in.csv", f'id,text,score,note\n007,{SOLD} {SOLD},-5,"=1+1"\n8,,1,\n')
    output = tmp_path / "out.csv"
    assert srl("label", path, "--text-column", "text", "-o", output, *MODEL)[0] == 0
    header, *rows = rows_of(output.read_bytes().decode())
    assert header == ["id", "input_score", "note", *COLUMNS]
    assert [row[:5] for row in rows] == [["007", "-5", "'=1+1", SOLD, "sold"]] * 2
    assert [row[header.index("char_start")] for row in rows] == ["4", "23"]


def test_the_columns_are_carried_into_json_too(srl, write):
    path = write("in.csv", f"sentences,text\n3,{SOLD}\n")
    _, out, _ = srl("label", path, "--text-column", "text", "--to", "srl_jsonl", *MODEL)
    record = json.loads(out)
    assert record["input_sentences"] == "3" and record["sentences"][0]["sentence"] == SOLD


def test_text_gives_exactly_the_columns_of_an_event(srl, write):
    _, out, _ = srl("label", write("in.txt", SOLD), "--to", "events", *MODEL)
    assert rows_of(out)[0] == list(COLUMNS) and len(rows_of(out)) == 2


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"a, b; c"\n',
        '\ufeffid;text\r\n1;"a, b; c"\r\n\r\n',
        "id\ttext\n1\ta, b; c",
        'sep=;\nid;text\n1;"a, b; c";;\n',
        'id,TEXT\n1,"a, b; c"\n',
        'id, text\n1, "a, b; c"\n',
        '\n"id","text"\r"1","a, b; c"\r',
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(write, content):
    assert read(write, content) == [("a, b; c", {"id": "1"})]


def test_a_cell_may_be_long_and_keeps_its_line_breaks(write):
    cell = "word\r\n" * 50_000
    assert read(write, f'text,id\n"{cell}",1\n') == [(cell, {"id": "1"})]


def test_in_a_table_of_one_column_a_comma_parts_nothing(write):
    assert read(write, 'text\nYes, she came.\n"No; he left."\n') == [
        ("Yes, she came.", {}),
        ("No; he left.", {}),
    ]


def test_in_a_table_of_one_column_a_blank_line_is_an_empty_cell(write):
    assert [text for text, _ in read(write, "text\na\n\nb\n")] == ["a", "", "b"]


def test_a_name_may_hold_a_line_break_and_a_cell_may_open_with_a_quoted_word(write):
    rows = read(write, '"long\nname";text\n7;"Great" is it.\n8;b\n')
    assert rows == [('"Great" is it.', {"long\nname": "7"}), ("b", {"long\nname": "8"})]


def test_repeated_names_keep_all_their_cells(write):
    [(_, cells)] = read(write, "a,a,input_a,text\n1,2,3,x\n")
    assert cells == {"a": "1", "input_input_a": "2", "input_a": "3"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,body\n", r'in.csv:1: no column is named .text.; .*\["id", "body"\]'),
        ("text,text\n", "in.csv:1: several columns"),
        ('id,text\n1,a\n2,"open\n3,b\n', "in.csv:3: this row is not valid CSV"),
        ("id,text\n1,a\n".encode("utf-16"), "in.csv:1: this is not UTF-8"),
    ],
)
def test_a_table_that_cannot_be_read_is_refused_with_its_line(write, content, message):
    with pytest.raises(SrlError, match=message):
        read(write, content)


def test_a_faulty_row_costs_no_other(srl, write):
    path = write("in.csv", f'id,text\n1,"two\nlines"\n2,Yes, she came.\n3,{SOLD}\n')
    status, out, errors = srl("label", path, "--text-column", "text", *MODEL)
    assert status == 1 and "in.csv:4: error: the row has 3 cells" in errors
    assert rows_of(out)[-1][:2] == ["3", SOLD]


def test_a_spreadsheet_needs_its_text_column(srl, write):
    status, _, errors = srl("label", write("in.csv", f"text\n{SOLD}\n"))
    assert status == 1 and "--text-column" in errors
