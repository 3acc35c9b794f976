"""LTP 3.4's labeller, after Guo, Che, Wang, Liu and Xu (COLING 2016)."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple, Optional

import numpy as np
import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from torch import Tensor, nn

from srl_plugin.annotation import trees
from srl_plugin.annotation.head_spans import heads_of
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.backends.batching import batches_by_size
from srl_plugin.backends.jobs import Job, Predicates, by_sentence, jobs_of, map_in_groups
from srl_plugin.backends.requests import Request
from srl_plugin.decoding import Constraints, TagSet
from srl_plugin.decoding.heads import HeadDecoder
from srl_plugin.errors import SrlError
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.models.base import SrlModel
from srl_plugin.plugin.models.dependency_path.path_encoder import Forest, Indices, PathEncoder
from srl_plugin.plugin.models.dependency_path.sense_chooser import SenseChooser
from srl_plugin.plugin.models.predicate_finding import finder_loss, found_predicates
from srl_plugin.plugin.models.tree_scheme import TreeScheme
from srl_plugin.plugin.modules.bilstm import BiLstm
from srl_plugin.plugin.modules.losses import IGNORED, summed_cross_entropy
from srl_plugin.scoring.heads import HeadScorer

# Paths cost the square of a tree's depth. Real trees stay under 30.
MAX_TREE_DEPTH = 250
# Outside training, the most (predicate, word) pairs in one pass.
_PASS_PAIRS = 20_000
# The upper ends of the buckets of signed distance in words.
_DISTANCES = np.array([-16, -8, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 7, 15])


class Encoded(NamedTuple):
    forest: Forest
    # Shape: (num_sentences, longest), and then with word_dim
    mask: Tensor
    padded_words: Tensor
    # Shape: (total_words, word_dim), (total_words, relation_dim), (total_words, 2 * context_size)
    words: Tensor
    relations: Tensor
    contexts: Tensor


@Model.register("dependency_path_srl")
class DependencyPathSrl(SrlModel[Encoded]):
    """Scores every word as an argument's head for every predicate. The sizes are LTP's.

    position_dim: the embedding of whether a candidate is before or after its parent. LTP has 5;
        the default, 0, leaves it out.
    word_dim: the ReLU layer over a word's vectors, part of speech and relation.
    context_size, finder_size: each direction of the BiLSTMs for roles and for predicates.
    path_size: each of the four path LSTMs; 0 leaves the paths out.
    hidden_size: the ReLU layer before the softmax over roles.
    pair_features: also give that layer the pair's distance, and the product of its two words'
        projected contexts. LTP has neither.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        pos_dim: int = 12,
        relation_dim: int = 50,
        word_dim: int = 100,
        context_size: int = 50,
        context_layers: int = 1,
        finder_size: int = 50,
        path_size: int = 50,
        hidden_size: int = 100,
        pair_features: bool = False,
        dropout: float = 0.0,
        position_dim: int = 0,
        initializer: Optional[InitializerApplicator] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.tag_set = TagSet(vocabulary.listed(vocab, vocabulary.ROLES))
        self._role_ids = {role: number for number, role in enumerate(self.tag_set.roles)}
        self.scheme = TreeScheme(vocab)
        self.reads_trees, self.parser = True, self.scheme.parser
        self.dropout = nn.Dropout(dropout)

        self.embedder = text_field_embedder
        self.pos_embedding = nn.Embedding(len(self.scheme.tags) + 1, pos_dim, padding_idx=0)
        self.relation_embedding = nn.Embedding(
            len(self.scheme.relations) + 1, relation_dim, padding_idx=0
        )
        input_dim = text_field_embedder.get_output_dim() + pos_dim + relation_dim
        self.word_layer = nn.Linear(input_dim, word_dim)
        self.finder = BiLstm(word_dim, finder_size, 1, dropout)
        self.finder_projection = nn.Linear(2 * finder_size, 2)
        self.context = BiLstm(word_dim, context_size, context_layers, dropout)
        self.sense_chooser = SenseChooser(vocab, 2 * context_size)

        # One layer over the joined inputs is a sum of layers over each, and the first two of
        # those run once per word and not once per pair.
        self.from_predicate = nn.Linear(2 * context_size, hidden_size)
        self.from_candidate = nn.Linear(2 * context_size, hidden_size, bias=False)
        self._has_paths, self._has_pair_features = path_size > 0, pair_features
        if self._has_paths:
            self.predicate_paths = PathEncoder(word_dim, relation_dim, path_size)
            self.candidate_paths = PathEncoder(word_dim, relation_dim, path_size)
            self.from_paths = nn.Linear(4 * path_size, hidden_size, bias=False)
        if pair_features:
            self.predicate_factor = nn.Linear(2 * context_size, hidden_size)
            self.candidate_factor = nn.Linear(2 * context_size, hidden_size)
            self.distance_embedding = nn.Embedding(len(_DISTANCES) + 1, hidden_size)
            nn.init.normal_(self.distance_embedding.weight, std=0.1)
        self._has_positions = position_dim > 0
        if self._has_positions:
            self.position_embedding = nn.Embedding(2, position_dim)
            self.from_position = nn.Linear(position_dim, hidden_size, bias=False)
        self.role_projection = nn.Linear(hidden_size, len(self.tag_set.roles))
        if initializer is not None:
            initializer(self)

    def new_scorer(self) -> HeadScorer:
        return HeadScorer()

    def check(self, request: Request, constraints: Constraints) -> None:
        self.scheme.check(request.sentence, needs_tags=True)
        heads = request.sentence.heads or ()
        if len(heads) > MAX_TREE_DEPTH:
            depth = max(len(trees.path_to_root(heads, word)) for word in range(len(heads)))
            if depth > MAX_TREE_DEPTH:
                raise SrlError(f"the tree is {depth} words deep, and the limit is {MAX_TREE_DEPTH}")
        super().check(request, constraints)

    def encode(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Encoded:
        # Shape: (num_sentences, longest, vector_dim)
        vectors = self.embedder(tokens)
        forest = Forest([sentence.heads or () for sentence in sentences])
        mask = np.arange(vectors.shape[1]) < forest.sizes[:, None]
        ids = np.zeros((2, *mask.shape), dtype=np.int64)
        tags = (tag for sentence in sentences for tag in sentence.pos or [""] * len(sentence.words))
        deps = (dep for sentence in sentences for dep in sentence.deps or ())
        ids[0, mask] = [self.scheme.tags.get(tag, 0) for tag in tags]
        ids[1, mask] = [self.scheme.relations.get(dep, 0) for dep in deps]
        pos_ids, relation_ids = torch.as_tensor(ids, device=vectors.device)
        relations = self.relation_embedding(relation_ids)
        inputs = torch.cat([self.dropout(vectors), self.pos_embedding(pos_ids), relations], dim=2)
        words = self.dropout(self.word_layer(inputs).relu())
        is_word = torch.as_tensor(mask, device=vectors.device)
        return Encoded(
            forest,
            mask=is_word,
            padded_words=words,
            words=words[is_word],
            relations=relations[is_word],
            contexts=self.context(words, is_word),
        )

    def loss(self, encoded: Encoded, gold: Sequence[Sentence]) -> Tensor:
        loss = finder_loss(self._finder_logits(encoded), gold)
        jobs = jobs_of(gold)
        if not jobs:
            return loss
        summed = self.sense_chooser.loss(_take(encoded.contexts, _predicate_words(jobs)), jobs)
        for positions in self._passes(jobs):
            batch = [jobs[position] for position in positions]
            roles = [role for job in batch for role in self._gold_roles(job)]
            summed = summed + summed_cross_entropy(self.role_logits(encoded, *_pairs(batch)), roles)
        return loss + summed / len(jobs)

    def find(self, encoded: Encoded, sentences: Sequence[Sentence]) -> Predicates:
        return found_predicates(self._finder_logits(encoded), sentences)

    def label(
        self, encoded: Encoded, sentences: Sequence[Sentence], constraints: Constraints
    ) -> Predicates:
        decoder = HeadDecoder(self.tag_set, constraints)

        def label(batch: list[Job]) -> Iterator[Predicate]:
            batch = self.sense_chooser.predict(
                _take(encoded.contexts, _predicate_words(batch)), batch
            )
            scores = self.role_logits(encoded, *_pairs(batch)).detach().log_softmax(dim=1).cpu()
            by_job = iter(scores.split([job.length for job in batch]))
            # Batching sorts stably, so a sentence's predicates stay together.
            for row, sentence_jobs in groupby(batch, key=lambda job: job.row):
                predicates = [job.predicate for job in sentence_jobs]
                role_scores = [next(by_job).numpy() for _ in predicates]
                yield from decoder.label(sentences[row], predicates, role_scores)

        jobs = jobs_of(sentences)
        return by_sentence(map_in_groups(label, jobs, self._passes(jobs)), sentences)

    def _passes(self, jobs: Sequence[Job]) -> Iterator[list[int]]:
        return batches_by_size([job.length for job in jobs], None if self.training else _PASS_PAIRS)

    def _finder_logits(self, encoded: Encoded) -> Tensor:
        return self.finder_projection(self.finder(encoded.padded_words, encoded.mask))

    def role_logits(self, encoded: Encoded, predicates: Indices, candidates: Indices) -> Tensor:
        """Score pairs of words, which are numbered through the batch."""

        def per_word(layer: nn.Module, words: Indices) -> Tensor:
            distinct, which = np.unique(words, return_inverse=True)
            return _take(layer(_take(encoded.contexts, distinct)), which)

        # Shape: (num_pairs, hidden_size)
        hidden = per_word(self.from_predicate, predicates)
        hidden = hidden + per_word(self.from_candidate, candidates)
        if self._has_positions:
            of_position = self.from_position(self.position_embedding.weight)
            hidden = hidden + _take(of_position, encoded.forest.is_before_parent[candidates])
        if self._has_paths:
            inputs = (encoded.words, encoded.relations, encoded.forest)
            up, down = encoded.forest.steps_to_meet(predicates, candidates)
            paths = [
                self.predicate_paths(*inputs, predicates, up),
                self.candidate_paths(*inputs, candidates, down),
            ]
            hidden = hidden + self.from_paths(torch.cat(paths, dim=1))
        if self._has_pair_features:
            product = per_word(self.predicate_factor, predicates)
            product = product * per_word(self.candidate_factor, candidates)
            buckets = np.searchsorted(_DISTANCES, candidates - predicates)
            hidden = hidden + product + _take(self.distance_embedding.weight, buckets)
        return self.role_projection(hidden.relu())

    def _gold_roles(self, job: Job) -> list[int]:
        """Each word's role. One softmax holds only one, so of two it learns the outer span's."""
        roles = [0] * job.length
        for argument in reversed(job.predicate.arguments):
            for head in heads_of(argument, job.sentence.heads or ()):
                roles[head] = self._role_ids.get(argument.role, IGNORED)
        return roles


def _predicate_words(jobs: Sequence[Job]) -> Indices:
    """Each predicate's word, numbered through the batch."""
    return np.array([job.offset + job.predicate.index for job in jobs])


def _pairs(jobs: Sequence[Job]) -> tuple[Indices, Indices]:
    """Each predicate's word beside every word of its sentence."""
    predicates = _predicate_words(jobs).repeat([job.length for job in jobs])
    candidates = np.concatenate([np.arange(job.offset, job.offset + job.length) for job in jobs])
    return predicates, candidates


def _take(rows: Tensor, indices: Indices) -> Tensor:
    """`rows[indices]`, with a faster backward pass."""
    return rows.index_select(0, torch.as_tensor(indices, device=rows.device))
