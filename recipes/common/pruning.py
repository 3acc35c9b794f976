"""The stage that takes attention heads and feed-forward units out of a BERT, and refits the rest.

Each sublayer adds `features @ weights` to its input. From the bottom up, it keeps some features,
and gets by least squares the weights that bring its output nearest the teacher's. So it also makes
up for what the layers below it lost. The units that stay are chosen one at a time, each for the
error that it removes, where error is measured by how much the loss depends on each direction.
"""

import copy
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from recipes.common import models
from recipes.common.distillation_loss import batches, examples_of, loss, word_vectors
from recipes.common.refitting import fitted, ids_by_length, layers_of, linear, moments, rows
from recipes.common.stages import Workspace
from srl_plugin import Sentence, formats
from srl_plugin.errors import SrlError
from srl_plugin.plugin.models.joint.model import JointSrl
from srl_plugin.storage.runs import ARCHIVE

_FEWEST_HEADS = 2
_DROPOUT = 0.1


class Settings(NamedTuple):
    # How many attention heads stay in all, and how many feed-forward units in each layer.
    num_heads: int
    width: int
    # How many sentences the weights are refitted on.
    sample_size: int
    # The most heads in one layer.
    layer_heads: int = 12


class Importance(NamedTuple):
    # Shape: (num_layers, num_heads)
    heads: Tensor
    # The mean outer product of the gradient at each layer's output. Shape: (num_layers, dim, dim)
    directions: Tensor


def prune(workspace: Workspace, source: Path, data: Path, settings: Settings) -> Path:
    """A pruned copy of a span model's archive. `data` is srl_jsonl, with or without labels."""
    settings = workspace.overridden("pruning", settings)

    def build(folder: Path) -> None:
        student = _pruned(models.load(source), list(formats.read(data, "srl_jsonl")), settings)
        config = student.encoder.transformer.config
        sizes = {"intermediate_size": config.intermediate_size, "pruned_heads": config.pruned_heads}
        encoder = {**student.blueprint.encoder, **sizes}
        models.rewrite_archive(source, folder / ARCHIVE, student.state_dict(), encoder=encoder)

    return workspace.stage("pruning", [source, data, settings], build) / ARCHIVE


def _pruned(teacher: JointSrl, sentences: Sequence[Sentence], settings: Settings) -> JointSrl:
    config = teacher.encoder.transformer.config
    all_heads = config.num_hidden_layers * config.num_attention_heads
    if config.pruned_heads:
        raise SrlError("the model to prune has been pruned already")
    if settings.num_heads > all_heads or settings.width > config.intermediate_size:
        raise SrlError(
            f"the model to prune has only {all_heads} heads and a width of "
            f"{config.intermediate_size}; lower num_heads and width"
        )
    student, rng = copy.deepcopy(teacher), random.Random(0)
    torch.manual_seed(0)
    sample_size = min(settings.sample_size, len(sentences))
    # A backward pass costs more than a forward one, so importance is measured on fewer sentences.
    importance = _importance(student, teacher, rng.sample(sentences, (sample_size + 1) // 2), rng)
    sample = rng.sample(sentences, sample_size)
    _prune_and_refit(student, teacher, sample, importance, settings)
    return student


def _importance(
    student: JointSrl, teacher: JointSrl, sample: Sequence[Sentence], rng: random.Random
) -> Importance:
    """How much the distillation loss depends on each head and direction.

    `student` is still a copy of the teacher, so dropout supplies the errors.
    """
    config, layers = student.encoder.transformer.config, layers_of(student)
    heads = torch.zeros(len(layers), config.num_attention_heads)
    directions = torch.zeros(len(layers), config.hidden_size, config.hidden_size)
    contexts: list[Tensor] = []
    outputs: list[Tensor] = []
    hooks = []
    for layer in layers:
        attention, feed_forward = layer.attention.output.dense, layer.output.dense
        hooks.append(
            attention.register_forward_hook(lambda _, given, __: contexts.append(given[0]))
        )
        hooks.append(feed_forward.register_forward_hook(lambda _, __, out: outputs.append(out)))
    for module in student.modules():
        if isinstance(module, nn.Dropout):
            module.p = _DROPOUT
    student.train().requires_grad_(True)
    for positions in batches(teacher, sample, rng):
        sentences = [sample[position] for position in positions]
        with torch.no_grad():
            batch = examples_of(sentences, word_vectors(teacher, sentences).numpy())
        gradients = torch.autograd.grad(loss(student, teacher, batch), contexts + outputs)
        for number, context in enumerate(contexts):
            effect = (context.detach() * gradients[number]).unflatten(2, (heads.shape[1], -1))
            heads[number] += effect.sum(dim=(1, 3)).abs().sum(dim=0)
            gradient = gradients[len(layers) + number].flatten(0, 1)
            directions[number] += gradient.T @ gradient
        del contexts[:], outputs[:]
    for hook in hooks:
        hook.remove()
    student.eval()
    return Importance(heads, directions)


@torch.no_grad()
def _prune_and_refit(
    student: JointSrl,
    teacher: JointSrl,
    sample: Sequence[Sentence],
    importance: Importance,
    settings: Settings,
) -> None:
    transformer = student.encoder.transformer
    transformer.prune_heads(_heads_to_drop(importance.heads, settings))
    transformer.config.intermediate_size = settings.width
    # The hidden states are one tensor for each length of sentence, so that nothing is padded.
    states = [transformer.embeddings(ids) for ids in ids_by_length(teacher, sample)]
    teacher_states = states
    for layer, original, directions in zip(
        layers_of(student), layers_of(teacher), importance.directions, strict=True
    ):
        attention = original.attention
        sums = [part + attention.output.dense(attention.self(part)[0]) for part in teacher_states]
        contexts = [layer.attention.self(part)[0] for part in states]
        layer.attention.output.dense = fitted(rows(contexts), rows(sums) - rows(states))
        states = list(map(layer.attention.output, contexts, states))
        teacher_states = list(map(attention.output.LayerNorm, sums))

        sums = [
            part + original.output.dense(original.intermediate(part)) for part in teacher_states
        ]
        features, targets = layer.intermediate(rows(states)), rows(sums) - rows(states)
        kept = _best_units(features, targets, directions, settings.width)
        dense = layer.intermediate.dense
        layer.intermediate.dense = linear(dense.weight[kept], dense.bias[kept])
        layer.output.dense = fitted(features[:, kept], targets)
        states = list(map(layer.feed_forward_chunk, states))
        teacher_states = list(map(original.output.LayerNorm, sums))


def _heads_to_drop(scores: Tensor, settings: Settings) -> dict[int, list[int]]:
    # Errors grow on their way up, so the low layers seem to matter more than they do once refitted.
    scores = scores / scores.mean(dim=1, keepdim=True).sqrt()
    scores = scores.scatter(1, scores.topk(_FEWEST_HEADS).indices, torch.inf)
    scores = scores.scatter(1, scores.argsort(descending=True)[:, settings.layer_heads :], -1)
    least = scores.flatten().topk(settings.num_heads).values[-1].clamp(min=0)
    return {layer: (row < least).nonzero().flatten().tolist() for layer, row in enumerate(scores)}


def _best_units(features: Tensor, targets: Tensor, directions: Tensor, count: int) -> list[int]:
    """Forward selection: after each choice, what that unit explains is taken from the others."""
    covariance, with_targets = moments(features, targets)
    metric = directions / directions.diagonal().mean() + 0.1 * torch.eye(len(directions))
    with_targets = with_targets @ torch.linalg.cholesky(metric)
    kept: list[int] = []
    for _ in range(count):
        gains = with_targets.square().sum(dim=1) / covariance.diagonal().clamp(min=1e-6)
        gains[kept] = -1
        kept.append(best := int(gains.argmax()))
        shares = covariance[:, best] / covariance[best, best]
        with_targets.addr_(shares, with_targets[best].clone(), alpha=-1)
        covariance.addr_(shares, covariance[best].clone(), alpha=-1)
    return sorted(kept)
