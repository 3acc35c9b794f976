"""What a labeller answers with: sentences, and views of them that are made on request."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

from srl_plugin import output_fields
from srl_plugin.annotation import bio
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence, Span
from srl_plugin.events import Event, Triple, events_of, triples_of
from srl_plugin.formats import srl_jsonl, table
from srl_plugin.pages import viewer
from srl_plugin.storage.records import Record

_SENTENCE_FIELDS = dataclasses.fields(Sentence)
_View = TypeVar("_View")


def _view(cls: type[_View], item: Predicate | Argument, /, **more: Any) -> _View:
    """`item` as its subclass `cls`, without a frozen class's slow setting of each field."""
    view = object.__new__(cls)
    vars(view).update(output_fields.shown(item), **more)
    return view


@dataclass(frozen=True, kw_only=True)
class Role(Argument):
    """An argument with its text. The fields are those of the JSON output."""

    text: str
    # Within the whole input.
    char_start: int
    char_end: int
    head: int | None

    @classmethod
    def of(cls, argument: Argument, sentence: Sentence) -> Role:
        first, last = sentence.characters(argument.start, argument.end)
        return _view(
            cls,
            argument,
            text=sentence.text[first:last],
            char_start=sentence.shift_at(first) + first,
            char_end=sentence.shift_at(first) + last,
            head=argument.heads[0] if argument.heads else None,
        )


@dataclass(frozen=True, kw_only=True)
class Verb(Predicate):
    """A predicate with its text. It may also be a noun or an adjective.

    It has the fields of the JSON output, and also its sentence.
    """

    verb: str
    description: str
    arguments: tuple[Role, ...] = ()
    sentence: LabelledSentence = field(repr=False, compare=False)
    # The characters of `verb` within the whole input.
    char_start: int
    char_end: int
    tags: tuple[str, ...] = field(repr=False)

    @classmethod
    def of(cls, predicate: Predicate, sentence: LabelledSentence) -> Verb:
        spans = bio.flat_spans(predicate)
        first, last = sentence.offsets[predicate.index]
        return _view(
            cls,
            predicate,
            verb=sentence.words[predicate.index],
            description=bio.description(spans, sentence.words),
            arguments=tuple(Role.of(argument, sentence) for argument in predicate.arguments),
            sentence=sentence,
            char_start=sentence.shift_at(first) + first,
            char_end=sentence.shift_at(first) + last,
            tags=tuple(bio.spans_to_tags(spans, len(sentence.words))),
        )


@dataclass(frozen=True, eq=False)
class LabelledSentence(Sentence):
    """A `Sentence` that a model has labelled, with the names that the JSON output has for it."""

    # A reason to doubt the labels.
    warning: str | None = None
    is_prediction = True

    @classmethod
    def of(
        cls, sentence: Sentence, id: object, place: str, warning: str | None
    ) -> LabelledSentence:
        values = {known.name: getattr(sentence, known.name) for known in _SENTENCE_FIELDS}
        values.update(id=id, place=place, warning=warning, accepted=None)
        return cls(**values)

    @property
    def sentence(self) -> str:
        return self.text

    @cached_property
    def verbs(self) -> tuple[Verb, ...]:
        return tuple(Verb.of(predicate, self) for predicate in self.predicates)

    def __eq__(self, other: object) -> bool:
        """It equals a plain `Sentence` with the same annotation, such as one read from a file."""
        if not isinstance(other, Sentence):
            return NotImplemented
        names = (known.name for known in _SENTENCE_FIELDS if known.compare)
        return all(getattr(self, name) == getattr(other, name) for name in names)

    __hash__ = Sentence.__hash__


@dataclass(frozen=True)
class Failure:
    """Stands in for a sentence that could not be read or labelled."""

    message: str
    # Its characters in the running text that it was cut from, if it was.
    extent: Span | None = None

    @classmethod
    def of(cls, sentence: Sentence, message: str) -> Failure:
        if sentence.origin is None:
            return cls(message)
        return cls(message, (sentence.char_start, sentence.char_end))


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning, which prints as a line that names its place."""

    kind: Literal["error", "warning"]
    message: str
    place: str

    def __str__(self) -> str:
        line = f"{self.kind}: {self.message}"
        return f"{self.place}: {line}" if self.place else line


@dataclass(frozen=True, eq=False)
class Result:
    """The labelled sentences of one input. Two results are equal if their JSON is."""

    # One for each sentence of the input, in order.
    outcomes: tuple[LabelledSentence | Failure, ...]
    # Where the input was read, for messages.
    place: str = ""
    # Copied from the input to the JSON, as "id" is.
    fields: Record = field(default_factory=dict)
    # The JSON of running text lists its sentences. Any other input is one sentence.
    is_text: bool = False

    @property
    def id(self) -> object:
        return self.fields.get("id")

    @property
    def sentences(self) -> tuple[LabelledSentence, ...]:
        """The sentences that could be labelled. `errors` accounts for any others."""
        return tuple(outcome for outcome in self.outcomes if not isinstance(outcome, Failure))

    @property
    def verbs(self) -> tuple[Verb, ...]:
        """The predicates of every sentence."""
        return tuple(verb for sentence in self.sentences for verb in sentence.verbs)

    @property
    def errors(self) -> tuple[str, ...]:
        return tuple(outcome.message for outcome in self.outcomes if isinstance(outcome, Failure))

    @property
    def problems(self) -> tuple[Diagnostic, ...]:
        """The errors and the warnings, in the order of their sentences."""
        problems = []
        for outcome in self.outcomes:
            if isinstance(outcome, Failure):
                problems.append(Diagnostic("error", outcome.message, self.place))
            elif outcome.warning:
                problems.append(Diagnostic("warning", outcome.warning, self.place))
        return tuple(problems)

    def events(self) -> list[Event]:
        """A flat dict for each predicate, as `pandas.DataFrame` takes them."""
        return [event for sentence in self.sentences for event in events_of(sentence)]

    def triples(self) -> list[Triple]:
        """A flat dict for each subject and object of each event."""
        return [triple for sentence in self.sentences for triple in triples_of(sentence)]

    def to_json(self) -> Record:
        """What `srl label --from srl_jsonl` prints for this input."""
        parts = [_outcome_json(outcome) for outcome in self.outcomes]
        if self.is_text:
            return {**self.fields, "sentences": parts}
        [part] = parts
        return {**self.fields, **part}

    def _repr_html_(self) -> str:
        return viewer.fragment(self.sentences, self.errors)

    def __str__(self) -> str:
        labelled = "".join(map(table.render, self.sentences)).rstrip()
        return labelled + "".join(f"\nerror: {message}" for message in self.errors)

    def __repr__(self) -> str:
        return f"Result({[verb.description for verb in self.verbs]}, errors={self.errors})"

    def __eq__(self, other: object) -> bool:
        return self.to_json() == other.to_json() if isinstance(other, Result) else NotImplemented


def _outcome_json(outcome: LabelledSentence | Failure) -> Record:
    if isinstance(outcome, Failure):
        record: Record = {"error": outcome.message}
        if outcome.extent:
            record["char_start"], record["char_end"] = outcome.extent
        return record
    record = srl_jsonl.to_json(outcome)
    # The result gives the id once, for all its sentences.
    record.pop("id", None)
    if outcome.warning:
        record["warning"] = outcome.warning
    return record
