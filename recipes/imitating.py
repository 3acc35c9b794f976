"""Trains a joint model of characters to give its teacher's vectors and probabilities.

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
from srl_plugin.decoding.tag_set import OUTSIDE
from srl_plugin.joint.exported import ExportedModel
from srl_plugin.joint.task import START
from srl_plugin.labelling.batching import batches_by_size
from srl_plugin.labelling.jobs import jobs_of
from srl_plugin.plugin.models.joint.model import JointSrl
from srl_plugin.plugin.models.joint.span_tagger import SpanLogits
from srl_plugin.plugin.models.joint.torch_network import TorchNetwork

# How much each part of the loss counts for one character, beside its roles.
_VECTOR_WEIGHT, _FINDER_WEIGHT, _HEAD_WEIGHT = 2.0, 3.0, 0.01
# A character that the teacher gives this probability is taught as a predicate.
_LEAST_PREDICATE = 0.3
_BATCH_CHARACTERS = 768
_ENCODER_RATE, _HEAD_RATE = 2e-4, 3e-4
_WARM_UP = 0.03


class Lesson(NamedTuple):
    characters: tuple[str, ...]
    # The teacher's. Shape: (num_characters, word_dim), in half precision.
    vectors: np.ndarray


def lessons(teacher: ExportedModel, sentences: Sequence[tuple[str, ...]]) -> list[Lesson]:
    def of_batch(positions: list[int]) -> list[Lesson]:
        own = [sentences[position] for position in positions]
        vectors = teacher.encode(list(map(Sentence, own))).words.astype(np.float16)
        return list(map(Lesson, own, np.split(vectors, np.cumsum(list(map(len, own)))[:-1])))

    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        batches = pool.map(of_batch, batches_by_size(list(map(len, sentences)), 4000))
        return [lesson for batch in batches for lesson in batch]


def batches(course: Sequence[Lesson], noise: random.Random) -> list[list[Lesson]]:
    """Shuffled, and each of sentences of about one length."""
    shuffled = noise.sample(list(course), len(course))
    sizes = [len(lesson.characters) + 2 for lesson in shuffled]
    groups = [
        [shuffled[position] for position in group]
        for group in batches_by_size(sizes, _BATCH_CHARACTERS)
    ]
    return noise.sample(groups, len(groups))


def loss(student: JointSrl, teacher: JointSrl, batch: Sequence[Lesson]) -> Tensor:
    """The student's distance from the teacher, for each character of a full batch."""
    pieces = student.word_pieces
    windows = pieces.windows([pieces.split(lesson.characters) for lesson in batch])
    answer = _network(student, student.encoder(*map(torch.as_tensor, windows)))
    with torch.no_grad():
        vectors = np.concatenate([lesson.vectors for lesson in batch])
        wanted = _network(teacher, torch.from_numpy(vectors).float())
        finder = wanted.finder_logits()
    total = _VECTOR_WEIGHT * (answer.words - wanted.words).square().mean(dim=1).sum()
    total = total + _FINDER_WEIGHT * _divergence(answer.finder_logits(), finder).sum()
    if jobs := jobs_of(list(_with_predicates(batch, finder.softmax(dim=1)[:, START]))):
        with torch.no_grad():
            roles = SpanLogits(*wanted.role_outputs(jobs))
        lengths = torch.tensor([job.length for job in jobs])
        total = total + _role_loss(SpanLogits(*answer.role_outputs(jobs)), roles, lengths)
    return total / _BATCH_CHARACTERS


def _network(model: JointSrl, vectors: Tensor) -> TorchNetwork:
    return TorchNetwork(
        model.task, vectors, model.finder, model.sense_head, model.tagger, in_bfloat16=False
    )


def _with_predicates(batch: Sequence[Lesson], probabilities: Tensor) -> Iterator[Sentence]:
    by_lesson = probabilities.split([len(lesson.characters) for lesson in batch])
    for lesson, own in zip(batch, by_lesson, strict=True):
        indices = (own > _LEAST_PREDICATE).nonzero().flatten().tolist()
        yield Sentence(lesson.characters, tuple(map(Predicate, indices)))


def _divergence(logits: Tensor, wanted: Tensor) -> Tensor:
    """Kullback and Leibler's, along the last axis."""
    own, target = logits.log_softmax(dim=-1), wanted.log_softmax(dim=-1)
    return (target.exp() * (target - own)).sum(dim=-1)


def _role_loss(answer: SpanLogits, wanted: SpanLogits, lengths: Tensor) -> Tensor:
    is_real = torch.arange(wanted.heads.shape[1]) < lengths[:, None]
    # Where a span ends matters as much as it is likely to open.
    opens = 1 - wanted.openings.softmax(dim=-1)[..., OUTSIDE]
    by_character = (
        _divergence(answer.openings, wanted.openings)
        + opens * _divergence(answer.ends, wanted.ends)
        + _HEAD_WEIGHT * (answer.heads - wanted.heads).square()
    )
    return by_character[is_real].sum() + _divergence(answer.classes, wanted.classes).sum()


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
