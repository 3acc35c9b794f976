"""Rows as Arrow tables and as Parquet, with types that do not depend on what the rows hold."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from types import ModuleType
from typing import Any, get_args

from srl_plugin.errors import SetupError

# A column's name -> its Python type, such as `str | None`.
Types = Mapping[str, Any]
# Its cells, in the order of the columns.
Row = Sequence[object]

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
    remaining, of_columns = iter(rows), _pyarrow().record_batch
    while columns := list(zip(*islice(remaining, _BATCH_ROWS), strict=True)):
        try:
            yield of_columns(columns, schema=schema)
        except UnicodeEncodeError:
            yield of_columns([list(map(_encodable, cells)) for cells in columns], schema=schema)


def _encodable(cell: object) -> object:
    """With any half of a surrogate pair escaped, as it is in the other formats."""
    return cell.encode(errors="backslashreplace").decode() if isinstance(cell, str) else cell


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
