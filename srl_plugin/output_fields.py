"""The declared fields of a predicate or an argument, as JSON, as Python values and as a schema."""

from collections.abc import Callable
from functools import cache, partial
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


def _array(items: Record) -> Record:
    return {"type": "array", "items": items}


_STRING, _NUMBER = {"type": "string"}, {"type": "number"}
_CODECS = {
    Kind.TEXT: _Codec(_STRING, partial(required, kind=str)),
    Kind.LABEL: _Codec(_STRING, records.label),
    Kind.NUMBER: _Codec({"type": "integer"}, partial(required, kind=int)),
    Kind.SCORE: _Codec(_NUMBER, partial(required, kind=float), rounded),
    Kind.FLAG: _Codec({"type": "boolean"}, partial(required, kind=bool)),
    Kind.TEXTS: _Codec(_array(_STRING), partial(optional_list, kind=str), write=list),
    Kind.SCORED_SENSES: _pairs("sense", "score", float)._replace(
        show=lambda pairs: tuple((sense, rounded(score)) for sense, score in pairs)
    ),
    Kind.ROLE_KINDS: _pairs("role", "kind", str),
    Kind.SPANS: _Codec(
        _array(_array({"type": "integer"})),
        lambda record, key: tuple(records.ranges(record, key)),
        write=lambda spans: list(map(list, spans)),
    ),
    Kind.ANY: _Codec({}, dict.get),
}


@cache
def _codecs_of(cls: type) -> list[tuple[str, Any, _Codec]]:
    return [(name, default, _CODECS[kind]) for name, kind, default, _ in outputs_of(cls)]


def to_json(item: Predicate | Argument, record: Record) -> Record:
    """Add the fields that differ from their defaults to `record`, and give that back."""
    cls: type = type(item)
    for name, default, codec in _codecs_of(cls):
        value = getattr(item, name)
        if value is not default and value != default:
            value = codec.show(value) if codec.show else value
            record[name] = codec.write(value) if codec.write else value
    return record


def from_json(cls: type, record: Record) -> dict[str, Any]:
    """The fields of `cls` that a record gives."""
    codecs = _codecs_of(cls)
    return {
        name: codec.read(record, name) for name, _, codec in codecs if record.get(name) is not None
    }


def shown(item: Predicate | Argument) -> dict[str, Any]:
    """Every field, with its value as the Python result has it."""
    values = dict(vars(item))
    cls: type = type(item)
    for name, default, codec in _codecs_of(cls):
        if codec.show and values[name] != default:
            values[name] = codec.show(values[name])
    return values


def schemas(cls: type) -> dict[str, Record]:
    """Each field's JSON Schema."""
    return {
        name: {**_CODECS[kind].schema, "description": description}
        for name, kind, _, description in outputs_of(cls)
    }
