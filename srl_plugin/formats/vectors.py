"""Word vectors from a GloVe or word2vec text file."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srl_plugin.errors import SrlError
from srl_plugin.formats.columns import split_on_blanks
from srl_plugin.storage.files import numbered_lines


class Vectors(NamedTuple):
    row_of: dict[str, int]
    # Shape: (num_rows, dimension). Words may share a row.
    table: NDArray[np.float32]


def _is_too_long(word: list[str]) -> bool:
    return len(word) > 1 and re.fullmatch(r"-?\d+(\.\d+)?(e-?\d+)?", word[-1]) is not None


def read(path: str) -> Vectors:
    row_of: dict[str, int] = {}
    rows: list[NDArray[np.float32]] = []
    dimension = 0
    for number, line in numbered_lines(path):
        cells = split_on_blanks(line)
        if not cells:
            continue
        if not dimension:
            is_header = len(cells) == 2 and cells[0].isdecimal() and cells[1].isdecimal()
            dimension = int(cells[1]) if is_header else len(cells) - 1
            if is_header:
                continue
        # A few of GloVe's words hold spaces, but one that ends in a number is a row too long.
        word = "" if _is_too_long(cells[:-dimension]) else " ".join(cells[:-dimension])
        try:
            vector = np.array(cells[-dimension:], dtype=np.float32)
        except ValueError:
            word = ""
        if not word or not np.isfinite(vector).all():
            raise SrlError(
                f"{path}:{number}: expected a word and then {dimension or 'its'} numbers"
            )
        if row_of.setdefault(word, len(rows)) == len(rows):
            rows.append(vector)
    if not rows:
        raise SrlError(f"{path}: there are no word vectors here")
    return Vectors(row_of, np.stack(rows))
