"""Files with a word on each line and a blank line after each sentence."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.documents.cleaning import clean_word, holds_line_break
from srl_plugin.errors import SrlError
from srl_plugin.storage.files import UTF_8, numbered_lines

UNKNOWN_SENSE = "XX"
# A file with no blank line would otherwise be held whole.
MAX_SENTENCE_LINES = 100_000

# Not `str.split`: a no-break or ideographic space can be part of a word.
_CELL = re.compile(r"[^ \t]+")
# By the separator of columns, the cells that would not be read back as they were written.
_UNFIT = {" ": re.compile(r"[ \t\n\r\0]|\A\Z"), "\t": re.compile(r"[\t\n\r\0]|\A(?: |\Z)| \Z")}


def split_on_blanks(line: str) -> list[str]:
    # Of all white space, only the plain space is printable.
    is_plain = line.isprintable() or line.replace("\t", " ").isprintable()
    return line.split() if is_plain else _CELL.findall(line)


@dataclass
class Table:
    """One sentence's rows, and the lines that they came from."""

    path: str
    rows: list[list[str]] = field(default_factory=list)
    line_numbers: list[int] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    # Rows that are no words.
    other_rows: list[list[str]] = field(default_factory=list)

    def place(self, row: int = 0) -> str:
        return f"{self.path}:{self.line_numbers[row]}"

    def error(self, row: int, cause: str) -> SrlError:
        return SrlError(f"{self.place(row)}: {cause}")

    @cached_property
    def all_columns(self) -> list[tuple[str, ...]]:
        """The rows as columns. Once this is read, the rows must not change."""
        try:
            return list(zip(*self.rows, strict=True))
        except ValueError:
            widths = list(map(len, self.rows))
        usual = max(dict.fromkeys(widths), key=widths.count)
        row = next(row for row, width in enumerate(widths) if width != usual)
        raise self.error(row, f"this row has {widths[row]} columns, and its neighbours {usual}")

    def columns(self, at_least: int, layout: str) -> list[tuple[str, ...]]:
        if (width := len(self.all_columns)) < at_least:
            raise self.error(0, f"{layout} has at least {at_least} columns, and this row {width}")
        return self.all_columns

    def check_role_columns(self, num_predicates: int, num_columns: int) -> None:
        if num_predicates != num_columns:
            cause = f"marks {num_predicates} predicates and has columns for {num_columns}"
            raise self.error(0, f"this sentence {cause}")

    def check_numbering(self, numbers: Sequence[str], first: int) -> None:
        for row, number in enumerate(numbers):
            if number != str(row + first):
                raise self.error(row, f"expected word number {row + first}, found {number!r}")


def is_comment(line: str) -> bool:
    return line.lstrip(" \t").startswith("#")


def read_tables(
    path: str,
    encoding: str = UTF_8,
    split: Callable[[str], list[str]] = split_on_blanks,
    is_comment: Callable[[str], bool] | None = None,
    starts_sentence: Callable[[list[str]], bool] | None = None,
    is_word: Callable[[list[str]], bool] | None = None,
) -> Iterator[Table]:
    """Read a table for each sentence. With `starts_sentence`, a blank line may be missing."""
    table = Table(path)
    num_lines = 0
    for number, line in numbered_lines(path, encoding):
        is_remark = is_comment is not None and "#" in line and is_comment(line)
        cells = [] if is_remark or not line or line.isspace() else split(line)
        ends = starts_sentence(cells) if cells and starts_sentence else not cells
        if table.rows and ends:
            yield table
            table, num_lines = Table(path), 0
        if is_remark:
            table.comments.append(line.strip())
        elif not cells:
            continue
        elif is_word and not is_word(cells):
            table.other_rows.append(cells)
        else:
            table.rows.append(cells)
            table.line_numbers.append(number)
        num_lines += 1
        if num_lines > MAX_SENTENCE_LINES:
            raise SrlError(
                f"{path}:{number}: the sentence is over the limit of {MAX_SENTENCE_LINES:,} lines; "
                "put a blank line after each sentence"
            )
    if table.rows:
        yield table


def known(column: Sequence[str], blanks: Iterable[str] = ("-", "_")) -> tuple[str, ...] | None:
    """A column, or None if it holds only placeholders."""
    return None if set(blanks).issuperset(column) else tuple(column)


def predicates_by_row(sentence: Sentence) -> dict[int, Predicate]:
    """The predicates in the order of their columns."""
    if not sentence.is_annotated:
        raise SrlError(
            "this sentence is not annotated, and the format would say that it has no predicates; "
            "leave such sentences out with --annotated-only"
        )
    ordered = sorted(sentence.predicates, key=lambda predicate: predicate.index)
    by_row = {predicate.index: predicate for predicate in ordered}
    if len(by_row) < len(ordered):
        raise SrlError("two predicates share a word, which columns cannot hold; use srl_jsonl")
    return by_row


def format_table(columns: Sequence[Sequence[str]], separator: str = " ") -> str:
    if not columns[0]:
        raise SrlError("columns cannot hold a sentence with no words; use srl_jsonl")
    is_unfit = _UNFIT[separator].search
    unfit = sorted(filter(is_unfit, set().union(*columns)))
    if unfit:
        # A word that was broken at a line's end is written whole.
        rejoined = {cell: clean_word(cell) for cell in unfit if holds_line_break(cell)}
        for cell in unfit:
            if is_unfit(rejoined.get(cell, cell)):
                raise SrlError(f"columns cannot hold {cell!r} as one cell; use srl_jsonl")
        columns = [[rejoined.get(cell, cell) for cell in column] for column in columns]
    return "\n".join(map(separator.join, zip(*columns, strict=True))) + "\n\n"
