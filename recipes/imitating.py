"""Trains a joint model of spans to give its teacher's vectors and probabilities.

The teacher's encoder runs once, and its vectors are stored. Its heads are cheap, and run each time.
"""

import logging
import random
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from srl_plugin import Predicate, Sentence
from srl_plugin.backends.batching import batches_by_size
from srl_plugin.backends.jobs import Job, jobs_of
from srl_plugin.decoding.tag_set import OUTSIDE
from srl_plugin.joint.exported import ExportedModel
from srl_plugin.joint.task import START
from srl_plugin.plugin.models.joint.model import JointSrl
from srl_plugin.plugin.models.joint.span_tagger import SpanLogits
from srl_plugin.plugin.models.joint.torch_network import TorchNetwork

# How much each part of the loss counts for one word, beside its roles.
_VECTOR_WEIGHT, _FINDER_WEIGHT, _HEAD_WEIGHT = 2.0, 3.0, 0.01
# How much a sentence's own labels count, beside the teacher's probabilities.
_LABEL_WEIGHT = 0.5
# In a sentence without labels, a word that the teacher gives this probability is a predicate.
_LEAST_PREDICATE = 0.3
_BATCH_PIECES = 768
_ENCODER_RATE, _HEAD_RATE = 2e-4, 3e-4
_WARM_UP = 0.03


class Lesson(NamedTuple):
    # For a model of characters, each character is a word.
    sentence: Sentence
    # The teacher's. Shape: (num_words, word_dim), in half precision.
    vectors: np.ndarray


def lessons(teacher: ExportedModel, sentences: Sequence[Sentence]) -> list[Lesson]:
    lengths = [len(sentence.words) for sentence in sentences]

    def of_batch(positions: list[int]) -> list[Lesson]:
        own = [sentences[position] for position in positions]
        vectors = teacher.encode(own).words.astype(np.float16)
        ends = np.cumsum([lengths[position] for position in positions])
        return list(map(Lesson, own, np.split(vectors, ends[:-1])))

    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        batches = pool.map(of_batch, batches_by_size(lengths, 4000))
        return [lesson for batch in batches for lesson in batch]


def batches(model: JointSrl, course: Sequence[Lesson], noise: random.Random) -> list[list[Lesson]]:
    """Shuffled, and each of sentences of about one length."""
    shuffled = noise.sample(list(course), len(course))
    sizes = [len(model.word_pieces.split(lesson.sentence.words).ids) + 2 for lesson in shuffled]
    groups = [
        [shuffled[position] for position in group]
        for group in batches_by_size(sizes, _BATCH_PIECES)
    ]
    return noise.sample(groups, len(groups))


def loss(student: JointSrl, teacher: JointSrl, batch: Sequence[Lesson]) -> Tensor:
    """The student's distance from the teacher, for each piece of a full batch."""
    pieces, sentences = student.word_pieces, [lesson.sentence for lesson in batch]
    windows = pieces.windows([pieces.split(sentence.words) for sentence in sentences])
    answer = _network(student, student.encoder(*map(torch.as_tensor, windows)))
    with torch.no_grad():
        vectors = np.concatenate([lesson.vectors for lesson in batch])
        wanted = _network(teacher, torch.from_numpy(vectors).float())
        finder = wanted.finder_logits()
    total = _VECTOR_WEIGHT * (answer.words - wanted.words).square().mean(dim=1).sum()
    total = total + _FINDER_WEIGHT * _divergence(answer.finder_logits(), finder).sum()

    has_labels = any(sentence.predicates for sentence in sentences)
    if not has_labels:
        sentences = list(_with_predicates(sentences, finder.softmax(dim=1)[:, START]))
    jobs = jobs_of(sentences)
    if has_labels:
        total = total + _sense_loss(student, answer, wanted, jobs)
    if jobs := [job for job in jobs if student.task.has_roles(job.predicate)]:
        with torch.no_grad():
            wanted_roles = SpanLogits(*wanted.role_outputs(jobs))
        roles = SpanLogits(*answer.role_outputs(jobs))
        total = total + _role_loss(roles, wanted_roles, torch.tensor([job.length for job in jobs]))
        if has_labels:
            spans = [student.task.gold_spans(job.predicate)[0] for job in jobs]
            total = total + _LABEL_WEIGHT * student.tagger.loss(roles, jobs, spans)
    return total / _BATCH_PIECES


def _network(model: JointSrl, vectors: Tensor) -> TorchNetwork:
    return TorchNetwork(
        model.task, vectors, model.finder, model.sense_head, model.tagger, in_bfloat16=False
    )


def _with_predicates(sentences: Sequence[Sentence], probabilities: Tensor) -> Iterator[Sentence]:
    by_sentence = probabilities.split([len(sentence.words) for sentence in sentences])
    for sentence, own in zip(sentences, by_sentence, strict=True):
        indices = (own > _LEAST_PREDICATE).nonzero().flatten().tolist()
        yield sentence.with_predicates(list(map(Predicate, indices)))


def _divergence(logits: Tensor, wanted: Tensor) -> Tensor:
    """Kullback and Leibler's, along the last axis."""
    own, target = logits.log_softmax(dim=-1), wanted.log_softmax(dim=-1)
    return (target.exp() * (target - own)).sum(dim=-1)


def _sense_loss(
    student: JointSrl, answer: TorchNetwork, wanted: TorchNetwork, jobs: Sequence[Job]
) -> Tensor:
    options = list(map(student.task.options, jobs))
    with torch.no_grad():
        wanted_logits = wanted.option_logits(jobs, options)
    return _divergence(answer.option_logits(jobs, options), wanted_logits).sum()


def _role_loss(answer: SpanLogits, wanted: SpanLogits, lengths: Tensor) -> Tensor:
    is_real = torch.arange(wanted.heads.shape[1]) < lengths[:, None]
    # Where a span ends matters as much as it is likely to open.
    opens = 1 - wanted.openings.softmax(dim=-1)[..., OUTSIDE]
    by_word = (
        _divergence(answer.openings, wanted.openings)
        + opens * _divergence(answer.ends, wanted.ends)
        + _HEAD_WEIGHT * (answer.heads - wanted.heads).square()
    )
    return by_word[is_real].sum() + _divergence(answer.classes, wanted.classes).sum()


def train(
    student: JointSrl, teacher: JointSrl, steps: Sequence[Sequence[Lesson]], pace: float = 1.0
) -> None:
    """`pace` scales the rates. There is no dropout, since no sentence comes often."""
    student.eval()
    encoder = student.encoder.transformer
    encoder.requires_grad_(True).embeddings.requires_grad_(False)
    heads = [weight for name, weight in student.named_parameters() if "transformer" not in name]
    groups = [{"params": encoder.encoder.parameters(), "lr": _ENCODER_RATE}, {"params": heads}]
    optimizer = torch.optim.AdamW(groups, lr=_HEAD_RATE, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: pace * min((step + 1) / len(steps) / _WARM_UP, 1 - step / len(steps)),
    )
    losses, start = [], time.perf_counter()
    for number, batch in enumerate(steps, 1):
        distance = loss(student, teacher, batch)
        distance.backward()
        nn.utils.clip_grad_norm_(student.parameters(), 1.0, foreach=True)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(distance.item())
        if number % 50 == 0:
            minutes = (time.perf_counter() - start) / 60
            logging.getLogger(__name__).info(
                "step %d of %d, %.1f min: %.3f", number, len(steps), minutes, np.mean(losses[-50:])
            )
