"""PropBank's roles from a network that scores whole spans, with heads and parts of speech."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from srl_plugin.annotation.head_spans import heads_of
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence
from srl_plugin.backends.jobs import Job
from srl_plugin.decoding import Constraints
from srl_plugin.decoding.calibration import Calibration
from srl_plugin.decoding.spans import Chosen, ScoredSpan, SpanDecoder, SpanProblem
from srl_plugin.decoding.viterbi import Scores
from srl_plugin.joint.blueprint import Labels
from srl_plugin.joint.event_fields import EventScores, entities_in, status_fields
from srl_plugin.joint.frame_links import FrameLinks
from srl_plugin.joint.network import RoleScores
from srl_plugin.joint.propbank import PropBankTask
from srl_plugin.joint.task import Options
from srl_plugin.senses import word_classes
from srl_plugin.senses.inventory import form_at

# PropBank gives these auxiliaries no arguments, and they are a tenth of all predicates.
_WITHOUT_ROLES = frozenset({"be.03", "have.01", "do.01"})
# A particle is seldom further behind its verb than this.
_PARTICLE_REACH = 5


def heads_in(span: ScoredSpan, sentence: Sentence, head_scores: Scores | None) -> tuple[int, ...]:
    """Those of the dependency tree that the sentence came with, or else the network's choice."""
    if sentence.heads is not None:
        return heads_of(Argument("ARG", span.start, span.end), sentence.heads)
    if head_scores is None:
        return ()
    return (span.start + int(head_scores[span.start : span.end].argmax()),)


class SpanTask(PropBankTask):
    """The network's `RoleScores` are those of `SpanTagger` or `EventTagger`."""

    # The last two are for a sense whose particle comes next, and comes soon.
    feature_weights = (*PropBankTask.feature_weights, 1.0, 1.0)
    confidence = 0.4
    calibration: Calibration

    def __init__(self, labels: Labels) -> None:
        super().__init__(labels)
        self.calibration = Calibration()
        self.gives_pos = labels.has_pos
        self.links = FrameLinks(labels) if labels.frame_counts else None
        self._lemma = lru_cache(maxsize=20_000)(self._lemma_of)

    def options(self, job: Job, is_training: bool = False) -> Options:
        options = super().options(job, is_training)
        if not any(map(self.rolesets.particle, options.names)):
            return options
        features = options.features.copy()
        after = job.predicate.index + 1
        following = [word.lower() for word in job.sentence.words[after : after + _PARTICLE_REACH]]
        for row, sense in enumerate(options.names):
            if (particle := self.rolesets.particle(sense)) in following:
                features[row, -2:] = particle == following[0], True
        return Options(options.names, options.ids, features)

    def has_roles(self, predicate: Predicate) -> bool:
        return predicate.sense not in _WITHOUT_ROLES

    def without_roles(self, job: Job) -> Predicate:
        return job.predicate.changed(**self._word_fields(job, word_classes.VERB))

    def decode(
        self, jobs: Sequence[Job], scores: Sequence[RoleScores], constraints: Constraints
    ) -> list[Predicate]:
        decoder = SpanDecoder(self.tag_set, constraints, self.calibration)
        problems = [
            SpanProblem(
                openings,
                ends,
                job.predicate,
                self.barred_roles(job.predicate.sense),
                job.sentence.phrases if constraints.syntax else None,
            )
            for job, (openings, ends, *_) in zip(jobs, scores, strict=True)
        ]
        return list(map(self._labelled, jobs, decoder.decode(problems), scores))

    def _labelled(self, job: Job, chosen: Chosen, scores: RoleScores) -> Predicate:
        _, _, head_scores, classes, *event_scores = scores
        sentence, predicate = job.sentence, job.predicate
        fields = self._word_fields(job, word_classes.WORD_CLASSES[classes.argmax()])
        if self.labels.has_statuses:
            fields |= status_fields(EventScores(*event_scores), sentence, predicate)
        kinds = None
        if self.labels.has_entities and chosen.arguments:
            kinds = EventScores(*event_scores).entities.argmax(axis=1).tolist()
        arguments = tuple(
            Argument(
                role := self.tag_set.roles[span.role],
                span.start,
                span.end,
                heads_in(span, sentence, head_scores if self.labels.has_heads else None),
                score=span.probability,
                meaning=self.meaning(predicate.sense, role),
                entities=kinds and entities_in(span.start, span.end, kinds),
            )
            for span in chosen.arguments
        )
        return predicate.changed(
            pieces=chosen.pieces, arguments=arguments, exact=chosen.exact, **fields
        )

    def _word_fields(self, job: Job, word_class: str) -> dict[str, Any]:
        """The predicate's `pos` and `lemma`, if training had parts of speech."""
        if not self.gives_pos:
            return {}
        sentence, index = job.sentence, job.predicate.index
        lemma = sentence.lemmas[index] if sentence.lemmas else "_"
        if lemma == "_":
            lemma = self._lemma(form_at(sentence, index), word_class, job.predicate.sense)
        return {"pos": word_class, "lemma": lemma}

    def _lemma_of(self, word: str, word_class: str, sense: str | None) -> str:
        return word_classes.lemma_of(word, word_class, sense, self.language)
