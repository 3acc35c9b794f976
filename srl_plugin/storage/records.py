"""JSON records, and checked access to their fields."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TypeVar, cast

from srl_plugin.errors import SrlError, located
from srl_plugin.storage import files

Record = dict[str, Any]
T = TypeVar("T")

# In characters. One line can hold a labelled book, or a whole array.
MAX_LINE = 64_000_000

_ENCODER = json.JSONEncoder(ensure_ascii=False, default=repr, allow_nan=False, check_circular=False)
_ARRAY_OF_RECORDS = re.compile(r"\s*\[\s*(\{|$)")
_KIND_NAMES = {
    str: "string",
    int: "whole number",
    float: "number",
    bool: "boolean",
    list: "list",
    dict: "JSON object",
}


def parse(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text.strip() else ""
        raise SrlError(f"not valid JSON: {error.msg} ({line}column {error.colno})") from None
    except (ValueError, RecursionError) as error:
        raise SrlError(f"not usable JSON: {error}") from None


def dump(value: Any) -> str:
    """One line of readable JSON. Half an emoji has no UTF-8 form, so it stays an escape."""
    try:
        line = _ENCODER.encode(value)
    except ValueError:
        # JSON has no NaN or Infinity, so they become strings.
        return dump(json.loads(json.dumps(value, default=repr), parse_constant=str))
    if line.isascii():
        return line
    line = line.encode("utf-8", "backslashreplace").decode()
    # Some programs end a line at these too.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line


def dump_before(record: Record, dumped: str) -> str:
    """Put a record's fields before those of an object that `dump` has written."""
    return f"{dump(record)[:-1]}, {dumped[1:]}" if record else dumped


def is_finite(value: Any) -> bool:
    """Whether a value has no NaN or infinity, which Python reads though JSON lacks them."""
    try:
        json.dumps(value, default=repr, allow_nan=False)
    except ValueError:
        return False
    return True


def read_records(path: str, encoding: str = files.UTF_8) -> Iterator[tuple[str, Any]]:
    """(place, value) for JSON lines, or one array or object. A bad line's is an `SrlError`."""
    lines = files.lines_or_errors(path, encoding, MAX_LINE)
    is_first = True
    for number, line in lines:
        if isinstance(line, SrlError):
            yield f"{path}:{number}", line
        elif not line or line.isspace():
            continue
        elif is_first and _ARRAY_OF_RECORDS.match(line):
            array = _whole(path, chain([(number, "\n" * (number - 1) + line)], lines))
            yield from ((f"{path}: record {n}", value) for n, value in enumerate(array, 1))
        elif is_first and line.strip() == "{" and files.plain_name(path).endswith(".json"):
            yield path, _whole(path, chain([(number, "\n" * (number - 1) + line)], lines))
        else:
            try:
                value = parse(line)
            except SrlError as error:
                value = error
            yield f"{path}:{number}", value
        is_first = False


def _whole(path: str, lines: Iterable[tuple[int, str | SrlError]]) -> Any:
    text = io.StringIO()
    size = 0
    for number, line in lines:
        if isinstance(line, SrlError):
            raise SrlError(f"{path}:{number}: {line}")
        size += text.write(line + "\n")
        files.check_whole_size(path, size)
    with located(path):
        return parse(text.getvalue())


def checked(value: Any, kind: type[T], name: str) -> T:
    if type(value) is kind and (kind is not str or value.isascii()):  # type: ignore[attr-defined]
        return value
    if isinstance(value, SrlError):
        raise value
    # JSON has one kind of number, and pandas writes 2 as 2.0.
    if kind is float and type(value) is int:
        return cast(T, value)
    if kind is int and type(value) is float and value.is_integer():
        return cast(T, int(value))
    if type(value) is not kind:
        raise SrlError(f"{name} must be a {_KIND_NAMES[kind]}, not {dump(value)[:40]}")
    if isinstance(value, str) and not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError as error:
            raise SrlError(
                f"{name} is not valid Unicode at character {error.start}: "
                "half an emoji, or a file that is not UTF-8"
            ) from None
    return value


def required(record: Record, key: str, kind: type[T]) -> T:
    if key not in record:
        raise SrlError(f'"{key}" is missing')
    return checked(record[key], kind, key)


def optional(record: Record, key: str, kind: type[T]) -> T | None:
    value = record.get(key)
    return None if value is None else checked(value, kind, key)


def optional_list(record: Record, key: str, kind: type[T]) -> tuple[T, ...] | None:
    if record.get(key) is None:
        return None
    values = checked(record[key], list, key)
    # Most lists need no look at each item.
    if set(map(type, values)) <= {kind} and (kind is not str or "".join(values).isascii()):
        return tuple(values)
    return tuple(checked(value, kind, f"each of {key}") for value in values)


def label(record: Record, key: str) -> str | None:
    """A name from a closed set, which spaces around it must not turn into another."""
    return (optional(record, key, str) or "").strip() or None


def labels(record: Record, key: str) -> tuple[str, ...] | None:
    values = optional_list(record, key, str)
    return None if values is None else tuple(value.strip() for value in values)


def ranges(record: Record, key: str) -> list[tuple[int, int]]:
    """A list of [start, end] pairs."""
    pairs = optional(record, key, list) or []
    for pair in pairs:
        if type(pair) is not list or len(pair) != 2:
            raise SrlError(f"each of {key} must be [start, end], not {dump(pair)[:40]}")
    edges = [checked(edge, int, f"an end of one of {key}") for pair in pairs for edge in pair]
    return list(zip(edges[::2], edges[1::2], strict=True))


def without_blanks(**fields: Any) -> Record:
    """The fields that have a value."""
    return {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in fields.items()
        if value is not None
    }
