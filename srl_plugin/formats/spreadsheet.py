"""A row for each argument, event or triple, as CSV. The last two are also JSON lines or Parquet."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from srl_plugin import errors, events
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.formats import arrow_tables, srl_jsonl
from srl_plugin.storage import files, records
from srl_plugin.storage.records import Record

PARQUET = ".parquet"
_JSON_LINES = (".jsonl", ".ndjson", ".json")
_OF_VERB = ("verb", "index", "sense")
_OF_ARGUMENT = ("role", "meaning", "text", "start", "end", "char_start", "char_end", "score")
# Where a formula could start. In many countries, a semicolon starts a cell too.
_FORMULA = re.compile(r'^(?=\s{0,99}[-=+@－＝＋＠])|(?<=[;\t\r\n])(?="?[-=+@－＝＋＠])')
_NUMBER = re.compile(r"[-+](?:[0-9]+(?:[.,][0-9]+)*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?%?")


class Sheet(NamedTuple):
    columns: Sequence[str]
    # From a sentence and its number.
    rows_of: Callable[[Sentence, int], Iterable[Iterable[object]]]
    types: arrow_tables.Types | None = None


def _argument_rows(sentence: Sentence, number: int) -> Iterator[Sequence[object]]:
    """A row for each argument, and one for a predicate that has none."""
    for verb in srl_jsonl.to_json(sentence)["verbs"]:
        opening = (verb.get("id", sentence.id), number, sentence.text, *map(verb.get, _OF_VERB))
        for argument in verb["arguments"] or [{}]:
            yield (*opening, *map(argument.get, _OF_ARGUMENT))


def _typed_sheet(row_type: type, rows_of: Callable[[Sentence], Iterable[Any]]) -> Sheet:
    types = row_type.__annotations__
    return Sheet(tuple(types), lambda sentence, _: map(dict.values, rows_of(sentence)), types)


# By the name of their format.
SHEETS = {
    "csv": Sheet(("id", "sentence_number", "sentence", *_OF_VERB, *_OF_ARGUMENT), _argument_rows),
    "events": _typed_sheet(events.Event, events.events_of),
    "triples": _typed_sheet(events.Triple, events.triples_of),
}


def write(sentences: Iterable[Sentence]) -> Iterator[str | bytes]:
    return write_after_own_cells(SHEETS["csv"], (({}, sentence) for sentence in sentences))


def write_with_ids(
    name: str, sentences: Iterable[Sentence], path: str = ""
) -> Iterator[str | bytes]:
    """The sheet of this name. Sentences that have ids get a first column for them."""
    with_ids = ((records.without_blanks(id=sentence.id), sentence) for sentence in sentences)
    return write_after_own_cells(SHEETS[name], with_ids, path)


def write_after_own_cells(
    sheet: Sheet, sentences: Iterable[tuple[Record, Sentence]], path: str = ""
) -> Iterator[str | bytes]:
    """Write each sentence's rows after the user's cells. The first sentence's name the columns.

    path: its ending chooses JSON lines or Parquet for a sheet that has types.
    """
    remaining = iter(sentences)
    opening = [first] if (first := next(remaining, None)) else []
    user_columns = [name for cells, _ in opening for name in cells]
    columns = (*user_columns, *sheet.columns)
    groups = _rows(sheet, chain(opening, remaining), user_columns)
    name = files.plain_name(path) if sheet.types else ""
    if name.endswith(PARQUET):
        count = len(user_columns)
        rows = ((*map(_text, row[:count]), *row[count:]) for group in groups for row in group)
        types = {**dict.fromkeys(user_columns, str), **(sheet.types or {})}
        yield from arrow_tables.as_parquet((_record(columns, row) for row in rows), types)
    elif name.endswith(_JSON_LINES):
        for group in groups:
            yield "".join(records.dump(_record(columns, row)) + "\n" for row in group)
    else:
        # Excel takes a file for UTF-8 only if it has the byte order mark.
        yield "\ufeff" + _lines([columns])
        yield from map(_lines, groups)


def _rows(
    sheet: Sheet, sentences: Iterable[tuple[Record, Sentence]], user_columns: Sequence[str]
) -> Iterator[list[tuple[object, ...]]]:
    """Each sentence's rows."""
    has_warned = False
    for number, (cells, sentence) in enumerate(sentences, 1):
        if len(cells) > len(user_columns) and not has_warned:
            errors.warn('the table has no column for "id", as the first sentence has none')
            has_warned = True
        user_cells = [cells.get(name) for name in user_columns]
        yield [(*user_cells, *row) for row in sheet.rows_of(sentence, number)]


def _record(columns: Sequence[str], row: Sequence[object]) -> Record:
    return dict(zip(columns, row, strict=True))


def _text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else records.dump(value)


def _lines(rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_cell(value) for value in row] for row in rows)
    return buffer.getvalue()


def _cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    text = _text(value) or ""
    return text if _NUMBER.fullmatch(text) else _FORMULA.sub("'", text)
