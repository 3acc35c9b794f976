"""CSV, with any of the usual delimiters."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from srl_plugin.errors import SrlError
from srl_plugin.storage import binary, files, records
from srl_plugin.storage.tables import headers
from srl_plugin.storage.tables.headers import Rows

_DELIMITERS = ",;\t|"
# No text has this, so in a table of one column a comma parts nothing.
_NO_DELIMITER = "\x1f"
# Excel obeys this line, and some programs write it.
_DELIMITER_LINE = re.compile(r'"?sep=([^\r\n])"?[,;\s]*', re.IGNORECASE)
# In characters: how far down a header is looked for.
_LONGEST_OPENING = 20_000


class _Opening(NamedTuple):
    """A file's first rows, as they are with one delimiter."""

    delimiter: str
    rows: list[list[str]]
    # How many lines come before each row, and at the end how many there are.
    line_counts: list[int]
    header_index: int | None

    @classmethod
    def of(cls, lines: Sequence[str], delimiter: str, text_column: str) -> "_Opening":
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows, line_counts = [], [0]
        for cells in reader:
            rows.append(cells)
            line_counts.append(reader.line_num)
        return cls(delimiter, rows or [[]], line_counts, headers.header_index(text_column, rows))

    @property
    def names_index(self) -> int:
        """That of the header, or else of the row that looks most like one."""
        found = self.header_index
        return headers.likeliest_index(self.rows) if found is None else found

    @property
    def fitness(self) -> tuple[bool, int, int]:
        names = self.rows[self.names_index]
        return self.header_index is not None, headers.num_filled(names), len(names)


def rows(path: str, text_column: str, encoding: str) -> Rows:
    csv.field_size_limit(records.MAX_LINE)
    binary.check_text(path, encoding)
    with files.open_text(path, "surrogateescape", encoding, newline="") as stream:
        # Python 3.10's reader refuses a NUL. An undecodable byte marks the row as no text too.
        unread = (line.replace("\0", "\udc80") for line in binary.checked_text(stream, path))
        lines, opening = _opening(unread, text_column)
        num_above = opening.line_counts[opening.names_index]
        place, names = f"{path}:{num_above + 1}", opening.rows[opening.names_index]
        if not files.is_text("".join(names)):
            raise SrlError(f"{place}: {files.not_text(encoding)}")
        if opening.header_index is not None:
            headers.warn_of_skipped(opening.rows, opening.names_index, place)
        delimiter = opening.delimiter if len(names) > 1 else _NO_DELIMITER
        # Someone who types a space after each comma of the header does so below it too.
        header = "".join(lines[num_above : num_above + 1])
        is_spaced = 0 < header.count(delimiter + " ") == header.count(delimiter)
        dialect = {"delimiter": delimiter, "skipinitialspace": is_spaced}
        remaining = chain(lines[num_above:] or ["\n"], unread)
        found = _rows(remaining, dialect, len(names), path, num_above + 1)
        yield next(found)
        # In a table of one column, a blank line is an empty cell.
        yield from ((place, cells) for place, cells in found if cells or len(names) == 1)


def _opening(stream: Iterable[str], text_column: str) -> tuple[list[str], _Opening]:
    """Read as far as a sure header. Its delimiter gives the text's column, and the most others."""
    lines: list[str] = []
    delimiters = _DELIMITERS
    best = _Opening.of(lines, ",", text_column)
    for line in islice(stream, headers.MOST_OPENING_ROWS):
        stated = _DELIMITER_LINE.fullmatch(line)
        if stated and not "".join(lines).strip():
            delimiters, line = stated[1], "\n"
        lines.append(line)
        openings = (_Opening.of(lines, delimiter, text_column) for delimiter in delimiters)
        best = max(openings, key=lambda opening: opening.fitness)
        is_whole = "".join(lines[best.line_counts[best.names_index] :]).count('"') % 2 == 0
        is_sure = is_whole and headers.is_sure_header(text_column, best.rows[best.names_index])
        if is_sure or sum(map(len, lines)) > _LONGEST_OPENING:
            break
    return lines, best


def _rows(
    lines: Iterator[str], dialect: Mapping[str, Any], width: int, path: str, number: int
) -> Iterator[tuple[str, list[str]]]:
    """Each row's place and cells. `number` is that of the first line."""
    row_lines: list[str] = []
    # The lines that a stray quote took for part of its row.
    returned: deque[str] = deque()

    def noted() -> Iterator[str]:
        while line := returned.popleft() if returned else next(lines, ""):
            row_lines.append(line)
            yield line

    is_tabbed = dialect["delimiter"] == "\t"
    reader = csv.reader(noted(), strict=True, **dialect)
    while True:
        try:
            cells = next(reader)
            has_stray_quote = is_tabbed and _has_swallowed_tabs(cells, row_lines, width)
        except StopIteration:
            return
        except csv.Error as error:
            has_stray_quote = True
            # Either a cell only opens with a quoted word, or the line is a whole row as it stands.
            is_quoted_word = row_lines[0].count('"') % 2 == 0 and len(row_lines) == 1
            if not (is_quoted_word or (is_tabbed and row_lines[0].count("\t") == width - 1)):
                raise SrlError(
                    f"{path}:{number}: this row is not valid CSV ({error}); "
                    'close its quotes, and write a quote inside them as ""'
                ) from None
        if has_stray_quote:
            returned.extendleft(reversed(row_lines[1:]))
            del row_lines[1:]
            [cells] = csv.reader(row_lines, quoting=csv.QUOTE_NONE, **dialect)
            reader = csv.reader(noted(), strict=True, **dialect)
        yield f"{path}:{number}", cells
        number += len(row_lines)
        row_lines.clear()


def _has_swallowed_tabs(cells: Sequence[str], lines: Sequence[str], width: int) -> bool:
    """Whether quotes joined what are whole rows without them. Many programs quote no TSV."""
    if not any("\t" in cell for cell in cells):
        return False
    are_whole = [line.count("\t") == width - 1 for line in lines]
    return (are_whole[0] and are_whole[-1]) or sum(are_whole) > 1
