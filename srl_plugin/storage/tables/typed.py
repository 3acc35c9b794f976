"""Tables whose cells have types: Excel, Parquet and JSON lines. Each cell becomes text."""

import datetime
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Any

from srl_plugin import errors
from srl_plugin.errors import SrlError
from srl_plugin.storage import binary, files, records
from srl_plugin.storage.tables import headers
from srl_plugin.storage.tables.headers import Rows

_ROWS_AT_ONCE = 1024
_ESCAPED_CONTROL = re.compile("_x(000[9A-D])_")


def excel(path: str, text_column: str, encoding: str) -> Rows:
    """The rows of each sheet that has the text's column."""
    content = binary.zipped(path)
    with binary.parsing(path, "Excel"), closing(_workbook(content)) as workbook:
        sheets = [_Sheet(sheet, text_column, path) for sheet in workbook.worksheets]
        found = [sheet for sheet in sheets if sheet.has_column]
        filled = [sheet for sheet in sheets if sheet.names] or sheets
        if not found:
            yield filled[0].place, filled[0].names
            return
        for sheet in filled:
            if not sheet.has_column:
                errors.warn(f"{sheet.place}: skipped the sheet, which has no {text_column!r}")
        # Each sheet's cells go under the names of all, which may come in any order.
        columns = list(dict.fromkeys(column for sheet in found for column in sheet.columns))
        yield found[0].place, [name for name, _ in columns]
        for sheet in found:
            for place, cells in sheet.rows:
                by_column = dict(zip(sheet.columns, cells, strict=False))
                if any(cells[len(sheet.columns) :]):
                    yield place, SrlError("a cell lies outside the columns; name its column")
                elif any(cells):
                    yield place, [by_column.get(column, "") for column in columns]


def _workbook(content: bytes) -> Any:
    import openpyxl

    # Its warnings are about what saving the workbook would lose.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")
        return openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)


class _Sheet:
    """A sheet's header, and the rows below it."""

    def __init__(self, sheet: Any, text_column: str, path: str) -> None:
        # Some programs state a wrong size, past which nothing would be read.
        sheet.reset_dimensions()
        rows = (
            (f"{path}: {sheet.title}, row {number}", list(map(_excel_cell, values)))
            for number, values in enumerate(sheet.iter_rows(values_only=True), 1)
        )
        placed = list(islice(rows, headers.MOST_OPENING_ROWS)) or [(path, [])]
        width = max(len(cells) for _, cells in placed)
        opening = [(cells + [""] * width)[:width] for _, cells in placed]
        # Formatting alone can make a sheet wider than its table.
        while width and not any(cells[width - 1] for cells in opening):
            width -= 1
        opening = [cells[:width] for cells in opening]
        index = headers.header_index(text_column, opening)
        self.has_column = index is not None
        if index is None:
            index = headers.likeliest_index(opening)
        else:
            headers.warn_of_skipped(opening, index, placed[index][0])
        self.place, self.names = placed[index][0], opening[index]
        self.rows = chain(placed[index + 1 :], rows)
        # A name with how often it came before, since names may repeat.
        texts = headers.matches(text_column, self.names)
        names = [text_column if at in texts else name for at, name in enumerate(self.names)]
        self.columns = [(name, names[:at].count(name)) for at, name in enumerate(names)]


def parquet(path: str, text_column: str, encoding: str) -> Rows:
    with binary.parsing(path, "Parquet"):
        import pyarrow.parquet

        with pyarrow.parquet.ParquetFile(path) as table:
            names = table.schema_arrow.names
            yield path, names
            texts = headers.matches(text_column, names)
            rows = (
                values
                for batch in table.iter_batches(_ROWS_AT_ONCE, use_threads=False)
                for values in zip(*(column.to_pylist() for column in batch.columns), strict=True)
            )
            for number, values in enumerate(rows, 1):
                yield f"{path}: row {number}", _cells(values, texts[0])


def json_lines(path: str, text_column: str, encoding: str) -> Rows:
    """The columns are the keys that any line has, so the file is read twice."""
    if not files.is_on_disk(path):
        raise SrlError(f"{path}: JSON with --text-column is read twice, so save it as a file")
    names = list(dict.fromkeys(_keys(records.read_records(path, encoding))))
    yield path, names
    [position] = headers.matches(text_column, names)
    for place, value in records.read_records(path, encoding):
        try:
            record = records.checked(value, dict, "each line")
            if names[position] not in record:
                raise SrlError(f'"{names[position]}" is missing')
            records.optional(record, names[position], str)
        except SrlError as error:
            yield place, error
        else:
            yield place, _cells(map(record.get, names), position)


def _keys(values: Iterable[tuple[str, object]]) -> Iterator[str]:
    return (key for _, value in values if isinstance(value, dict) for key in value)


def _cells(values: Iterable[object], text_position: int) -> list[str] | SrlError:
    row = list(values)
    if isinstance(row[text_position], list | dict):
        return SrlError(f"the text must be a string, not {records.dump(row[text_position])[:40]}")
    return list(map(_cell, row))


def _excel_cell(value: object) -> str:
    """Excel writes a control character by its code, as in "_x000D_"."""
    return _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), _cell(value))


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    # NaN, which differs from itself, is pandas' empty cell.
    if value is None or value != value:
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace").replace("\0", "\\x00")
    if isinstance(value, list | dict):
        return records.dump(value)
    # Excel has no dates without a time.
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)
