"""What `srl_plugin.load()` answers with. The fields are those of the JSON output."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, TypeVar

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.formats import srl_jsonl, table
from srl_plugin.pages import viewer
from srl_plugin.storage.records import Record

T = TypeVar("T")


@dataclass(frozen=True)
class Role:
    role: str
    text: str
    # Words within the sentence, and characters within the whole input. Ends are exclusive.
    start: int
    end: int
    char_start: int
    char_end: int
    score: float | None
    meaning: str | None


@dataclass(frozen=True)
class Verb:
    """A predicate, which may also be a noun or an adjective."""

    verb: str
    index: int
    sense: str | None
    score: float | None
    description: str
    arguments: tuple[Role, ...]


@dataclass(frozen=True)
class LabelledSentence:
    sentence: str
    words: tuple[str, ...]
    verbs: tuple[Verb, ...]
    char_start: int
    char_end: int


@dataclass(frozen=True)
class Result:
    _record: Record = field(repr=False)

    def to_json(self) -> Record:
        """What `srl label --from srl_jsonl` prints for this input."""
        return self._record

    @property
    def id(self) -> Any:
        return self._record.get("id")

    @cached_property
    def sentences(self) -> tuple[LabelledSentence, ...]:
        """Those that could be labelled. `errors` accounts for any others."""
        return tuple(
            LabelledSentence(
                part["sentence"],
                tuple(part["words"]),
                tuple(map(_verb, part["verbs"])),
                part.get("char_start", 0),
                part.get("char_end", len(part["sentence"])),
            )
            for part in self._parts(labelled=True)
        )

    @property
    def verbs(self) -> tuple[Verb, ...]:
        """Those of every sentence."""
        return tuple(verb for sentence in self.sentences for verb in sentence.verbs)

    @property
    def errors(self) -> tuple[str, ...]:
        return tuple(part["error"] for part in self._parts(labelled=False))

    def _parts(self, labelled: bool) -> Iterator[Record]:
        parts = self._record.get("sentences", [self._record])
        return (part for part in parts if ("error" not in part) == labelled)

    def _annotation(self) -> Iterator[Sentence]:
        return map(srl_jsonl.from_json, self._parts(labelled=True))

    def _repr_html_(self) -> str:
        return viewer.fragment(self._annotation(), self.errors)

    def __str__(self) -> str:
        labelled = "".join(table.write(self._annotation())).rstrip()
        return labelled + "".join(f"\nerror: {e}" for e in self.errors)

    def __repr__(self) -> str:
        return f"Result({[verb.description for verb in self.verbs]}, errors={self.errors})"


def _filled(kind: type[T], record: Record) -> T:
    return kind(*(record.get(each.name) for each in fields(kind)))  # type: ignore[arg-type]


def _verb(record: Record) -> Verb:
    roles = tuple(_filled(Role, each) for each in record["arguments"])
    return _filled(Verb, {**record, "arguments": roles})
