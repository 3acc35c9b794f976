"""Predicates -> the inputs of the network's heads, and its scores -> predicates."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srl_plugin import language
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence
from srl_plugin.backends.jobs import Job
from srl_plugin.decoding import Constraints, TagSet
from srl_plugin.decoding.calibration import Calibration
from srl_plugin.decoding.viterbi import Scores
from srl_plugin.joint.blueprint import Labels
from srl_plugin.joint.network import RoleScores
from srl_plugin.joint.word_pieces import Indices
from srl_plugin.scoring.scorer import Scorer

# The tagger tells distances from the predicate apart up to this many words.
REACH = 24
# What the finder says of a word: no predicate, the start of one, or a later word of the last one.
NOTHING, START, LATER = range(3)


class Options(NamedTuple):
    """The senses that one predicate can have."""

    names: Sequence[str]
    # Their rows in the network's table. Row 0 stands for any sense that it has never seen.
    ids: Indices
    # Shape: (num_options, num_features). What counting says about each.
    features: NDArray[np.float32]
    # The lexical unit of each of the first options, where those are chosen too.
    units: Sequence[str] = ()

    def best(self, logits: Scores, last_resort: str | None = None) -> tuple[str, float]:
        """The likeliest and its probability. `last_resort` is chosen only if there is no other."""
        values = logits.tolist()
        largest = max(values)
        weights = [math.exp(value - largest) for value in values]
        number = values.index(largest)
        if self.names[number] == last_resort and len(values) > 1:
            number = values.index(sorted(values)[-2])
        return self.names[number], weights[number] / sum(weights)


class TaggerInputs(NamedTuple):
    # Shapes: (num_predicates, longest). Each word's row in the batch, and its place in `REACH`.
    rows: Indices
    places: Indices
    # Shape: (num_predicates,)
    senses: Indices
    # Shape: (num_predicates, most_tags). The tags that each predicate's scores are of.
    tags: Indices


class Task(ABC):
    """What a joint model labels: PropBank's rolesets and roles, or frames and their elements."""

    # How much each feature of `Options` counts when training starts.
    feature_weights: tuple[float, ...]
    # The decoder's default. F1 is highest where this is about half of it.
    confidence: float
    # Whether its predicates have a `pos`.
    gives_pos = False
    # How many things the finder can say of a word.
    finder_choices = 3
    # How a task of whole spans turns their probabilities into scores. One of BIO tags has none.
    calibration: Calibration | None = None

    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.language = language.named(labels.language)
        self.tag_set = TagSet(labels.roles)
        self.sense_ids = {sense: number for number, sense in enumerate(labels.senses, 1)}

    @abstractmethod
    def new_scorer(self) -> Scorer: ...

    @abstractmethod
    def given(self, predicate: Predicate) -> Predicate:
        """The part of a corpus's predicate that is the question and not the answer."""

    @abstractmethod
    def predicate_words(self, predicate: Predicate) -> Sequence[int]:
        """The words that the network takes for the predicate."""

    @abstractmethod
    def found(self, sentence: Sentence, probabilities: Scores) -> list[Predicate]:
        """`probabilities` has a row for each word, over NOTHING, START and LATER."""

    @abstractmethod
    def options(self, job: Job, is_training: bool = False) -> Options: ...

    @abstractmethod
    def with_sense(self, job: Job, options: Options, logits: Scores) -> Predicate:
        """The predicate with its best sense, and no arguments."""

    @abstractmethod
    def tags_of(self, sense: str | None) -> TagSet: ...

    @abstractmethod
    def tag_rows(self, senses: Sequence[str | None]) -> Indices:
        """For each sense, where its own tags are among all tags."""

    @abstractmethod
    def gold_spans(self, predicate: Predicate) -> tuple[list[Argument], int]:
        """The spans to learn, and how many more overlap them and are set aside."""

    @abstractmethod
    def decode(
        self, jobs: Sequence[Job], scores: Sequence[RoleScores], constraints: Constraints
    ) -> list[Predicate]:
        """Each job's predicate with its arguments."""

    def read_as(self, words: Sequence[str]) -> Sequence[str]:
        """What the network takes for a sentence's words."""
        return words

    def possible_words(self, sentence: Sentence) -> list[bool]:
        """For each word, whether `found` could take it for a predicate."""
        return [True] * len(sentence.words)

    def is_example(self, sentence: Sentence) -> bool:
        """Whether it was picked to show a sense, so that counts of real text do not apply."""
        return self.labels.is_complete and not sentence.complete

    def gold_option(self, predicate: Predicate, options: Options) -> int | None:
        return options.names.index(predicate.sense) if predicate.sense in options.names else None

    def has_roles(self, predicate: Predicate) -> bool:
        """False for a sense that never has arguments, so that the tagger need not run."""
        return True

    def without_roles(self, job: Job) -> Predicate:
        """What `decode` is for any other predicate."""
        return job.predicate

    def edges(self, jobs: Sequence[Job]) -> Indices:
        """The rows of each predicate's first and last word. Shape: (num_predicates, 2)"""
        indices = [self.predicate_words(job.predicate) for job in jobs]
        offsets = np.array([job.offset for job in jobs], np.int64)
        return np.array([(words[0], words[-1]) for words in indices], np.int64) + offsets[:, None]

    def tagger_inputs(self, jobs: Sequence[Job]) -> TaggerInputs:
        lengths = np.array([job.length for job in jobs])
        positions = np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)
        rows = positions + np.array([job.offset for job in jobs], np.int64)[:, None]
        places = np.clip(rows - self.edges(jobs)[:, :1], -REACH, REACH) + REACH
        for row, job in zip(places, jobs, strict=True):
            if not job.predicate.is_one_word:
                row[self.predicate_words(job.predicate)] = REACH
        senses = [job.predicate.sense for job in jobs]
        sense_ids = np.array([self.sense_ids.get(sense or "", 0) for sense in senses], np.int64)
        return TaggerInputs(rows, places, sense_ids, self.tag_rows(senses))


def stacked(options: Sequence[Options]) -> tuple[Indices, NDArray[np.float32]]:
    """Ids and features, padded with zeros to the most options."""
    shape = (len(options), max(len(choices.names) for choices in options))
    ids = np.zeros(shape, np.int64)
    features = np.zeros((*shape, options[0].features.shape[1]), np.float32)
    for row, choices in enumerate(options):
        ids[row, : len(choices.ids)], features[row, : len(choices.ids)] = (
            choices.ids,
            choices.features,
        )
    return ids, features
