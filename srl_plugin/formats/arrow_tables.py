"""Rows as Arrow tables and as Parquet, with types that do not depend on what the rows hold."""

import io
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from types import ModuleType
from typing import Any, get_args

from srl_plugin.errors import SetupError

# A column's name -> its Python type, such as `str | None`.
Types = Mapping[str, Any]
Row = Mapping[str, object]

_BATCH_ROWS = 20_000


def _pyarrow() -> ModuleType:
    try:
        import pyarrow
        import pyarrow.parquet
    except ModuleNotFoundError:
        raise SetupError(
            "Arrow tables and Parquet need the extra files, and pyarrow is not installed; "
            'in the folder of srl_plugin\'s source, run: pip install ".[files]"'
        ) from None
    return pyarrow


def _schema(types: Types) -> Any:
    pyarrow = _pyarrow()
    names = {str: "string", int: "int64", float: "float64", bool: "bool"}
    return pyarrow.schema(
        (column, names[(get_args(kind) or [kind])[0]]) for column, kind in types.items()
    )


def _batches(rows: Iterable[Row], schema: Any) -> Iterator[Any]:
    remaining, from_rows = iter(rows), _pyarrow().RecordBatch.from_pylist
    while batch := list(islice(remaining, _BATCH_ROWS)):
        try:
            yield from_rows(batch, schema)
        except UnicodeEncodeError:
            yield from_rows(list(map(_encodable, batch)), schema)


def _encodable(row: Row) -> Row:
    """With any half of a surrogate pair escaped, as it is in the other formats."""
    return {
        column: cell.encode(errors="backslashreplace").decode() if isinstance(cell, str) else cell
        for column, cell in row.items()
    }


def table_of(rows: Iterable[Row], types: Types) -> Any:
    schema = _schema(types)
    return _pyarrow().Table.from_batches(_batches(rows, schema), schema)


def as_parquet(rows: Iterable[Row], types: Types) -> Iterator[bytes]:
    """The file's bytes, a row group at a time."""
    schema, buffer = _schema(types), io.BytesIO()
    with _pyarrow().parquet.ParquetWriter(buffer, schema) as writer:
        for batch in _batches(rows, schema):
            writer.write_batch(batch)
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()
