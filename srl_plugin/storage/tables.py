"""Reading a spreadsheet that has a document in each row."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from srl_plugin.errors import SrlError
from srl_plugin.storage import files, records

_DELIMITERS = ",;\t"
# No text has this, so in a table of one column a comma parts nothing.
_NO_DELIMITER = "\x1f"
# Excel reads this line, and some programs write it.
_DELIMITER_LINE = re.compile(r"sep=.\s*")
_MOST_HEADER_LINES = 50


class Row(NamedTuple):
    place: str
    # An error if the row cannot be read.
    text: str | SrlError
    # The other columns' cells.
    cells: dict[str, str]


def read(path: str, text_column: str, encoding: str, taken: Collection[str]) -> Iterator[Row]:
    """Read the rows. A column whose name is `taken`, or is repeated, gets "input_" in front."""
    csv.field_size_limit(records.MAX_LINE)
    with files.open_text(path, "surrogateescape", encoding, newline="") as stream:
        number, header = _header(stream)
        if not files.is_text("".join(header)):
            raise SrlError(f"{path}:{number}: {files.not_text(encoding)}")
        rows = _rows(chain(header, stream), _dialect(header, text_column), path, number)
        place, names = next(rows, (f"{path}:{number}", []))
        position = _position(names, text_column, place)
        other_names = _free_names(names[:position] + names[position + 1 :], taken)
        for place, cells in rows:
            # In a table of one column, a blank line is an empty cell.
            if cells or len(names) == 1:
                text, others = _parted(cells, len(names), position, encoding)
                yield Row(place, text, dict(zip(other_names, others, strict=True)))


def _header(lines: Iterator[str]) -> tuple[int, list[str]]:
    """The number of the first line that has names, and the lines that those take."""
    for number, line in enumerate(lines, 1):
        if line.strip() and not _DELIMITER_LINE.fullmatch(line):
            header = [line]
            while "".join(header).count('"') % 2 and len(header) < _MOST_HEADER_LINES:
                header.append(next(lines, ""))
            return number, list(filter(None, header))
    return 1, []


def _dialect(header: Sequence[str], text_column: str) -> dict[str, Any]:
    """Choose the delimiter by which the header has the text's column, and the most others."""

    def names(delimiter: str) -> list[str]:
        return next(csv.reader(header, delimiter=delimiter, skipinitialspace=True), [])

    delimiter = max(
        _DELIMITERS, key=lambda mark: (bool(_matches(names(mark), text_column)), len(names(mark)))
    )
    if len(names(delimiter)) == 1:
        delimiter = _NO_DELIMITER
    # Someone who types a space after each comma of the header does so below it too.
    text = "".join(header)
    is_spaced = 0 < text.count(delimiter + " ") == text.count(delimiter)
    return {"delimiter": delimiter, "skipinitialspace": is_spaced}


def _rows(
    lines: Iterable[str], dialect: Mapping[str, Any], path: str, number: int
) -> Iterator[tuple[str, list[str]]]:
    """Each row's place and cells. `number` is that of the first line."""
    row_lines: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            row_lines.append(line)
            yield line

    reader = csv.reader(noted(), strict=True, **dialect)
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(row_lines) > 1 or row_lines[0].count('"') % 2:
                raise SrlError(
                    f"{path}:{number}: this row is not valid CSV ({error}); "
                    'close its quotes, and write a quote inside them as ""'
                ) from None
            # A cell opens with a quoted word, and its quotes are part of the text.
            [cells] = csv.reader(row_lines, quoting=csv.QUOTE_NONE, **dialect)
        yield f"{path}:{number}", cells
        number += len(row_lines)
        row_lines.clear()


def _matches(names: Sequence[str], text_column: str) -> list[int]:
    """The columns that have the name, or else those that have it in another case."""
    bare = [name.strip() for name in names]
    exact = [number for number, name in enumerate(bare) if name == text_column.strip()]
    folded = text_column.strip().casefold()
    return exact or [number for number, name in enumerate(bare) if name.casefold() == folded]


def _position(names: Sequence[str], text_column: str, place: str) -> int:
    positions = _matches(names, text_column)
    if len(positions) > 1:
        raise SrlError(f"{place}: several columns are named {text_column!r}; rename all but one")
    if not positions:
        raise SrlError(
            f"{place}: no column is named {text_column!r}; give --text-column one of "
            f"{records.dump(list(names))[:300]}, or delete any lines above the columns' names"
        )
    return positions[0]


def _free_names(names: Sequence[str], taken: Collection[str]) -> list[str]:
    free: list[str] = []
    for name in names:
        free_name = name
        while free_name in taken or free_name in free or (free_name != name and free_name in names):
            free_name = "input_" + free_name
        free.append(free_name)
    return free


def _parted(
    cells: list[str], width: int, position: int, encoding: str
) -> tuple[str | SrlError, list[str]]:
    """The text, and the other cells. Some programs leave out empty cells at a row's end."""
    others = (cells + [""] * width)[:width]
    text = others.pop(position)
    if not all(map(files.is_text, cells)):
        return SrlError(files.not_text(encoding)), [""] * len(others)
    if any(cell.strip() for cell in cells[width:]):
        counts = f"the row has {len(cells)} cells, and the header has {width}"
        return SrlError(f"{counts}; put quotes around a cell that holds the delimiter"), others
    return text, others
