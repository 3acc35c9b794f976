"""What a sentence loses when it is written in a format that cannot hold all of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic

from srl_plugin import errors
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.annotation.text import join_words
from srl_plugin.errors import SrlError
from srl_plugin.storage.writers import Part, Writer

PARTIAL = "the mark of a partly annotated sentence"
LEFT_OUT = "the mark of predicates that were left out"
HEADS = "the heads of arguments"
UNEXPRESSED = "unexpressed frame elements"

Test = Callable[[Sentence], object]


def _has_heads(sentence: Sentence) -> bool:
    """Whether arguments have heads in a tree. Without one, a head is only a model's note."""
    return sentence.heads is not None and any(
        argument.heads for predicate in sentence.predicates for argument in predicate.arguments
    )


def _has_abbreviations(sentence: Sentence) -> bool:
    predicates = sentence.predicates
    return any(argument.abbreviation for verb in predicates for argument in verb.arguments)


def _on_file(has: Callable[[Predicate], object]) -> Test:
    """A test for a field that a model adds unasked, and that is missed only from a file."""
    return lambda sentence: not sentence.is_prediction and any(map(has, sentence.predicates))


# Training or scoring would go differently without these, so their loss is refused.
_ANNOTATION: dict[str, Test] = {
    PARTIAL: lambda sentence: sentence.predicates and not sentence.complete,
    LEFT_OUT: lambda sentence: sentence.left_out,
    HEADS: _has_heads,
    UNEXPRESSED: lambda sentence: any(verb.unexpressed for verb in sentence.predicates),
}
# The loss of these, and of a sentence's `extras`, is only named.
_COLUMNS: dict[str, Test] = {
    "ids": lambda sentence: sentence.id is not None,
    "documents": lambda sentence: sentence.document or sentence.part,
    "spacing": lambda sentence: sentence.text != join_words(sentence.words),
    "lemmas": lambda sentence: sentence.lemmas,
    "POS": lambda sentence: sentence.pos,
    "UPOS": lambda sentence: sentence.upos,
    "dependency trees": lambda sentence: sentence.heads,
    "constituency trees": lambda sentence: sentence.tree,
    "parser names": lambda sentence: sentence.parser,
    "target ids": lambda sentence: any(verb.id is not None for verb in sentence.predicates),
    "lexical units": lambda sentence: any(verb.lexical_unit for verb in sentence.predicates),
    "abbreviations": _has_abbreviations,
    "statuses": _on_file(lambda verb: verb.status),
    "negation": _on_file(lambda verb: verb.negated),
    "sources": _on_file(lambda verb: verb.source),
    "entities of arguments": _on_file(lambda verb: any(span.entities for span in verb.arguments)),
    # A frame parser's frame is also its sense.
    "frames": _on_file(lambda verb: verb.frame not in (None, verb.sense)),
}
ALL_FIELDS = frozenset({*_ANNOTATION, *_COLUMNS})


@cache
def _tests_beyond(keeps: frozenset[str]) -> list[list[tuple[str, Test]]]:
    """The rows of each of the two tables that a format does not keep."""
    tables = (_ANNOTATION, _COLUMNS)
    return [[row for row in table.items() if row[0] not in keeps] for table in tables]


def _nothing(sentence: Sentence) -> Iterable[str]:
    return ()


@dataclass(frozen=True)
class Capacity:
    """What a format can hold."""

    # Names from the two tables above, and of `extras`.
    keeps: frozenset[str]
    # Names the annotation of a sentence that would be read back differently.
    changes: Callable[[Sentence], Iterable[str]] = _nothing


@dataclass(frozen=True)
class _Check(Generic[Part]):
    """The two steps of a writer that also names what each sentence loses."""

    writer: Writer[Part]
    capacity: Capacity
    format_name: str
    lossy: bool

    def render(self, sentence: Sentence) -> tuple[Part, set[str]]:
        keeps = self.capacity.keeps
        annotation, columns = _tests_beyond(keeps)
        lost = [name for name, has in annotation if has(sentence)]
        lost += self.capacity.changes(sentence)
        if lost and not self.lossy:
            place = f"{sentence.place}: " if sentence.place else ""
            raise SrlError(
                f"{place}{self.format_name} would lose {' and '.join(dict.fromkeys(lost))}; write "
                "srl_jsonl, or accept the loss with --lossy (in Python, lossy=True)"
            )
        lost += [name for name, has in columns if has(sentence)]
        return self.writer.render(sentence), {*lost, *sentence.extras.keys() - keeps}

    def join(self, checked_parts: Iterable[tuple[Part, set[str]]]) -> Iterator[str | bytes]:
        dropped: set[str] = set()

        def parts() -> Iterator[Part]:
            for part, names in checked_parts:
                dropped.update(names)
                yield part

        yield from self.writer.join(parts())
        if dropped:
            names = ", ".join(sorted(dropped, key=str.lower))
            errors.warn(f"{self.format_name} cannot hold these, so they were dropped: {names}")


def checked(writer: Writer[Any], capacity: Capacity, format_name: str, lossy: bool) -> Writer[Any]:
    """A writer that refuses to lose annotation. A warning names whatever else was dropped."""
    check = _Check(writer, capacity, format_name, lossy)
    return Writer(check.render, check.join)
