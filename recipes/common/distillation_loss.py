"""How far a joint model of spans is from its teacher's word vectors and probabilities."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from srl_plugin import Predicate, Sentence
from srl_plugin.backends.batching import batches_by_size
from srl_plugin.backends.jobs import Job, jobs_of
from srl_plugin.decoding.tag_set import OUTSIDE
from srl_plugin.joint.task import START
from srl_plugin.plugin.models.joint.model import JointSrl
from srl_plugin.plugin.models.joint.span_tagger import SpanLogits, SpanTagger
from srl_plugin.plugin.models.joint.torch_network import TorchNetwork

# How much each part of the loss counts for one word, beside its roles.
_VECTOR_WEIGHT, _FINDER_WEIGHT, _HEAD_WEIGHT = 2.0, 3.0, 0.01
# How much a sentence's own labels count, beside the teacher's probabilities.
_LABEL_WEIGHT = 0.5
# In a sentence without labels, a word that the teacher gives this probability is a predicate.
_LEAST_PREDICATE = 0.3
_BATCH_PIECES = 768


class Example(NamedTuple):
    # For a model of characters, each character is a word.
    sentence: Sentence
    # The teacher's. Shape: (num_words, word_dim)
    vectors: np.ndarray


def examples_of(sentences: Sequence[Sentence], vectors: np.ndarray) -> list[Example]:
    """Give each sentence its rows of `vectors`, whose shape is (total_words, word_dim)."""
    ends = np.cumsum([len(sentence.words) for sentence in sentences])
    assert ends[-1] == len(vectors), "the teacher must read each word as one"
    return list(map(Example, sentences, np.split(vectors, ends[:-1])))


def batches(model: JointSrl, sentences: Sequence[Sentence], rng: random.Random) -> list[list[int]]:
    """The positions of the sentences, in shuffled batches of about one length each."""
    order = rng.sample(range(len(sentences)), len(sentences))
    sizes = [len(model.word_pieces.split(sentences[position].words).ids) + 2 for position in order]
    groups = [[order[rank] for rank in ranks] for ranks in batches_by_size(sizes, _BATCH_PIECES)]
    return rng.sample(groups, len(groups))


def word_vectors(model: JointSrl, sentences: Sequence[Sentence]) -> Tensor:
    """The encoder's output. Shape: (total_words, word_dim)"""
    pieces = [model.word_pieces.split(sentence.words) for sentence in sentences]
    return model.encoder(*map(torch.as_tensor, model.word_pieces.windows(pieces)))


def loss(student: JointSrl, teacher: JointSrl, batch: Sequence[Example]) -> Tensor:
    """The student's distance from the teacher, for each piece of a full batch."""
    sentences = [example.sentence for example in batch]
    answer = _network(student, word_vectors(student, sentences))
    with torch.no_grad():
        vectors = np.concatenate([example.vectors for example in batch])
        target = _network(teacher, torch.from_numpy(vectors).float())
        finder = target.finder_logits()
    total = _VECTOR_WEIGHT * (answer.words - target.words).square().mean(dim=1).sum()
    total = total + _FINDER_WEIGHT * _divergence(answer.finder_logits(), finder).sum()

    has_labels = any(sentence.predicates for sentence in sentences)
    if not has_labels:
        sentences = list(_with_predicates(sentences, finder.softmax(dim=1)[:, START]))
    jobs = jobs_of(sentences)
    if has_labels:
        total = total + _sense_loss(student, answer, target, jobs)
    if jobs := [job for job in jobs if student.task.has_roles(job.predicate)]:
        with torch.no_grad():
            target_roles = SpanLogits(*target.role_outputs(jobs))
        roles = SpanLogits(*answer.role_outputs(jobs))
        total = total + _role_loss(roles, target_roles, torch.tensor([job.length for job in jobs]))
        if has_labels:
            assert isinstance(student.tagger, SpanTagger)
            spans = [student.task.gold_spans(job.predicate)[0] for job in jobs]
            total = total + _LABEL_WEIGHT * student.tagger.loss(roles, jobs, spans)
    return total / _BATCH_PIECES


def _network(model: JointSrl, vectors: Tensor) -> TorchNetwork:
    return TorchNetwork(
        model.task, vectors, model.finder, model.sense_head, model.tagger, in_bfloat16=False
    )


def _with_predicates(sentences: Sequence[Sentence], probabilities: Tensor) -> Iterator[Sentence]:
    by_sentence = probabilities.split([len(sentence.words) for sentence in sentences])
    for sentence, word_probabilities in zip(sentences, by_sentence, strict=True):
        indices = (word_probabilities > _LEAST_PREDICATE).nonzero().flatten().tolist()
        yield sentence.with_predicates(list(map(Predicate, indices)))


def _divergence(logits: Tensor, target_logits: Tensor) -> Tensor:
    """The Kullback-Leibler divergence, along the last axis."""
    predicted, target = logits.log_softmax(dim=-1), target_logits.log_softmax(dim=-1)
    return (target.exp() * (target - predicted)).sum(dim=-1)


def _sense_loss(
    student: JointSrl, answer: TorchNetwork, target: TorchNetwork, jobs: Sequence[Job]
) -> Tensor:
    options = list(map(student.task.options, jobs))
    with torch.no_grad():
        target_logits = target.option_logits(jobs, options)
    return _divergence(answer.option_logits(jobs, options), target_logits).sum()


def _role_loss(answer: SpanLogits, target: SpanLogits, lengths: Tensor) -> Tensor:
    is_real = torch.arange(target.heads.shape[1]) < lengths[:, None]
    # Where a span ends matters as much as it is likely to open.
    opens = 1 - target.openings.softmax(dim=-1)[..., OUTSIDE]
    by_word = (
        _divergence(answer.openings, target.openings)
        + opens * _divergence(answer.ends, target.ends)
        + _HEAD_WEIGHT * (answer.heads - target.heads).square()
    )
    return by_word[is_real].sum() + _divergence(answer.classes, target.classes).sum()
