"""Which format a file looks like, judged by how it opens."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import dropwhile

from srl_plugin.errors import SrlError
from srl_plugin.formats import brackets
from srl_plugin.formats.head_columns import split_cells
from srl_plugin.storage import files

Rows = Sequence[Sequence[str]]

_OPENING_CHARACTERS = 1 << 15
_OPENING_ROWS = 200
# A few rows may be damaged. The reader then names them.
_SHARE_THAT_FITS = 0.8

_FRAMENET = re.compile(r"\s*(?:<[?!][^>]*>\s*)*<(?:\w+:)?(?:fullTextAnnotation|lexUnit)\b")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_HEADERS = {"#begin document (": "conll2012", "# global.columns =": "conllu_srl"}
_WORD_ID = re.compile(r"\d+(?:[-.]\d+)?")
_TAG = re.compile(r"[OV]|[BI]-.+")
_SENTENCE_END = re.compile(r"\w[.!?。！？]")


def opening_of(path: str, encoding: str = files.UTF_8) -> str:
    """A file's first characters. Empty if it cannot be read, or only once, like a pipe."""
    if files.is_on_disk(path):
        with suppress(SrlError), files.open_text(path, "replace", encoding) as stream:
            return stream.read(_OPENING_CHARACTERS)
    return ""


def has_key(opening: str, *keys: str) -> bool:
    """Whether JSON has one of the keys. The opening may stop within a record, so is not parsed."""
    return re.search(rf'"(?:{"|".join(keys)})"\s*:', opening) is not None


def format_of(path: str, encoding: str = files.UTF_8) -> str | None:
    return likely_format(opening_of(path, encoding))


def likely_format(opening: str) -> str | None:
    if _FRAMENET.match(opening):
        return "framenet"
    if _JSON.match(opening):
        return _json_format(opening)
    for header, name in _HEADERS.items():
        if opening.lstrip().startswith(header):
            return name
    lines = [line for line in opening.split("\n") if line.strip() and line.lstrip()[0] != "#"]
    rows = [split_cells(line) for line in lines[:_OPENING_ROWS]]
    return next((name for name, fits in _COLUMN_LAYOUTS.items() if rows and fits(rows)), None)


def check(path: str, expected: str, encoding: str = files.UTF_8) -> None:
    """Refuse a file that is plainly in another format, since some readers would misread it."""
    if expected not in (*_COLUMN_LAYOUTS, "framenet", "cfn", "srl_jsonl"):
        return
    opening = opening_of(path, encoding)
    likely = likely_format(opening)
    # Any record of CFN's has "text" too, so one that lacks its target is only damaged.
    is_damaged_cfn = expected == "cfn" and has_key(opening, "sentence_id", "target", "word")
    if likely not in (None, expected) and not is_damaged_cfn:
        raise SrlError(
            f"{path}: expected {expected}, but this looks like {likely}; "
            f"name that format instead, as in --from {likely}"
        )
    if likely is None and _is_prose(opening):
        raise SrlError(
            f"{path}: expected {expected}, but this looks like plain text; "
            "to label it, use srl label --from text"
        )


def _json_format(opening: str) -> str | None:
    if has_key(opening, "words", "sentences"):
        return "srl_jsonl"
    has_target = re.search(r'"target"\s*:\s*[\[{]', opening) and has_key(opening, "start")
    if has_target or has_key(opening, "cfn_spans", "frame_name"):
        return "cfn"
    return "srl_jsonl" if has_key(opening, "sentence", "text") else None


def _is_prose(opening: str) -> bool:
    """Whether it has sentences, and none of the marks of columns, JSON or XML."""
    has_marks = re.search(r"[\t*_|{<]|^\d+ ", opening, re.MULTILINE)
    is_wide = re.search(r"(?:[^\W\d]{1,20},? ){2}|[\u4e00-\u9fff]{6}", opening)
    return (
        bool(is_wide and _SENTENCE_END.search(opening) and " -\n" not in opening) and not has_marks
    )


def _most(rows: Rows, fits: Callable[[Sequence[str]], object]) -> bool:
    return sum(bool(fits(row)) for row in rows) >= _SHARE_THAT_FITS * len(rows)


def _is_deep_srl(rows: Rows) -> bool:
    """Whether half of the rows have its separator, which is telling enough."""
    tagged = [row for row in rows if "|||" in row and (row[-1] == "|||" or _TAG.fullmatch(row[-1]))]
    return 2 * len(tagged) >= len(rows)


def _is_conllu(rows: Rows) -> bool:
    def fits(row: Sequence[str]) -> bool:
        if len(row) < 8 or not _WORD_ID.fullmatch(row[0]):
            return False
        has_head = row[6].isdecimal() and (row[3].isupper() or "_" in row)
        return has_head or (len(row) >= 10 and row[6] == "_" and not _is_conll2009([row]))

    return _most(rows, fits)


def _is_conll2009(rows: Rows) -> bool:
    def fits(row: Sequence[str]) -> bool:
        if len(row) < 13 or not row[0].isdecimal() or row[12] not in ("Y", "_", "-"):
            return False
        return not row[6].isdecimal() and all(
            head.isdecimal() or head in ("_", "-") for head in row[8:10]
        )

    return _most(rows, fits)


def _is_conll2012(rows: Rows) -> bool:
    def fits(row: Sequence[str]) -> bool:
        if len(row) < 8 or not (row[1] + row[2]).isdecimal():
            return False
        return row[5] in ("-", "_") or brackets.CELL.fullmatch(row[5]) is not None

    return _most(rows, fits)


def _is_ltp(rows: Rows) -> bool:
    def fits(row: Sequence[str]) -> bool:
        # A word with a space in it is several cells here.
        before_tags = list(dropwhile(_TAG.fullmatch, reversed(row)))
        has_one_flag = before_tags[:1] in (["Y"], ["_"]) and "_" not in before_tags[1:-1]
        return has_one_flag and len(before_tags) > 1

    return _most(rows, fits) and any(row[1:2] in (["Y"], ["_"]) for row in rows)


def _is_conll2005(rows: Rows) -> bool:
    if any(cell.startswith("(V*") for row in rows for cell in row):
        return _most(rows, lambda row: row[-1] == "-" or brackets.CELL.fullmatch(row[-1]))
    # A blind file ends in its column of targets, where most words have a dash.
    num_dashes = sum(row[-1] == "-" for row in rows)
    return 1 < num_dashes < len(rows) <= 2 * num_dashes and len(set(map(len, rows))) == 1


# The first that fits is taken.
_COLUMN_LAYOUTS = {
    "deep_srl": _is_deep_srl,
    "conllu_srl": _is_conllu,
    "conll2009": _is_conll2009,
    "conll2012": _is_conll2012,
    "ltp": _is_ltp,
    "conll2005": _is_conll2005,
}
