"""How far a joint model of spans is from its teacher's word vectors and probabilities."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from srl_plugin import Predicate, Sentence
from srl_plugin.backends.batching import batches_by_size
from srl_plugin.backends.jobs import Job, jobs_of
from srl_plugin.decoding.tag_set import OUTSIDE
from srl_plugin.joint.task import START
from srl_plugin.plugin.models.joint.event_tagger import STATUS_WEIGHT, EventTagger
from srl_plugin.plugin.models.joint.head_losses import frame_loss
from srl_plugin.plugin.models.joint.model import JointSrl
from srl_plugin.plugin.models.joint.span_tagger import SpanLogits, SpanTagger
from srl_plugin.plugin.models.joint.torch_network import TorchNetwork
from srl_plugin.plugin.modules.losses import IGNORED, summed_cross_entropy
from srl_plugin.plugin.modules.precision import fast_products

# How much each part of the loss counts for one word, beside its roles.
_VECTOR_WEIGHT, _FINDER_WEIGHT, _HEAD_WEIGHT, _ENTITY_WEIGHT = 2.0, 3.0, 0.01, 0.5
# How much a sentence's own labels count, beside the teacher's probabilities.
_LABEL_WEIGHT = 0.5
# In a sentence without labels, a word that the teacher gives this probability is a predicate.
_LEAST_PREDICATE = 0.3
_BATCH_PIECES = 768
_NUM_SPAN_OUTPUTS = len(SpanLogits._fields)


class Example(NamedTuple):
    """A sentence to learn from. Of its labels, those with a score are a model's own guesses."""

    # For a model of characters, each character is a word.
    sentence: Sentence
    # The teacher's. Shape: (num_words, word_dim)
    vectors: np.ndarray


def examples_of(sentences: Sequence[Sentence], vectors: np.ndarray) -> list[Example]:
    """Give each sentence its rows of `vectors`, whose shape is (total_words, word_dim)."""
    ends = np.cumsum([len(sentence.words) for sentence in sentences])
    assert ends[-1] == len(vectors), "the teacher must read each word as one"
    return list(map(Example, sentences, np.split(vectors, ends[:-1])))


def batches(
    model: JointSrl, sentences: Sequence[Sentence], rng: random.Random, size: int = _BATCH_PIECES
) -> list[list[int]]:
    """The positions of the sentences, in shuffled batches of about one length each."""
    order = rng.sample(range(len(sentences)), len(sentences))
    sizes = [len(model.word_pieces.split(sentences[position].words).ids) + 2 for position in order]
    groups = [[order[rank] for rank in ranks] for ranks in batches_by_size(sizes, size)]
    return rng.sample(groups, len(groups))


def word_vectors(model: JointSrl, sentences: Sequence[Sentence]) -> Tensor:
    """The encoder's output. Shape: (total_words, word_dim)"""
    pieces = [model.word_pieces.split(sentence.words) for sentence in sentences]
    return model.encoder(*map(torch.as_tensor, model.word_pieces.windows(pieces)))


def teacher_network(teacher: JointSrl, batch: Sequence[Example], in_bfloat16: bool) -> TorchNetwork:
    vectors = np.concatenate([example.vectors for example in batch])
    return teacher.network_of(torch.from_numpy(vectors).float(), in_bfloat16)


def loss(
    student: JointSrl,
    teacher: JointSrl,
    batch: Sequence[Example],
    projection: nn.Module | None = None,
    in_bfloat16: bool = False,
) -> Tensor:
    """The student's distance from the teacher, for each piece of a full batch.

    projection: from the student's word vectors to the teacher's, where their sizes differ.
    """
    sentences = [example.sentence for example in batch]
    with fast_products(torch.device("cpu"), in_bfloat16):
        words = word_vectors(student, sentences).float()
        projected = projection(words) if projection else words
    answer = student.network_of(words, in_bfloat16)
    with torch.no_grad():
        target = teacher_network(teacher, batch, in_bfloat16)
        finder = target.finder_logits()
    total = _VECTOR_WEIGHT * nn.functional.mse_loss(projected.float(), target.words) * len(words)
    total = total + _FINDER_WEIGHT * _divergence(answer.finder_logits(), finder).sum()

    jobs = jobs_of(list(_with_predicates(sentences, finder.softmax(dim=1)[:, START])))
    if jobs and student.task.sense_ids:
        total = total + _sense_loss(student, answer, target, jobs)
    total = total + frame_loss(student.links, answer, jobs)
    if jobs := [job for job in jobs if student.task.has_roles(job.predicate)]:
        with torch.no_grad():
            target_outputs = target.role_outputs(jobs)
        outputs = answer.role_outputs(jobs)
        total = total + _tagger_loss(outputs, target_outputs, jobs)
        total = total + _LABEL_WEIGHT * _label_loss(student, outputs, jobs)
    return total / _BATCH_PIECES


def _with_predicates(sentences: Sequence[Sentence], probabilities: Tensor) -> Iterator[Sentence]:
    by_sentence = probabilities.split([len(sentence.words) for sentence in sentences])
    for sentence, word_probabilities in zip(sentences, by_sentence, strict=True):
        if sentence.is_annotated:
            yield sentence
            continue
        scores = enumerate(word_probabilities.tolist())
        yield sentence.with_predicates(
            [Predicate(index, score=score) for index, score in scores if score > _LEAST_PREDICATE]
        )


def _divergence(logits: Tensor, target_logits: Tensor) -> Tensor:
    """The Kullback-Leibler divergence, along the last axis."""
    predicted, target = logits.float().log_softmax(-1), target_logits.float().log_softmax(-1)
    return (target.exp() * (target - predicted)).sum(dim=-1)


def _sense_loss(
    student: JointSrl, answer: TorchNetwork, target: TorchNetwork, jobs: Sequence[Job]
) -> Tensor:
    """A sense that is known is learned in place of the teacher's, who may never have seen it."""
    options = [student.task.options(job, is_training=True) for job in jobs]
    with torch.no_grad():
        target_logits = target.padded_logits("senses", jobs, options)
    logits = answer.padded_logits("senses", jobs, options)
    known = []
    for job, choices in zip(jobs, options, strict=True):
        right = student.task.gold_option(job.predicate, choices)
        known.append(IGNORED if right is None or job.predicate.sense_score else right)
    shares = torch.tensor([1.0 if right == IGNORED else _LABEL_WEIGHT for right in known])
    return (shares * _divergence(logits, target_logits)).sum() + summed_cross_entropy(logits, known)


def _tagger_loss(
    outputs: Sequence[Tensor], target_outputs: Sequence[Tensor], jobs: Sequence[Job]
) -> Tensor:
    answer = SpanLogits(*outputs[:_NUM_SPAN_OUTPUTS])
    target = SpanLogits(*target_outputs[:_NUM_SPAN_OUTPUTS])
    lengths = torch.tensor([job.length for job in jobs])
    is_real = torch.arange(target.heads.shape[1]) < lengths[:, None]
    # Where a span ends matters as much as it is likely to open.
    opens = 1 - target.openings.float().softmax(dim=-1)[..., OUTSIDE]
    by_word = (
        _divergence(answer.openings, target.openings)
        + opens * _divergence(answer.ends, target.ends)
        + _HEAD_WEIGHT * (answer.heads - target.heads).square()
    )
    total = _divergence(answer.classes, target.classes).sum()
    if len(outputs) > _NUM_SPAN_OUTPUTS:
        events = zip(outputs[_NUM_SPAN_OUTPUTS:], target_outputs[_NUM_SPAN_OUTPUTS:], strict=True)
        statuses, negation, sources, entities = (_divergence(*pair) for pair in events)
        has_source = 1 - _no_source(target_outputs[-2], jobs)
        sources = sources[:, 0] + has_source * sources[:, 1]
        total = total + (STATUS_WEIGHT * statuses + negation + STATUS_WEIGHT * sources).sum()
        by_word = by_word + _ENTITY_WEIGHT * _coverage(opens, target.ends) * entities
    return total + by_word[is_real].sum()


def _no_source(source_logits: Tensor, jobs: Sequence[Job]) -> Tensor:
    firsts = source_logits[:, 0].float().softmax(dim=-1)
    return firsts[range(len(jobs)), [job.predicate.index for job in jobs]]


def _coverage(opens: Tensor, end_logits: Tensor) -> Tensor:
    """The probability that each word is in an argument. The teacher knows no other's entities."""
    ends = end_logits.softmax(dim=-1)
    reaches = (1 - ends.cumsum(dim=-1) + ends).triu()
    return (opens.unsqueeze(1) @ reaches).squeeze(1).clamp(0, 1)


def _label_loss(student: JointSrl, outputs: Sequence[Tensor], jobs: Sequence[Job]) -> Tensor:
    """On the sentences' own roles, and on whatever they say of events."""
    assert isinstance(student.tagger, SpanTagger)
    total = student.no_loss()
    if rows := [row for row, job in enumerate(jobs) if job.predicate.score is None]:
        labelled = [jobs[row] for row in rows]
        spans = [student.task.gold_spans(job.predicate)[0] for job in labelled]
        span_outputs = [output[rows] for output in outputs[:_NUM_SPAN_OUTPUTS]]
        total = SpanTagger.loss(student.tagger, span_outputs, labelled, spans)
    if isinstance(student.tagger, EventTagger):
        total = total + student.tagger.event_loss(outputs, jobs)
    return total
