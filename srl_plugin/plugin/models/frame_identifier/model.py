"""Zhao, Li, Zhang and Zhang, "Chinese Frame Identification with Deep Neural Network" (2016)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Optional

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from torch import Tensor, nn

from srl_plugin.annotation.dependency_slots import MAX_DEPTH, paths_below
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.backends.batching import batches_by_size
from srl_plugin.backends.jobs import Job, Predicates, by_sentence, jobs_of, map_in_groups
from srl_plugin.backends.requests import Request
from srl_plugin.decoding import Constraints
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.models.base import SrlModel
from srl_plugin.plugin.models.frame_identifier.slot_encoders import ConvolutionEncoder, TanhEncoder
from srl_plugin.plugin.models.tree_scheme import TreeScheme
from srl_plugin.plugin.modules.losses import IGNORED, summed_cross_entropy
from srl_plugin.scoring.frames import FrameScorer
from srl_plugin.senses.frame_features import INITIAL_WEIGHTS, FrameFeatures
from srl_plugin.senses.inventory import NEXT_FRAMES

_ENCODERS = {"tanh": TanhEncoder, "convolution": ConvolutionEncoder}
# No path has these names, since a relation holds no tab.
_TARGET, _CONTEXT = "\ttarget", ("\tparent", "\tbefore", "\tafter", "\tsentence")
# The most targets in one pass.
_PASS_TARGETS = 512


@Model.register("frame_identifier")
class FrameIdentifier(SrlModel[Tensor]):
    """Picks the frame of any target from the words below it in the tree.

    The defaults are the paper's, which has none of the last four options.

    depth: 1 for the slots T1 (every direct relation), 2 to add T2, and 3 to add T3.
    paths_per_depth: how many of training's commonest paths T2 and T3 each take.
    encoder: "tanh" or "convolution".
    target_vector: add a slot for the target's own vector.
    context_slots: add slots for its parent, its two neighbours and the whole sentence.
    candidates: choose only among the frames that the lexicon or training has for its unit.
    priors: weigh in how often its unit, and units spelled like it, had each frame in training.
    """

    # Targets are looked up and not learned, so there is nothing to train or to score.
    validates_finding = False

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        depth: int = 3,
        paths_per_depth: int = 30,
        encoder: str = "tanh",
        hidden_sizes: Optional[list[int]] = None,
        dropout: float = 0.0,
        target_vector: bool = False,
        context_slots: bool = False,
        candidates: bool = False,
        priors: bool = False,
        initializer: Optional[InitializerApplicator] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if encoder not in _ENCODERS or not 1 <= depth <= MAX_DEPTH:
            raise ConfigurationError('encoder is "tanh" or "convolution", and depth is 1, 2 or 3')
        self.frames = vocabulary.listed(vocab, vocabulary.SENSES)
        if not self.frames:
            raise ConfigurationError("the training data has no frames")
        self._frame_ids = vocabulary.numbered(vocab, vocabulary.SENSES)
        self.inventory = vocabulary.sense_inventory(vocab)
        self.scheme = TreeScheme(vocab)
        self.reads_trees, self.parser = True, self.scheme.parser
        self._has_candidates = candidates

        names = vocabulary.listed(vocab, vocabulary.PATHS.format(1))
        for length in range(2, depth + 1):
            names += vocabulary.listed(vocab, vocabulary.PATHS.format(length))[:paths_per_depth]
        names += [_TARGET] * target_vector + list(_CONTEXT) * context_slots
        self.slots = {name: number for number, name in enumerate(names)}

        sizes = hidden_sizes or [100, 60]
        self.embedder = text_field_embedder
        self.dropout = nn.Dropout(dropout)
        word_dim = text_field_embedder.get_output_dim()
        self.encoder = _ENCODERS[encoder](max(len(names), 1), word_dim, sizes, dropout)
        self.frame_projection = nn.Linear(sizes[-1], len(self.frames))
        self._features = FrameFeatures(self.inventory, self._frame_ids)
        self.prior_weights = nn.Parameter(torch.tensor(INITIAL_WEIGHTS)) if priors else None
        if initializer is not None:
            initializer(self)

    def new_scorer(self) -> FrameScorer:
        return FrameScorer(self.inventory, scores_roles=False)

    def from_corpus(self, predicate: Predicate) -> Predicate:
        """What the model is told of a gold target: all its pieces."""
        return predicate.unlabelled()

    def check(self, request: Request, constraints: Constraints) -> None:
        self.scheme.check(request.sentence, needs_tags=False)

    def encode(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Tensor:
        # Shape: (num_sentences, longest, word_dim)
        return self.embedder(tokens)

    def loss(self, encoded: Tensor, gold: Sequence[Sentence]) -> Tensor:
        jobs, loss = jobs_of(gold), self.no_loss()
        for positions in _passes(jobs):
            batch = [jobs[position] for position in positions]
            units = [self.inventory.unit_of(job.sentence, job.predicate) for job in batch]
            held_out = [job.predicate.sense if self.training else None for job in batch]
            logits = self._logits(encoded, batch, units, held_out)
            frames = [self._frame_ids.get(job.predicate.sense or "", IGNORED) for job in batch]
            # The open choice is always trained, since an unseen target has no candidates.
            loss = loss + summed_cross_entropy(logits, frames)
            if self._has_candidates and self.training:
                loss = loss + summed_cross_entropy(self._among_candidates(logits, units), frames)
        return loss

    def find(self, encoded: Tensor, sentences: Sequence[Sentence]) -> Predicates:
        return [list(self.inventory.find_targets(sentence)) for sentence in sentences]

    def label(
        self, encoded: Tensor, sentences: Sequence[Sentence], constraints: Constraints
    ) -> Predicates:
        def label(batch: list[Job]) -> Iterator[Predicate]:
            units = [self.inventory.unit_of(job.sentence, job.predicate) for job in batch]
            logits = self._logits(encoded, batch, units, held_out=[None] * len(batch))
            if self._has_candidates:
                logits = self._among_candidates(logits, units)
            for job, unit, ranked in zip(batch, units, self._ranked(logits), strict=True):
                yield self.inventory.with_frames(job.predicate, unit, ranked)

        jobs = jobs_of(sentences)
        return by_sentence(map_in_groups(label, jobs, _passes(jobs)), sentences)

    def _logits(
        self,
        words: Tensor,
        jobs: Sequence[Job],
        units: Sequence[str],
        held_out: Sequence[Optional[str]],
    ) -> Tensor:
        """Score (num_targets, num_frames). `held_out` is as in `FrameFeatures.of`."""
        logits = self.frame_projection(self.encoder(*self.filled_slots(words, jobs), len(jobs)))
        if self.prior_weights is None:
            return logits
        features = np.stack(list(map(self._features.of, units, held_out)))
        return logits + self.prior_weights @ torch.as_tensor(features).to(logits)

    def filled_slots(self, words: Tensor, jobs: Sequence[Job]) -> tuple[Tensor, Tensor, Tensor]:
        """Each filled slot's vector, target and number. Several words in one are averaged."""
        members: dict[tuple[int, int], list[int]] = defaultdict(list)
        for number, job in enumerate(jobs):
            for name, word in _slot_words(job.sentence, job.predicate):
                if name in self.slots:
                    members[number, self.slots[name]].append(job.row * words.shape[1] + word)
        keys = torch.tensor(list(members), dtype=torch.long, device=words.device).view(-1, 2)
        sizes = keys.new_tensor([len(filling) for filling in members.values()])
        rows = keys.new_tensor([row for filling in members.values() for row in filling])
        means = nn.functional.embedding_bag(
            rows, words.flatten(0, 1), sizes.cumsum(0) - sizes, mode="mean"
        )
        return self.dropout(means), keys[:, 0], keys[:, 1]

    def _among_candidates(self, logits: Tensor, units: Sequence[str]) -> Tensor:
        is_barred = torch.zeros(logits.shape, dtype=torch.bool)
        for row, unit in zip(is_barred.numpy(), units, strict=True):
            if frames := self.inventory.counts(unit):
                row[:] = True
                row[[self._frame_ids[frame] for frame in frames]] = False
        return logits.masked_fill(is_barred.to(logits.device), -torch.inf)

    def _ranked(self, logits: Tensor) -> Iterator[list[tuple[str, float]]]:
        """Each target's likeliest frames with their probabilities, without the barred ones."""
        best = logits.log_softmax(dim=1).topk(min(1 + NEXT_FRAMES, len(self.frames)))
        rows = (best.indices.tolist(), best.values.exp().tolist(), best.values.isfinite().tolist())
        for row in zip(*rows, strict=True):
            choices = zip(*row, strict=True)
            yield [(self.frames[frame], score) for frame, score, is_open in choices if is_open]


def _passes(jobs: Sequence[Job]) -> Iterator[list[int]]:
    return batches_by_size([1] * len(jobs), _PASS_TARGETS)


def _slot_words(sentence: Sentence, target: Predicate) -> Iterator[tuple[str, int]]:
    """Every (slot name, word) that the target has, whether or not the model keeps that slot."""
    inside, everything = target.word_indices, range(len(sentence.words))
    yield from ((path, word) for _, path, word in paths_below(sentence, target))
    yield from ((_TARGET, word) for word in inside)
    parents = [(sentence.heads or ())[word] for word in inside]
    contexts = (parents, [inside[0] - 1], [inside[-1] + 1], everything)
    for name, words in zip(_CONTEXT, contexts, strict=True):
        yield from ((name, word) for word in words if word in everything and word not in inside)
