"""Declaring a field of a predicate or an argument as part of the output.

JSON in both directions, the Python result, spaCy and OpenAPI all follow from the declaration.
"""

from dataclasses import field, fields
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple


class Kind(Enum):
    """What a field holds. `output_fields` says how each is read and shown."""

    TEXT = auto()
    # A name from a closed set.
    LABEL = auto()
    NUMBER = auto()
    SCORE = auto()
    FLAG = auto()
    TEXTS = auto()
    # Pairs of a sense and its score, and of a role and its kind.
    SCORED_SENSES = auto()
    ROLE_KINDS = auto()
    # Spans of words, each shown as [start, end].
    SPANS = auto()
    ANY = auto()


class Output(NamedTuple):
    name: str
    kind: Kind
    # JSON leaves this value out.
    default: Any
    description: str


def output(kind: Kind, description: str, default: Any = None, **options: Any) -> Any:
    """A dataclass's field that is part of the output, in the order of declaration.

    options: those of `dataclasses.field`.
    """
    return field(default=default, metadata={Output: (kind, default, description)}, **options)


@cache
def outputs_of(cls: type) -> tuple[Output, ...]:
    declared = (known for known in fields(cls) if Output in known.metadata)
    return tuple(Output(known.name, *known.metadata[Output]) for known in declared)
