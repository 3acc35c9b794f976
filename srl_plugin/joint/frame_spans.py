"""FrameNet's frames and elements, from a network that scores whole spans.

A target's options are pairs of a lexical unit and a frame. So the network chooses the part of
speech too, and "run" is not given the frames of run.n where it is a verb.
"""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from srl_plugin.annotation.sentence import Argument, Predicate, Sentence, runs
from srl_plugin.backends.jobs import Job
from srl_plugin.decoding import Constraints, TagSet
from srl_plugin.decoding.calibration import Calibration
from srl_plugin.decoding.elements import ElementScores, decode_elements
from srl_plugin.decoding.viterbi import Scores
from srl_plugin.joint.blueprint import Labels
from srl_plugin.joint.frames import FrameTask
from srl_plugin.joint.network import RoleScores
from srl_plugin.joint.spans import heads_in
from srl_plugin.joint.task import LATER, START, Options
from srl_plugin.joint.word_pieces import Indices
from srl_plugin.senses import frame_features
from srl_plugin.senses.inventory import NEXT_FRAMES, target_form
from srl_plugin.senses.lexical_units import PARTS_OF_SPEECH, LexicalUnits, split_unit
from srl_plugin.senses.word_classes import WORD_CLASSES

_POS_NAMES = list(dict.fromkeys(PARTS_OF_SPEECH.values()))
# The columns of an option's features, after those of `FrameFeatures`.
_LISTED = len(frame_features.INITIAL_WEIGHTS)
_LOG_UNIT_COUNT, _FIRST_POS = _LISTED + 1, _LISTED + 2
# The share of a lexicon's examples that training takes for unknown words, to learn to guess those.
_UNKNOWN_SHARE = 0.3
# Full text leaves many targets out, so a word needs less than an even chance.
_LEAST_TARGET_PROBABILITY, _LEAST_LATER_PROBABILITY = 0.2, 0.005
# A target's later word, such as a particle, is at most this far behind its first.
_TARGET_REACH = 6


class FrameElements(NamedTuple):
    """One frame's columns in the tagger's openings. Column 0 is for a word where none opens."""

    names: list[str]
    # Each one's row in `FrameSpanTask.elements`.
    rows: list[int]
    # For the column of each core element, its place among those.
    core_numbers: dict[int, int]


def _extents(first: int, later: Sequence[int]) -> list[list[int]]:
    """The words that a target may have, longest first, given those that may go on from `first`."""
    extents = [[first, *later[:count]] for count in range(len(later), 0, -1)]
    return [*extents, *([first, index] for index in later[1:]), [first]]


class FrameSpanTask(FrameTask):
    """The network's `RoleScores` are those of `ElementTagger`."""

    # The counts and characters, being listed, the unit's own count, and each part of speech.
    feature_weights = (1.0, 0.5, 1.0, 4.0, 3.0, 6.0, 0.1, *[0.0] * len(_POS_NAMES))
    confidence = 0.35
    calibration: Calibration

    def __init__(self, labels: Labels) -> None:
        super().__init__(labels)
        self.calibration = Calibration()
        self.gives_pos = any(split_unit(unit).pos for unit in self.inventory.units())
        self._units = LexicalUnits(self.inventory.units(), self.language)
        self._cached_options = lru_cache(maxsize=10_000)(self._inference_options)
        # (frame, element). The first stands for none.
        self.elements = [("", ""), *dict.fromkeys(entry[:2] for entry in labels.elements)]
        self.tag_set = TagSet(name for _, name in self.elements[1:])
        self._by_frame: dict[str, FrameElements] = defaultdict(lambda: FrameElements([""], [0], {}))
        core_numbers = labels.core_numbers()
        for row, (frame, name) in enumerate(self.elements[1:], 1):
            columns = self._by_frame[frame]
            if (frame, name) in core_numbers:
                columns.core_numbers[len(columns.names)] = core_numbers[frame, name]
            columns.names.append(name)
            columns.rows.append(row)

    def elements_of(self, frame: str | None) -> FrameElements:
        return self._by_frame.get(frame or "") or FrameElements([""], [0], {})

    def possible_words(self, sentence: Sentence) -> list[bool]:
        """With a lexicon, only its words are found. The finder need not learn which those are."""
        if not self._listed:
            return super().possible_words(sentence)
        return [bool(self._units.spelled_by((word,))) for word in sentence.words]

    def found(self, sentence: Sentence, probabilities: Scores) -> list[Predicate]:
        if not (self.labels.is_complete and self._listed):
            return super().found(sentence, probabilities)
        starts, laters = probabilities[:, START].tolist(), probabilities[:, LATER].tolist()
        goes_on = [index for index, later in enumerate(laters) if later > _LEAST_LATER_PROBABILITY]
        targets: list[Predicate] = []
        taken: set[int] = set()
        for first, probability in enumerate(starts):
            later = [index for index in goes_on if first < index <= first + _TARGET_REACH]
            if first in taken or (probability < _LEAST_TARGET_PROBABILITY and not later):
                continue
            for indices in _extents(first, later):
                # Full text has few phrasal verbs, and the finder is often surer of the particle.
                score = min(probability + laters[indices[-1]], 1.0)
                words = tuple(sentence.words[index] for index in indices)
                if score >= _LEAST_TARGET_PROBABILITY and self._units.spelled_by(words):
                    targets.append(Predicate(first, pieces=runs(indices), score=score))
                    taken.update(indices)
                    break
        return targets

    def options(self, job: Job, is_training: bool = False) -> Options:
        sentence, predicate = job.sentence, job.predicate
        words = tuple(sentence.words[index].lower() for index in predicate.word_indices)
        units = self._units.spelled_by(words)
        form = target_form(sentence.words, predicate.pieces)
        if not is_training:
            given = predicate.lexical_unit
            return self._cached_options((given,) if given else units, "" if units else form)
        if not self.is_example(sentence):
            return self._options_among(units, form, predicate, has_counts=True, has_all=True)
        if random.random() < _UNKNOWN_SHARE:
            units = ()
        return self._options_among(units, form, None, has_counts=False, has_all=True)

    def _inference_options(self, units: Sequence[str], form: str) -> Options:
        is_listed = any(unit in self._listed for unit in units)
        return self._options_among(units, form, None, has_counts=True, has_all=not is_listed)

    def _options_among(
        self,
        units: Sequence[str],
        form: str,
        held_out: Predicate | None,
        *,
        has_counts: bool,
        has_all: bool,
    ) -> Options:
        """Each unit's frames and, with `has_all`, then every frame with no unit.

        held_out: a training target, which is taken out of the counts as a new one would be.
        """
        pairs, rows = [], []
        for unit in units:
            left_out = held_out.sense if held_out and held_out.lexical_unit == unit else None
            counts, counted = self.inventory.counts(unit), self._counted.of(unit, left_out)
            total = sum(counts.values()) - bool(counts.get(left_out or ""))
            for frame in counts:
                row = np.zeros(len(self.feature_weights), np.float32)
                if has_counts:
                    row[:_LISTED] = counted[:, self._columns[frame]]
                    row[_LOG_UNIT_COUNT] = math.log1p(total)
                row[_LISTED] = self._columns[frame] in self._listed.get(unit, ())
                if pos := split_unit(unit).pos:
                    row[_FIRST_POS + _POS_NAMES.index(pos)] = 1
                pairs.append((unit, frame))
                rows.append(row)
        names = [frame for _, frame in pairs]
        ids = np.array([self.sense_ids[frame] for frame in names], np.int64)
        features = np.array(rows, np.float32).reshape(len(rows), len(self.feature_weights))
        if has_all:
            others = np.zeros((len(self._columns), len(self.feature_weights)), np.float32)
            if not units:
                others[:, :_LISTED] = self._counted.of_characters(form).T
            names += self.labels.senses
            ids = np.concatenate([ids, np.arange(1, len(self._columns) + 1)])
            features = np.concatenate([features, others])
        return Options(names, ids, features, [unit for unit, _ in pairs])

    def gold_option(self, predicate: Predicate, options: Options) -> int | None:
        pairs = list(zip(options.units, options.names, strict=False))
        if (predicate.lexical_unit, predicate.sense) in pairs:
            return pairs.index((predicate.lexical_unit or "", predicate.sense or ""))
        return super().gold_option(predicate, options)

    def with_sense(self, job: Job, options: Options, logits: Scores) -> Predicate:
        odds = np.exp(logits - logits.max())
        probabilities = (odds / odds.sum()).tolist()
        by_frame: dict[str, float] = defaultdict(float)
        for frame, probability in zip(options.names, probabilities, strict=True):
            by_frame[frame] += probability
        ranked = sorted(by_frame.items(), key=lambda entry: -entry[1])[: 1 + NEXT_FRAMES]
        frame = job.predicate.sense or ranked[0][0]
        pairs = zip(probabilities, options.units, options.names, strict=False)
        units = [(probability, unit) for probability, unit, name in pairs if name == frame]
        unit = job.predicate.lexical_unit or (
            max(units)[1] if units else target_form(job.sentence.words, job.predicate.pieces)
        )
        return self.inventory.with_frames(job.predicate, unit, ranked)

    def tag_rows(self, senses: Sequence[str | None]) -> Indices:
        """The rows of each frame's elements. The network rules out the row -1."""
        by_frame = [self.elements_of(frame).rows for frame in senses]
        most = max(map(len, by_frame))
        return np.array([rows + [-1] * (most - len(rows)) for rows in by_frame], np.int64)

    def gold_spans(self, predicate: Predicate) -> tuple[list[Argument], int]:
        """A word opens at most one span, so of two that start together the outer is learned."""
        by_start: dict[int, Argument] = {}
        for argument in predicate.arguments:
            by_start.setdefault(argument.start, argument)
        return list(by_start.values()), len(predicate.arguments) - len(by_start)

    def decode(
        self, jobs: Sequence[Job], scores: Sequence[RoleScores], constraints: Constraints
    ) -> list[Predicate]:
        return [
            self._with_elements(job, job_scores, constraints)
            for job, job_scores in zip(jobs, scores, strict=True)
        ]

    def _with_elements(self, job: Job, scores: RoleScores, constraints: Constraints) -> Predicate:
        openings, ends, head_scores, classes, pieces = scores
        sentence, predicate = job.sentence, job.predicate
        names, _, core_numbers = self.elements_of(predicate.sense)
        spans = decode_elements(
            ElementScores(openings[:, : len(names)], ends, pieces),
            core_numbers,
            constraints,
            self.calibration,
            sentence.phrases if constraints.syntax else None,
        )
        arguments = tuple(
            Argument(
                names[span.role],
                span.start,
                span.end,
                heads_in(span, sentence, head_scores if self.labels.has_heads else None),
                score=span.probability,
                element=names[span.role],
                core_number=core_numbers.get(span.role),
            )
            for span in spans
        )
        predicate = predicate.changed(
            arguments=arguments, frame=predicate.sense, frame_score=predicate.score
        )
        if not self.gives_pos:
            return predicate
        lemma, pos = split_unit(predicate.lexical_unit or "")
        if pos is None:
            lemma = self.language.lemmatize(lemma.lower())
            pos = WORD_CLASSES[classes.argmax()]
        return predicate.changed(lemma=predicate.lemma or lemma, pos=pos)
