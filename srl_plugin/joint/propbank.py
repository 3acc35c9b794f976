"""PropBank's senses and roles. A predicate is found by one word, and tagging adds its particles."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from srl_plugin.annotation import bio
from srl_plugin.annotation.roles import MODIFIER_MEANINGS, base_role
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence, new_predicate
from srl_plugin.backends.jobs import Job
from srl_plugin.decoding import Constraints, Decoder, Problem, TagSet
from srl_plugin.decoding.tag_set import inside_tag, opening_tag
from srl_plugin.decoding.viterbi import Scores
from srl_plugin.joint.blueprint import Labels
from srl_plugin.joint.network import RoleScores
from srl_plugin.joint.task import START, Options, Task
from srl_plugin.joint.word_pieces import Indices
from srl_plugin.scoring.spans import SpanScorer
from srl_plugin.senses.inventory import form_at
from srl_plugin.senses.rolesets import Rolesets

NUMBERED = [f"ARG{number}" for number in range(6)]
# In nats. It is finite, so that a word whose whole probability is barred can still be normalised.
_BARRED = 30.0
# Only a predicate that was given is certain.
_ALMOST_CERTAIN = 1 - 1e-7


class PropBankTask(Task):
    """Chooses among a word's rolesets, and decodes its roles from BIO tags."""

    # The log counts of the sense with the word and overall, and whether it is a lemma's first.
    feature_weights: tuple[float, ...] = (0.7, 0.3, 0.5)
    confidence = 0.45

    def __init__(self, labels: Labels) -> None:
        super().__init__(labels)
        self.rolesets = Rolesets(labels.senses, labels.forms, labels.units, self.language)
        self._meanings = {(sense, role): text for sense, role, text in labels.elements if text}
        self.meaning = lru_cache(maxsize=20_000)(self._meaning_of)
        self._with_particles = lru_cache(maxsize=20_000)(self._options_with)
        self._options = lru_cache(maxsize=20_000)(self._options_of)
        self._elements = {(sense, base_role(role)) for sense, role, _ in labels.elements}
        self.barred_roles = lru_cache(maxsize=20_000)(self._barred_roles_of)

    def new_scorer(self) -> SpanScorer:
        return SpanScorer()

    def given(self, predicate: Predicate) -> Predicate:
        return replace(predicate.unlabelled(), pieces=())

    def predicate_words(self, predicate: Predicate) -> Sequence[int]:
        return [predicate.index]

    def found(self, sentence: Sentence, probabilities: Scores) -> list[Predicate]:
        scores = probabilities[:, START].tolist()
        return [
            new_predicate(index, score=min(score, _ALMOST_CERTAIN))
            for index, score in enumerate(scores)
            if score > 0.5
        ]

    def options(self, job: Job, is_training: bool = False) -> Options:
        sentence, index = job.sentence, job.predicate.index
        lemma = sentence.lemmas[index].lower() if sentence.lemmas else "_"
        word = form_at(sentence, index)
        options, needed = self._options(word, lemma.strip("_"))
        if any(needed):
            particles = frozenset(needed).intersection(map(str.lower, sentence.words))
            options = self._with_particles(word, lemma.strip("_"), particles)
        if is_training and self.is_example(sentence):
            return options._replace(features=np.zeros_like(options.features))
        return options

    def _options_with(self, word: str, lemma: str, particles: frozenset[str | None]) -> Options:
        """Without the senses that need another particle than these."""
        options, needed = self._options(word, lemma)
        kept = [number for number, particle in enumerate(needed) if particle in (None, *particles)]
        names = [options.names[number] for number in kept]
        return Options(names, options.ids[kept], options.features[kept]) if kept else options

    def _options_of(self, word: str, lemma: str) -> tuple[Options, list[str | None]]:
        """All the word's senses, and the particle that each needs in the sentence."""
        candidates = self.rolesets.candidates(word, lemma)
        names = [candidate.sense for candidate in candidates]
        counts = np.log(np.array([candidate[1:] for candidate in candidates]) + 0.5)
        # A subclass's further features depend on the sentence, and start at 0.
        features = np.zeros((len(names), len(self.feature_weights)), np.float32)
        features[:, :2], features[:, 2] = counts, [name.endswith(".01") for name in names]
        ids = np.array([self.sense_ids.get(name, 0) for name in names], np.int64)
        needed = [self.rolesets.needed_word(word, name) for name in names]
        return Options(names, ids, features), needed

    def with_sense(self, job: Job, options: Options, logits: Scores) -> Predicate:
        sense, sense_score = options.best(logits) if self.sense_ids else (None, None)
        told = job.predicate
        return new_predicate(
            told.index,
            pieces=told.pieces,
            sense=sense,
            id=told.id,
            score=1.0 if told.score is None else told.score,
            sense_score=sense_score,
        )

    def tags_of(self, sense: str | None) -> TagSet:
        return self.tag_set

    def tag_rows(self, senses: Sequence[str | None]) -> Indices:
        # Every sense has every tag, and so the network looks none up.
        return np.zeros((len(senses), 0), np.int64)

    def gold_spans(self, predicate: Predicate) -> tuple[list[Argument], int]:
        spans = bio.flat_spans(predicate)
        return spans, len(predicate.pieces) + len(predicate.arguments) - len(spans)

    def decode(
        self, jobs: Sequence[Job], scores: Sequence[RoleScores], constraints: Constraints
    ) -> list[Predicate]:
        problems = [
            Problem(
                self._within_roleset(tags, job.predicate.sense),
                job.predicate,
                job.sentence.phrases if constraints.syntax else None,
            )
            for job, [tags] in zip(jobs, scores, strict=True)
        ]
        return Decoder(self.tag_set, constraints).label(problems, self.meaning)

    def _within_roleset(self, scores: Scores, sense: str | None) -> Scores:
        if not (barred := self.barred_roles(sense)):
            return scores
        scores = scores.copy()
        scores[:, [opening_tag(role, is_stray=False) for role in barred]] -= _BARRED
        scores[:, [inside_tag(role) for role in barred]] -= _BARRED
        return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))

    def _barred_roles_of(self, sense: str | None) -> list[int]:
        """A sense that the lexicon has takes only the numbered roles that it or training gives."""
        if not any((sense, role) in self._meanings for role in NUMBERED):
            return []
        bases = [base_role(role) for role in self.tag_set.roles]
        barred = {role for role in NUMBERED if (sense, role) not in self._elements}
        return [number for number, base in enumerate(bases) if base in barred]

    def _meaning_of(self, sense: str | None, role: str) -> str | None:
        if not self._meanings:
            return None
        base = base_role(role)
        return self._meanings.get((sense or "", base)) or MODIFIER_MEANINGS.get(base)
