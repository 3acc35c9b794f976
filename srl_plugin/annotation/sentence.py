"""The one data model. Word indices count from 0, and every end is exclusive.

A FrameNet frame is a predicate's `sense`, and a frame element is an argument's `role`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, lru_cache
from typing import Any, ClassVar, TypeVar

from srl_plugin.annotation import trees
from srl_plugin.annotation.fields import Kind, output
from srl_plugin.annotation.roles import long_spelling
from srl_plugin.annotation.text import align_words, join_words
from srl_plugin.errors import SrlError

Span = tuple[int, int]

WORD_COLUMNS = ("lemmas", "pos", "upos", "heads", "deps")
# How many decimal places of a score are given.
SCORE_DIGITS = 4
# How a text presents an event. Models store their outputs in this order.
STATUSES = (
    "happened",
    "did_not_happen",
    "future",
    "possible",
    "wanted",
    "conditional",
    "question",
    "mentioned",
)


def rounded(score: float | None) -> float | None:
    return None if score is None else round(score, SCORE_DIGITS)


def runs(indices: Iterable[int]) -> tuple[Span, ...]:
    """Group word indices into spans of neighbours."""
    spans: list[Span] = []
    for index in sorted(set(indices)):
        start = spans.pop()[0] if spans and spans[-1][1] == index else index
        spans.append((start, index + 1))
    return tuple(spans)


@dataclass(frozen=True)
class Argument:
    """A labelled span. A later piece of the same argument has the role `C-` + role."""

    role: str
    start: int
    end: int
    # The words that carry the role in a head format. Siblings in a tree can share one span.
    heads: tuple[int, ...] = ()
    abbreviation: str | None = output(Kind.TEXT, "CFN's short name for the role.")
    score: float | None = output(Kind.SCORE, "The probability that it is right.", compare=False)
    meaning: str | None = output(Kind.TEXT, "The role in words, such as seller.", compare=False)
    element: str | None = output(Kind.LABEL, "Its FrameNet frame element, such as Seller.")
    core_number: int | None = output(
        Kind.NUMBER, "A frame parser's: its place among the frame's core elements.", compare=False
    )
    entities: tuple[Span, ...] | None = output(
        Kind.SPANS, "The words at the core of each thing that it names. A clause has none."
    )

    def __post_init__(self) -> None:
        if not self.role or not self.role.isprintable():
            raise SrlError(f"{self.role!r} is not a role name")
        if not 0 <= self.start < self.end:
            raise SrlError(f"the {self.role} span [{self.start}, {self.end}) holds no word")
        if self.heads and not self.start <= min(self.heads) <= max(self.heads) < self.end:
            raise SrlError(f"a head of {self.role} is outside its span [{self.start}, {self.end})")

    def changed(self, **fields: Any) -> Argument:
        """A copy with other values."""
        return _changed(Argument, vars(self), fields)


_Frozen = TypeVar("_Frozen", "Argument", "Predicate")


def _changed(kind: type[_Frozen], values: dict[str, Any], changes: dict[str, Any]) -> _Frozen:
    """`dataclasses.replace` is slow on a frozen class."""
    copy, new_values = object.__new__(kind), values | changes
    if len(new_values) > len(values):
        raise TypeError(f"{kind.__name__} has no field {min(changes.keys() - values)!r}")
    object.__setattr__(copy, "__dict__", new_values)
    copy.__post_init__()
    return copy


@lru_cache(maxsize=20_000)
def plain_argument(role: str, start: int, end: int) -> Argument:
    """An `Argument` with no other field. A corpus has the same few over and over."""
    return Argument(role, start, end)


def _outer_first(argument: Argument) -> Span:
    return argument.start, -argument.end


@dataclass(frozen=True)
class Predicate:
    """A predicate or frame target, with its arguments in sentence order."""

    index: int
    arguments: tuple[Argument, ...] = ()
    # The spans that spell the predicate. Left out, they are the word at `index`.
    pieces: tuple[Span, ...] = ()
    _: KW_ONLY
    id: Any = output(Kind.ANY, "The corpus's own.")
    piece_pos: tuple[str, ...] = output(Kind.TEXTS, "CFN's tag for each piece of the target.", ())
    target_is_list: bool = output(
        Kind.FLAG, "Whether CFN wrote a target of one piece as a list.", False, compare=False
    )
    lemma: str | None = output(Kind.TEXT, "The word's own lemma.")
    pos: str | None = output(Kind.LABEL, "verb, noun or adjective.", compare=False)
    lexical_unit: str | None = output(Kind.TEXT, "Its entry in a frame lexicon, such as buy.v.")
    sense: str | None = output(Kind.LABEL, "PropBank's roleset, such as sell.01, or a frame.")
    sense_score: float | None = output(Kind.SCORE, "The roleset's probability.", compare=False)
    score: float | None = output(
        Kind.SCORE, "The probability that it is a predicate, or of its frame.", compare=False
    )
    next_senses: tuple[tuple[str, float], ...] = output(
        Kind.SCORED_SENSES, "The frames that come next in probability.", (), compare=False
    )
    known_senses: tuple[str, ...] | None = output(
        Kind.TEXTS, "The lexical unit's frames, commonest first; empty if unseen.", compare=False
    )
    exact: bool = output(Kind.FLAG, "False if the decoder's search ran out of budget.", True)
    unexpressed: tuple[tuple[str, str], ...] = output(
        Kind.ROLE_KINDS, "Frame elements that are understood, but not in the sentence.", ()
    )
    frame: str | None = output(Kind.LABEL, "Its FrameNet frame, such as Commerce_sell.")
    frame_score: float | None = output(Kind.SCORE, "The frame's probability.", compare=False)
    status: str | None = output(Kind.LABEL, f"How it is presented: {', '.join(STATUSES)}.")
    negated: bool | None = output(Kind.FLAG, "Whether its own clause is negative.")
    source: str | None = output(Kind.TEXT, "Who says so, unless it is the writer.")
    source_elsewhere: bool = output(
        Kind.FLAG, "True if the source is in another sentence.", False, compare=False, repr=False
    )
    # Where a model found the source, if that was in this sentence.
    source_words: Span | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.status is not None and self.status not in STATUSES:
            raise SrlError(f"{self.status!r} is no status; choose from {', '.join(STATUSES)}")
        pieces = tuple(sorted(self.pieces)) or ((self.index, self.index + 1),)
        last_end = pieces[0][0]
        for start, end in pieces:
            if not last_end <= start < end:
                raise SrlError(
                    f"the pieces of the predicate at word {self.index} overlap or are empty"
                )
            last_end = end
        object.__setattr__(self, "pieces", pieces)
        if self.arguments != ():
            object.__setattr__(self, "arguments", tuple(sorted(self.arguments, key=_outer_first)))

    def changed(self, **fields: Any) -> Predicate:
        """A copy with other values."""
        return _changed(Predicate, vars(self), fields)

    @property
    def word_indices(self) -> list[int]:
        return [index for start, end in self.pieces for index in range(start, end)]

    @property
    def is_one_word(self) -> bool:
        return self.pieces == ((self.index, self.index + 1),)

    @property
    def is_frame_target(self) -> bool:
        """Whether its sense is a frame, and its roles are that frame's elements."""
        if self.sense is None or "." in self.sense:
            return False
        return not any(long_spelling(span.role).startswith("ARG") for span in self.arguments)

    def unlabelled(self) -> Predicate:
        """What a model is told about a predicate. One that was given is certain."""
        return Predicate(
            self.index,
            pieces=self.pieces,
            lemma=self.lemma,
            lexical_unit=self.lexical_unit,
            piece_pos=self.piece_pos,
            id=self.id,
            score=1.0 if self.score is None else self.score,
            target_is_list=self.target_is_list,
        )


_NO_FIELDS = vars(Predicate(0)) | {"pieces": ()}


def new_predicate(index: int, **fields: Any) -> Predicate:
    """The same as calling the class, which is slow to set so many frozen fields."""
    fields["index"] = index
    return _changed(Predicate, _NO_FIELDS, fields)


@dataclass(frozen=True)
class Sentence:
    """Words, whatever syntax is known about them, and their predicates."""

    words: tuple[str, ...]
    predicates: tuple[Predicate, ...] = ()
    # The sentence as it was typed. Left out, it is the words joined.
    text: str = ""
    lemmas: tuple[str, ...] | None = None
    pos: tuple[str, ...] | None = None
    upos: tuple[str, ...] | None = None
    # A dependency tree: each word's parent (-1 for the root) and its relation to it.
    heads: tuple[int, ...] | None = None
    deps: tuple[str, ...] | None = None
    # The spaCy pipeline that made the dependency tree; None where it came with the input.
    parser: str | None = None
    # A bracketed constituency tree.
    tree: str | None = None
    id: Any = None
    document: str | None = None
    part: int = 0
    # False where some predicates may be missing, so that other words are no negative examples.
    complete: bool = True
    # Words that a model took for predicates and did not report, such as auxiliaries. They are no
    # negative examples, and no misses.
    left_out: tuple[int, ...] = ()
    # True once a person has accepted its labels in `srl edit`, and False if they only changed them.
    accepted: bool | None = field(default=None, compare=False, repr=False)
    # What a corpus has and no model reads, such as FEATS or coreference, kept to be written back.
    extras: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False, repr=False)
    # Where `text` starts in the running text that it was cut from, if it was.
    origin: int | None = field(default=None, compare=False)
    # The page of a PDF that it starts on, from 1.
    page: int | None = field(default=None, compare=False)
    # For a later part of a long list: the characters of that text which `text` repeats first.
    # `origin` is then where the rest starts.
    stems: tuple[Span, ...] = field(default=(), compare=False)
    # Where a parser read `text`: the ranges of it that were markup, each with what it stood for.
    markup: tuple[tuple[int, int, str], ...] | None = field(default=None, compare=False, repr=False)
    # Whether `formats.read` gave it. A model then reads all its words as one sentence, whatever
    # looks like markup or a list, and takes a lack of predicates to mean that there are none.
    from_corpus: bool = field(default=False, compare=False, repr=False)
    # Where it was read, for messages: "train.gold_conll:412".
    place: str = field(default="", compare=False)
    # Whether a model has just labelled it, so that a format that drops a field loses no one's work.
    is_prediction: ClassVar[bool] = False

    def __post_init__(self) -> None:
        size = len(self.words)
        if not self.text:
            object.__setattr__(self, "text", join_words(self.words))
        for name in WORD_COLUMNS:
            column = getattr(self, name)
            if column is not None and len(column) != size:
                raise SrlError(f'"{name}" has {len(column)} entries for {size} words')
        if (self.heads is None) != (self.deps is None):
            raise SrlError('a dependency tree needs both "heads" and "deps"')
        if self.heads is not None:
            trees.check_heads(self.heads)
        for index in self.left_out:
            if not 0 <= index < size:
                raise SrlError(f'"left_out" has the index {index}, outside the {size} words')
        self._check_predicates()

    def _check_predicates(self) -> None:
        size = len(self.words)
        for predicate in self.predicates:
            for index in (predicate.index, predicate.pieces[0][0], predicate.pieces[-1][1] - 1):
                if not 0 <= index < size:
                    raise SrlError(f"predicate index {index} is outside the {size} words")
            for argument in predicate.arguments:
                if argument.end > size:
                    raise SrlError(f"{argument.role} ends at {argument.end}, past the {size} words")

    @property
    def is_annotated(self) -> bool:
        """Whether anyone annotated it, which differs from its having predicates."""
        return self.complete or bool(self.predicates)

    @property
    def char_start(self) -> int:
        """Where the sentence starts in the whole input."""
        return self.origin or 0

    @property
    def char_end(self) -> int:
        return self.shift_at(len(self.text)) + len(self.text)

    def shift_at(self, character: int) -> int:
        """What to add to a place in `text`, to count it in the whole input."""
        repeated = 0
        for start, end in self.stems:
            if character < repeated + end - start:
                return start - repeated
            repeated += end - start
        return (self.origin or 0) - repeated

    @cached_property
    def offsets(self) -> tuple[Span, ...]:
        """Each word's characters in `text`."""
        return align_words(self.words, self.text)

    @cached_property
    def constituents(self) -> frozenset[Span] | None:
        """The spans of `tree`."""
        if self.tree is None:
            return None
        return frozenset(node[1:3] for node in trees.constituents(self.tree, len(self.words)))

    @cached_property
    def phrases(self) -> frozenset[Span] | None:
        """What the syntax constraint allows: by a parser's `heads`, else `tree`, else `heads`."""
        if self.heads is None or (self.tree is not None and not self.parser):
            return self.constituents
        return frozenset(trees.phrases(self.heads))

    def settled_words(self) -> list[bool]:
        """For each word, whether the annotation would say so if it were a predicate."""
        return [self.complete and index not in self.left_out for index in range(len(self.words))]

    def characters(self, start: int, end: int) -> Span:
        """The characters in `text` of `words[start:end]`."""
        return self.offsets[start][0], self.offsets[end - 1][1]

    def target_characters(self, predicate: Predicate) -> tuple[Span, ...]:
        return tuple(self.characters(*piece) for piece in predicate.pieces)

    def with_predicates(self, predicates: Sequence[Predicate]) -> Sentence:
        """A copy that keeps its offsets. `dataclasses.replace` is slow on a frozen class."""
        sentence = object.__new__(type(self))
        vars(sentence).update(vars(self), predicates=tuple(predicates))
        # A labelled sentence keeps its view of the predicates.
        vars(sentence).pop("verbs", None)
        sentence._check_predicates()
        return sentence
