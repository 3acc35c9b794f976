"""LTP 4's training files: the word, Y or _, and a column of BIO tags for each predicate."""

import os
from collections.abc import Iterator
from functools import partial

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.errors import located
from srl_plugin.formats import blind, tag_rows
from srl_plugin.formats.columns import Table, is_comment, read_tables
from srl_plugin.formats.head_columns import split_cells
from srl_plugin.storage.files import UTF_8

_FLAGS = ("Y", "_")
_split = partial(split_cells, least_tabs=1)


def select(paths: list[str]) -> list[str]:
    """Leave out vocabs/, where LTP keeps its lists of tags beside the corpus."""
    return [path for path in paths if os.path.basename(os.path.dirname(path)) != "vocabs"] or paths


def read(path: str, encoding: str = UTF_8) -> Iterator[Sentence]:
    return tag_rows.joined(map(_sentence, read_tables(path, encoding, _split, _is_remark)))


def _is_remark(line: str) -> bool:
    """Whether a line is a comment. A word may start with # too."""
    return is_comment(line) and not set(_split(line)[1:2]).intersection(_FLAGS)


def _sentence(table: Table) -> Sentence:
    words, flags, *tag_columns = table.columns(2, "LTP's layout")
    for row, flag in enumerate(flags):
        if flag not in _FLAGS:
            raise table.error(row, f"column 2 is Y for a predicate and otherwise _, not {flag!r}")
    rows = [row for row, flag in enumerate(flags) if flag == "Y"]
    # Files are often padded to one width, and LTP reads only as many columns as there are flags.
    while len(tag_columns) > len(rows) and set(tag_columns[-1]) == {"O"}:
        tag_columns.pop()
    if tag_columns:
        table.check_role_columns(len(rows), len(tag_columns))
    with located(table.place()):
        verbs = map(tag_rows.tagged, rows, tag_columns) if tag_columns else map(Predicate, rows)
        return blind.marked(Sentence(words, tuple(verbs), place=table.place()), len(tag_columns))
