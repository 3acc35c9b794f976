"""The joint model's losses for predicates, senses, frames and BIO tags. Each is summed."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from srl_plugin.annotation import bio
from srl_plugin.annotation.sentence import Argument, Sentence
from srl_plugin.backends.jobs import Job
from srl_plugin.joint import characters
from srl_plugin.joint.frame_links import FrameLinks
from srl_plugin.joint.frames import FrameTask
from srl_plugin.joint.task import LATER, NOTHING, START, Task
from srl_plugin.plugin.models.joint.torch_network import TorchNetwork
from srl_plugin.plugin.modules.losses import IGNORED, summed_cross_entropy, summed_set_loss


def finder_loss(task: Task, logits: Tensor, gold: Sequence[Sentence]) -> Tensor:
    if isinstance(task, characters.CharacterTask):
        allowed = np.concatenate([characters.finder_targets(sentence) for sentence in gold])
        return summed_set_loss(logits, torch.as_tensor(allowed, device=logits.device))
    kinds = [kind for sentence in gold for kind in _finder_targets(task, sentence)]
    return summed_cross_entropy(logits, kinds)


def _finder_targets(task: Task, sentence: Sentence) -> list[int]:
    # FrameNet's exemplars mark words that its full text would pass over.
    if isinstance(task, FrameTask) and task.is_example(sentence):
        return [IGNORED] * len(sentence.words)
    words = zip(sentence.settled_words(), task.possible_words(sentence), strict=True)
    kinds = [
        NOTHING if is_settled and is_possible else IGNORED for is_settled, is_possible in words
    ]
    targets = [task.predicate_words(predicate) for predicate in sentence.predicates]
    for index in (index for indices in targets for index in indices):
        kinds[index] = LATER
    for indices in targets:
        kinds[indices[0]] = START
    return kinds


def sense_loss(task: Task, network: TorchNetwork, jobs: Sequence[Job], is_training: bool) -> Tensor:
    options = [task.options(job, is_training) for job in jobs]
    right = map(task.gold_option, (job.predicate for job in jobs), options)
    gold = [IGNORED if number is None else number for number in right]
    return summed_cross_entropy(network.padded_logits("senses", jobs, options), gold)


def frame_loss(links: FrameLinks | None, network: TorchNetwork, jobs: Sequence[Job]) -> Tensor:
    """A predicate with no frame is passed over, since a model leaves out those that it doubts."""
    framed, options, gold = [], [], []
    for job in jobs:
        frame = job.predicate.frame
        choices = links.options(job.predicate, job.sentence.words) if links and frame else None
        if choices and frame in choices.names:
            framed.append(job)
            options.append(choices)
            gold.append(choices.names.index(frame))
    if not framed:
        return network.words.new_zeros(())
    return summed_cross_entropy(network.padded_logits("frames", framed, options), gold)


def tag_loss(
    task: Task, logits: Tensor, jobs: Sequence[Job], gold_spans: Sequence[Sequence[Argument]]
) -> Tensor:
    gold = []
    for job, spans in zip(jobs, gold_spans, strict=True):
        tags = bio.spans_to_tags(spans, job.length)
        if isinstance(task, FrameTask) and job.predicate.sense is None:
            tags = []
        # A label that training never saw has no output to be scored on.
        tag_ids = task.tags_of(job.predicate.sense).tag_ids
        gold += [tag_ids.get(tag, IGNORED) for tag in tags]
        gold += [IGNORED] * (logits.shape[1] - len(tags))
    return summed_cross_entropy(logits.flatten(0, 1), gold)
