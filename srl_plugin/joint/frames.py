"""FrameNet's frames and elements. A target is found whole, and can be its own frame's element."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from srl_plugin.annotation import bio
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence, runs
from srl_plugin.backends.jobs import Job
from srl_plugin.decoding import Constraints, Decoder, Problem, TagSet
from srl_plugin.decoding.tag_set import VERB_TAGS
from srl_plugin.decoding.viterbi import Scores
from srl_plugin.joint.blueprint import Labels
from srl_plugin.joint.network import RoleScores
from srl_plugin.joint.task import LATER, NOTHING, START, Options, Task
from srl_plugin.joint.word_pieces import Indices
from srl_plugin.scoring.frames import FrameParseScorer
from srl_plugin.senses import frame_features
from srl_plugin.senses.inventory import NEXT_FRAMES, SenseInventory


class FrameTask(Task):
    # The last is for a frame that the lexicon lists for the unit.
    feature_weights: tuple[float, ...] = (*frame_features.INITIAL_WEIGHTS, 8.0)
    confidence = 0.25

    def __init__(self, labels: Labels) -> None:
        super().__init__(labels)
        self.inventory = SenseInventory(labels.units, self.language)
        self._columns = {frame: number for number, frame in enumerate(labels.senses)}
        self._counted = frame_features.FrameFeatures(self.inventory, self._columns)
        self._listed: dict[str, list[int]] = defaultdict(list)
        for unit, frame, count in labels.units:
            if count == 0:
                self._listed[unit].append(self._columns[frame])
        # An element that training never had, under any frame, has no weights to be scored with.
        trained = set(labels.roles)
        self._trained_elements: dict[str, list[str]] = defaultdict(list)
        for frame, role, _ in labels.elements:
            if role in trained:
                self._trained_elements[frame].append(role)
        self._tag_sets: dict[str | None, TagSet] = {}

    def new_scorer(self) -> FrameParseScorer:
        return FrameParseScorer(self.inventory)

    def given(self, predicate: Predicate) -> Predicate:
        return predicate.unlabelled()

    def predicate_words(self, predicate: Predicate) -> Sequence[int]:
        return predicate.word_indices

    def found(self, sentence: Sentence, probabilities: Scores) -> list[Predicate]:
        # With a target or two annotated in each sentence, as in CFN, no finder can be learned.
        if not self.labels.is_complete:
            return list(self.inventory.find_targets(sentence))
        targets: list[list[int]] = []
        for index, kind in enumerate(probabilities.argmax(axis=1).tolist()):
            if kind == LATER and targets:
                # In "took the coat off", the nearest target is not the one that goes on.
                fitting = (t for t in targets[::-1][:8] if self._is_known(sentence, [*t, index]))
                next(fitting, targets[-1]).append(index)
            elif kind != NOTHING:
                targets.append([index])
        return [
            Predicate(indices[0], pieces=runs(indices), score=probabilities.item(indices[0], START))
            for indices in targets
        ]

    def _is_known(self, sentence: Sentence, words: Sequence[int]) -> bool:
        unit = self.inventory.unit_of(sentence, Predicate(words[0], pieces=runs(words)))
        return bool(self.inventory.counts(unit))

    def options(self, job: Job, is_training: bool = False) -> Options:
        """Any frame is possible. With no tag to tell them apart, "run" is run.v and run.n."""
        held_out = job.predicate.sense if is_training else None
        features = np.zeros((len(self._columns), len(self.feature_weights)), np.float32)
        for unit in self.inventory.units_of(job.sentence, job.predicate):
            features[:, :-1] = np.maximum(features[:, :-1], self._counted.of(unit, held_out).T)
            features[self._listed.get(unit, []), -1] = 1
        return Options(self.labels.senses, np.arange(1, len(self._columns) + 1), features)

    def with_sense(self, job: Job, options: Options, logits: Scores) -> Predicate:
        odds = np.exp(logits - logits.max())
        best = np.argsort(-logits, kind="stable")[: 1 + NEXT_FRAMES]
        ranked = [(options.names[n], float(odds[n] / odds.sum())) for n in best]
        frame = options.names[best[0]]
        units = self.inventory.units_of(job.sentence, job.predicate)
        unit = next((name for name in units if frame in self.inventory.counts(name)), units[0])
        return self.inventory.with_frames(job.predicate, unit, ranked)

    def tags_of(self, sense: str | None) -> TagSet:
        if sense not in self._tag_sets:
            self._tag_sets[sense] = TagSet(self._trained_elements.get(sense or "", ()))
        return self._tag_sets[sense]

    def tag_rows(self, senses: Sequence[str | None]) -> Indices:
        tag_sets = list(map(self.tags_of, senses))
        # The network rules out the tag -1.
        rows = np.full((len(senses), max(map(len, tag_sets))), -1, np.int64)
        for row, tag_set in zip(rows, tag_sets, strict=True):
            row[: len(tag_set)] = [self.tag_set.tag_ids[tag] for tag in tag_set.tags]
        # Only PropBank tags the predicate itself.
        rows[:, VERB_TAGS] = -1
        return rows

    def gold_spans(self, predicate: Predicate) -> tuple[list[Argument], int]:
        spans = bio.outermost(predicate.arguments)
        return spans, len(predicate.arguments) - len(spans)

    def decode(
        self, jobs: Sequence[Job], scores: Sequence[RoleScores], constraints: Constraints
    ) -> list[Predicate]:
        predicates = []
        for job, [padded] in zip(jobs, scores, strict=True):
            sentence, predicate = job.sentence, job.predicate
            decoder = Decoder(self.tags_of(predicate.sense), constraints)
            tags = padded[:, : len(decoder.tag_set)]
            constituents = sentence.phrases if constraints.syntax else None
            [(spans, exact)] = decoder.decode([Problem(tags, None, constituents)])
            arguments = tuple(decoder.argument(span, tags) for span in spans)
            predicates.append(replace(predicate, arguments=arguments, exact=exact))
        return predicates
