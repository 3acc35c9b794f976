"""The declared fields of a predicate or an argument, as JSON, as Python values and as a schema."""

from collections.abc import Callable
from functools import cache, partial
from itertools import compress
from operator import attrgetter, ne
from typing import Any, NamedTuple

from srl_plugin.annotation.fields import Kind, outputs_of
from srl_plugin.annotation.sentence import Argument, Predicate, rounded
from srl_plugin.storage import records
from srl_plugin.storage.records import Record, optional_list, required


class _Codec(NamedTuple):
    schema: Record
    # A record and a key that it has -> the field's value.
    read: Callable[[Record, str], Any]
    # The field's value -> that of the Python result -> JSON. None changes nothing.
    show: Callable[[Any], Any] | None = None
    write: Callable[[Any], Any] | None = None


def _pairs(first: str, second: str, kind: type) -> _Codec:
    """For pairs of a string and one other value, each of which is an object in JSON."""

    def read(record: Record, key: str) -> tuple[Any, ...]:
        entries = optional_list(record, key, dict) or ()
        return tuple((required(pair, first, str), required(pair, second, kind)) for pair in entries)

    properties = {first: _STRING, second: _NUMBER if kind is float else _STRING}
    schema = _array({"type": "object", "properties": properties})
    return _Codec(schema, read, write=lambda pairs: [{first: a, second: b} for a, b in pairs])


def _checked(kind: type) -> Callable[[Record, str], Any]:
    return lambda record, key: records.checked(record[key], kind, key)


def _array(items: Record) -> Record:
    return {"type": "array", "items": items}


_STRING, _NUMBER = {"type": "string"}, {"type": "number"}
_CODECS = {
    Kind.TEXT: _Codec(_STRING, _checked(str)),
    Kind.LABEL: _Codec(_STRING, records.label),
    Kind.NUMBER: _Codec({"type": "integer"}, _checked(int)),
    Kind.SCORE: _Codec(_NUMBER, _checked(float), rounded),
    Kind.FLAG: _Codec({"type": "boolean"}, _checked(bool)),
    Kind.TEXTS: _Codec(_array(_STRING), partial(optional_list, kind=str), write=list),
    Kind.SCORED_SENSES: _pairs("sense", "score", float)._replace(
        show=lambda pairs: tuple((sense, rounded(score)) for sense, score in pairs)
    ),
    Kind.ROLE_KINDS: _pairs("role", "kind", str),
    Kind.SPANS: _Codec(
        _array(_array({"type": "integer"})),
        lambda record, key: tuple(records.ranges(record, key)),
        write=lambda spans: [[start, end] for start, end in spans],
    ),
    Kind.ANY: _Codec({}, dict.get),
}


@cache
def _codecs_of(cls: type) -> list[tuple[Any, ...]]:
    """Each field's name, default, `read`, `show` and `write`. Plain tuples unpack fastest."""
    return [(name, default, *_CODECS[kind][1:]) for name, kind, default, _ in outputs_of(cls)]


@cache
def _values_of(cls: type) -> tuple[Callable[[Any], tuple[Any, ...]], tuple[Any, ...]]:
    """What gets an item's values for those fields, and their defaults."""
    names, defaults, *_ = zip(*_codecs_of(cls), strict=True)
    return attrgetter(*names), defaults


def to_json(item: Predicate | Argument, record: Record) -> Record:
    """Add the fields that differ from their defaults to `record`, and give that back."""
    cls: type = type(item)
    get_values, defaults = _values_of(cls)
    values = get_values(item)
    if values == defaults:
        return record
    for name, _, _, show, write in compress(_codecs_of(cls), map(ne, values, defaults)):
        value = getattr(item, name)
        value = show(value) if show else value
        record[name] = write(value) if write else value
    return record


def from_json(cls: type, record: Record) -> dict[str, Any]:
    """The fields of `cls` that a record gives."""
    codecs = _codecs_of(cls)
    return {
        name: read(record, name) for name, _, read, _, _ in codecs if record.get(name) is not None
    }


def shown(item: Predicate | Argument) -> dict[str, Any]:
    """Every field, with its value as the Python result has it."""
    values = dict(vars(item))
    cls: type = type(item)
    for name, default, _, show, _ in _codecs_of(cls):
        if show and values[name] != default:
            values[name] = show(values[name])
    return values


def schemas(cls: type) -> dict[str, Record]:
    """Each field's JSON Schema."""
    return {
        name: {**_CODECS[kind].schema, "description": description}
        for name, kind, _, description in outputs_of(cls)
    }
