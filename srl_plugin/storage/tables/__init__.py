"""Reading a table that has a document in each row: CSV, Excel, Parquet or JSON lines."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from srl_plugin.errors import SrlError
from srl_plugin.storage import files
from srl_plugin.storage.tables import delimited, headers, typed
from srl_plugin.storage.tables.headers import MissingColumnError

_READERS = {
    ".xlsx": typed.excel,
    ".xlsm": typed.excel,
    ".parquet": typed.parquet,
    ".jsonl": typed.json_lines,
    ".ndjson": typed.json_lines,
    ".json": typed.json_lines,
}
DELIMITED_ENDINGS = (".csv", ".tsv")
# JSON may also be the labeller's own input, but these can only be tables.
SURE_ENDINGS = (*DELIMITED_ENDINGS, ".xlsx", ".xlsm", ".parquet")
ENDINGS = (*DELIMITED_ENDINGS, *_READERS)


class Row(NamedTuple):
    place: str
    # An error if the row cannot be read.
    text: str | SrlError
    # The other columns' cells.
    cells: dict[str, str]


def read(path: str, text_column: str, encoding: str, taken: Collection[str]) -> Iterator[Row]:
    """Read the rows. A column whose name is `taken`, or is repeated, gets "input_" in front."""
    rows = _READERS.get(files.ending_of(path), delimited.rows)(path, text_column, encoding)
    place, names = next(rows)
    assert not isinstance(names, SrlError)
    position = headers.position_of(text_column, names, place)
    other_names = _free_names(names[:position] + names[position + 1 :], taken)
    for place, cells in rows:
        text, others = _parted(cells, len(names), position, encoding)
        yield Row(place, text, dict(zip(other_names, others, strict=True)))


def lacks_column(path: str, text_column: str, encoding: str) -> bool:
    try:
        next(read(path, text_column, encoding, ()), None)
    except MissingColumnError:
        return True
    return False


def _free_names(names: Sequence[str], taken: Collection[str]) -> list[str]:
    free: list[str] = []
    for name in names:
        free_name = name
        while free_name in taken or free_name in free or (free_name != name and free_name in names):
            free_name = "input_" + free_name
        free.append(free_name)
    return free


def _parted(
    cells: list[str] | SrlError, width: int, position: int, encoding: str
) -> tuple[str | SrlError, list[str]]:
    """The text, and the other cells. Some programs leave out empty cells at a row's end."""
    if isinstance(cells, SrlError):
        return cells, [""] * (width - 1)
    if not all(map(files.is_text, cells)):
        return SrlError(files.not_text(encoding)), [""] * (width - 1)
    others = (cells + [""] * width)[:width]
    text = others.pop(position)
    counts = f"the row has {len(cells)} cell{'s' * (len(cells) != 1)}, and the header has {width}"
    if any(cell.strip() for cell in cells[width:]):
        return SrlError(f"{counts}; put quotes around a cell that holds the delimiter"), others
    if len(cells) <= position and any(map(str.isalpha, "".join(cells))):
        return SrlError(f"{counts}, so it ends before the text; add its missing cells"), others
    return text, others
