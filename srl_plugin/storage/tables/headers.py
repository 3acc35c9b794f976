"""Finding the row that names a table's columns, below any title, and the text's column in it."""

from collections.abc import Iterator, Sequence

from srl_plugin import errors
from srl_plugin.errors import SrlError
from srl_plugin.storage import records

# Each row's place, and its cells or why it cannot be read. The header comes first.
Rows = Iterator[tuple[str, list[str] | SrlError]]

# How far down a header is looked for.
MOST_OPENING_ROWS = 50


class MissingColumnError(SrlError):
    """The table has no column of the name that was given."""


def matches(text_column: str, names: Sequence[str]) -> list[int]:
    """The columns that have the name, or else those that have it in another case."""
    bare = [name.strip() for name in names]
    exact = [number for number, name in enumerate(bare) if name == text_column.strip()]
    folded = text_column.strip().casefold()
    return exact or [number for number, name in enumerate(bare) if name.casefold() == folded]


def num_filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def is_sure_header(text_column: str, cells: Sequence[str]) -> bool:
    """A title has one cell, and that may happen to be the column's name."""
    return num_filled(cells) > 1 and bool(matches(text_column, cells))


def header_index(text_column: str, opening: Sequence[Sequence[str]]) -> int | None:
    """Which of a table's first rows is its header, if any has the text's column."""
    named = [index for index, cells in enumerate(opening) if matches(text_column, cells)]
    for index in named:
        if is_sure_header(text_column, opening[index]):
            return index
    for index in sorted(named, key=lambda index: text_column not in opening[index]):
        first, *rest = opening[index]
        below = next((cells for cells in opening[index + 1 :] if num_filled(cells)), ())
        is_title = rest and first.strip() and 1 < num_filled(below) == len(rest) + 1
        if not is_title:
            return index
    return None


def likeliest_index(opening: Sequence[Sequence[str]]) -> int:
    """The row to show as the header where none has the text's column: the first full one."""
    return max(range(len(opening)), key=lambda index: min(num_filled(opening[index]), 2), default=0)


def warn_of_skipped(opening: Sequence[Sequence[str]], index: int, place: str) -> None:
    """A title goes without saying. Many rows, or one as full as the header, may have been data."""
    counts = [count for count in map(num_filled, opening[:index]) if count]
    if len(counts) > 2 or max(counts, default=0) >= max(num_filled(opening[index]), 2):
        errors.warn(f"{place}: this is taken for the header, and the rows above it are skipped")


def position_of(text_column: str, names: Sequence[str], place: str) -> int:
    positions = matches(text_column, names)
    if len(positions) > 1:
        raise SrlError(f"{place}: several columns are named {text_column!r}; rename all but one")
    if not positions:
        raise MissingColumnError(
            f"{place}: no column is named {text_column!r}; give --text-column one of "
            f"{records.dump(list(names))[:300]}"
        )
    return positions[0]
