"""A row for each argument, event or triple, as CSV. The last two are also JSON lines or Parquet."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from types import SimpleNamespace
from typing import Any, NamedTuple

from srl_plugin import errors, events
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.formats import arrow_tables, srl_jsonl
from srl_plugin.formats.arrow_tables import Row
from srl_plugin.storage import files, records
from srl_plugin.storage.records import Record
from srl_plugin.storage.writers import Writer

PARQUET = ".parquet"
_JSON_LINES = (".jsonl", ".ndjson", ".json")
_OF_VERB = ("verb", "index", "sense")
_OF_ARGUMENT = ("role", "meaning", "text", "start", "end", "char_start", "char_end", "score")
# Where a formula could start. In many countries, a semicolon starts a cell too.
_SIGN = "[-=+@－＝＋＠]"
_FORMULA = re.compile(rf'^(?=\s{{0,99}}{_SIGN})|(?<=[;\t\r\n])(?="?{_SIGN})')
# A far quicker test, for a whole row with a line break before each cell.
_MAYBE_FORMULA = re.compile(rf'[;\t\r\n][\s"]{{0,99}}{_SIGN}')
# No text has this pair, which any decoder would have joined.
_NUL_STAND_IN = "\ud800\udc00"
_NUMBER = re.compile(r"[-+](?:[0-9]+(?:[.,][0-9]+)*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?%?")


class Sheet(NamedTuple):
    columns: Sequence[str]
    rows_of: Callable[[Sentence], list[Row]]
    types: arrow_tables.Types | None = None


class Rows(NamedTuple):
    """One sentence's part of a file."""

    # The user's own, which go before each row. The first sentence's name the columns.
    cells: Record
    encoded: list[Any]


def _argument_rows(sentence: Sentence) -> list[Row]:
    """A row for each argument, and one for a predicate that has none. They lack their number."""
    rows: list[Row] = []
    for verb in srl_jsonl.to_json(sentence)["verbs"]:
        opening = (verb.get("id", sentence.id), sentence.text, *map(verb.get, _OF_VERB))
        rows += [(*opening, *map(role.get, _OF_ARGUMENT)) for role in verb["arguments"] or [{}]]
    return rows


def _typed_rows(dicts_of: Callable[[Sentence], Iterable[Any]], sentence: Sentence) -> list[Row]:
    return [tuple(row.values()) for row in dicts_of(sentence)]


def _typed_sheet(row_type: type, dicts_of: Callable[[Sentence], Iterable[Any]]) -> Sheet:
    types = row_type.__annotations__
    return Sheet(tuple(types), partial(_typed_rows, dicts_of), types)


# By the name of their format.
SHEETS = {
    "csv": Sheet(("id", "sentence_number", "sentence", *_OF_VERB, *_OF_ARGUMENT), _argument_rows),
    "events": _typed_sheet(events.Event, events.events_of),
    "triples": _typed_sheet(events.Triple, events.triples_of),
}


def writer(name: str, path: str = "") -> Writer[Rows]:
    """For the sheet of this name. If that has types, the path's ending chooses the encoding."""
    sheet, file_name = SHEETS[name], files.plain_name(path)
    if not sheet.types:
        return Writer(_render_arguments, partial(_join_csv, sheet))
    if file_name.endswith(PARQUET):
        return Writer(partial(_render, list, name), partial(_join_parquet, sheet))
    if file_name.endswith(_JSON_LINES):
        return Writer(partial(_render, partial(_json_objects, name), name), _join_json_lines)
    return Writer(partial(_render, _unnumbered_lines, name), partial(_join_csv, sheet))


def _render(encode: Callable[[list[Row]], list[Any]], name: str, sentence: Sentence) -> Rows:
    """Sentences that have ids get a first column for them."""
    return Rows(records.without_blanks(id=sentence.id), encode(SHEETS[name].rows_of(sentence)))


def _render_arguments(sentence: Sentence) -> Rows:
    """Each line in two pieces: before the sentence's number, and after it."""
    rows = _argument_rows(sentence)
    lines = _lines(row[1:] for row in rows)
    pieces = zip(rows, lines, strict=True)
    return Rows({}, [(_opening(row[:1]), "," + line) for row, line in pieces])


def _unnumbered_lines(rows: list[Row]) -> list[tuple[str]]:
    return [(line,) for line in _lines(rows)]


def _json_objects(name: str, rows: list[Row]) -> list[str]:
    return [records.dump(dict(zip(SHEETS[name].columns, row, strict=True))) for row in rows]


def _join_csv(sheet: Sheet, parts: Iterable[Rows]) -> Iterator[str]:
    user_columns, parts = _with_same_columns(parts)
    # Excel takes a file for UTF-8 only if it has the byte order mark.
    yield "\ufeff" + _opening(user_columns) + "".join(_lines([sheet.columns]))
    for number, (cells, lines) in enumerate(parts, 1):
        opening = _opening([*cells.values()])
        yield "".join([opening + str(number).join(pieces) for pieces in lines])


def _join_json_lines(parts: Iterable[Rows]) -> Iterator[str]:
    _, parts = _with_same_columns(parts)
    for cells, objects in parts:
        yield "".join(records.dump_before(cells, dumped) + "\n" for dumped in objects)


def _join_parquet(sheet: Sheet, parts: Iterable[Rows]) -> Iterator[bytes]:
    user_columns, parts = _with_same_columns(parts)
    rows = ((*map(_text, cells.values()), *row) for cells, encoded in parts for row in encoded)
    types = {**dict.fromkeys(user_columns, str), **(sheet.types or {})}
    yield from arrow_tables.as_parquet(rows, types)


def _with_same_columns(parts: Iterable[Rows]) -> tuple[list[str], Iterator[Rows]]:
    """The names of the first part's cells, and every part with just those."""
    remaining = iter(parts)
    first = list(islice(remaining, 1))
    columns = [name for cells, _ in first for name in cells]

    def fitted() -> Iterator[Rows]:
        has_warned = False
        for cells, encoded in chain(first, remaining):
            if len(cells) > len(columns) and not has_warned:
                errors.warn('the table has no column for "id", as the first sentence has none')
                has_warned = True
            yield Rows({name: cells.get(name) for name in columns}, encoded)

    return columns, fitted()


def _text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else records.dump(value)


def _opening(cells: Row) -> str:
    """Cells of any type as the start of a CSV line, with a comma after each."""
    if not cells:
        return ""
    plain = [cell if isinstance(cell, int | float) else _text(cell) for cell in cells]
    [line] = _lines([[*plain, None]])
    return line.removesuffix("\r\n")


def _lines(rows: Iterable[Row]) -> list[str]:
    """A CSV line for each row of strings, numbers and None."""
    lines: list[str] = []
    writer = csv.writer(SimpleNamespace(write=lines.append))
    for row in map(_without_formulas, rows):
        try:
            writer.writerow(row)
        # Python 3.10 refuses a NUL.
        except csv.Error:
            writer.writerow(
                cell.replace("\0", _NUL_STAND_IN) if isinstance(cell, str) else cell for cell in row
            )
            lines[-1] = lines[-1].replace(_NUL_STAND_IN, "\0")
    return lines


def _without_formulas(row: Row) -> Row:
    if not _MAYBE_FORMULA.search("\n" + "\n".join([cell for cell in row if isinstance(cell, str)])):
        return row
    return [
        _FORMULA.sub("'", cell) if isinstance(cell, str) and not _NUMBER.fullmatch(cell) else cell
        for cell in row
    ]
