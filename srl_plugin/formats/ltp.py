"""LTP 4's training files: the word, Y or _, and a column of BIO tags for each predicate."""

import os
from collections.abc import Iterator

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.errors import located
from srl_plugin.formats import blind, tag_rows
from srl_plugin.formats.columns import Table, is_comment, read_tables, split_on_blanks
from srl_plugin.storage.files import UTF_8

_FLAGS = ("Y", "_")


def select(paths: list[str]) -> list[str]:
    """LTP keeps its lists of tags in vocabs/, beside the corpus."""
    return [path for path in paths if os.path.basename(os.path.dirname(path)) != "vocabs"] or paths


def read(path: str, encoding: str = UTF_8) -> Iterator[Sentence]:
    return tag_rows.joined(map(_sentence, read_tables(path, encoding, _split, _is_remark)))


def _split(line: str) -> list[str]:
    """Tabs where the file has them, since a word can hold a space."""
    if "\t" not in line:
        return split_on_blanks(line)
    return list(filter(None, (cell.strip(" ") for cell in line.split("\t"))))


def _is_remark(line: str) -> bool:
    """A word may start with # too."""
    return is_comment(line) and not set(_split(line)[1:2]).intersection(_FLAGS)


def _sentence(table: Table) -> Sentence:
    words, flags, *tag_columns = table.columns(2, "LTP's layout")
    for row, flag in enumerate(flags):
        if flag not in _FLAGS:
            raise table.error(row, f"column 2 is Y for a predicate and otherwise _, not {flag!r}")
    rows = [row for row, flag in enumerate(flags) if flag == "Y"]
    if not rows and all(set(tags) == {"O"} for tags in tag_columns):
        tag_columns = []
    if tag_columns and len(rows) != len(tag_columns):
        raise table.error(
            0, f"this sentence marks {len(rows)} predicates and has columns for {len(tag_columns)}"
        )
    with located(table.place()):
        predicates = (
            map(tag_rows.tagged, rows, tag_columns) if tag_columns else map(Predicate, rows)
        )
        return blind.marked(
            Sentence(words, tuple(predicates), place=table.place()), len(tag_columns)
        )
