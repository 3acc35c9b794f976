"""The stage that gives a BERT shorter hidden states, which shrinks every one of its matrices.

The narrow model starts from the principal components of the embeddings. From the bottom up, each
sublayer gets by least squares the weights that compute the wide model's queries, keys, values or
units from the narrow state. What it then adds to that state is fitted to the wide sublayer's sum:

    narrow state + features @ weights  =  scale * wide sum @ projection

The projection is the orthogonal one that is nearest to the best linear fit. It must keep lengths,
since layer normalisation divides by them: with any other, half of the accuracy is lost.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from recipes.common import models
from recipes.common.refitting import fitted, ids_by_length, layers_of, linear, rows
from recipes.common.stages import Workspace
from srl_plugin import Sentence, formats
from srl_plugin.errors import SrlError
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.models.joint.model import JointSrl
from srl_plugin.storage.runs import ARCHIVE

_ROUNDS = 2
_TABLES = ("word_embeddings", "position_embeddings", "token_type_embeddings")


class Settings(NamedTuple):
    # The length of a hidden state. A layer can have as many heads as fit into it.
    size: int
    # How many sentences the weights are fitted on.
    sample_size: int


def narrow(workspace: Workspace, source: Path, data: Path, settings: Settings) -> Path:
    """A narrower copy of a span model's archive. `data` is srl_jsonl, with or without labels."""
    settings = workspace.overridden("narrowing", settings)

    def build(folder: Path) -> None:
        sentences = list(formats.read(data, "srl_jsonl"))
        sample = random.Random(0).sample(sentences, min(settings.sample_size, len(sentences)))
        model = _narrowed(models.load(source), sample, settings.size)
        models.write_archive(source, folder / ARCHIVE, model)

    return workspace.stage("narrowing", [source, data, settings], build) / ARCHIVE


@torch.no_grad()
def _narrowed(wide: JointSrl, sample: Sequence[Sentence], size: int) -> JointSrl:
    plan = replace(wide.blueprint, encoder=_narrow_config(wide, size))
    model = JointSrl(vocabulary.vocabulary_of(plan, wide.task.labels)).eval()
    ids = ids_by_length(wide, sample)
    embeddings = model.encoder.transformer.embeddings
    wide_embeddings = wide.encoder.transformer.embeddings
    wide_states = list(map(wide_embeddings, ids))
    _fit_embeddings(embeddings, wide_embeddings, rows(wide_states))
    states = list(map(embeddings, ids))
    for layer, original in zip(layers_of(model), layers_of(wide), strict=True):
        attention, wide_attention = layer.attention, original.attention
        decoder = fitted(rows(states), rows(wide_states))
        for name in ("query", "key", "value"):
            setattr(attention.self, name, _after(decoder, getattr(wide_attention.self, name)))
        contexts = [attention.self(part)[0] for part in states]
        output = wide_attention.output
        sums = [part + output.dense(wide_attention.self(part)[0]) for part in wide_states]
        attention.output.dense = _update(rows(states), rows(contexts), rows(sums))
        wide_states = list(map(output.LayerNorm, sums))
        states = list(map(attention.output, contexts, states))

        decoder = fitted(rows(states), rows(wide_states))
        layer.intermediate.dense = _after(decoder, original.intermediate.dense)
        units = layer.intermediate(rows(states))
        sums = [part + original.output.dense(original.intermediate(part)) for part in wide_states]
        layer.output.dense = _update(rows(states), units, rows(sums))
        wide_states = list(map(original.output.LayerNorm, sums))
        states = list(map(layer.feed_forward_chunk, states))

    model.encoder.layer_logits.copy_(wide.encoder.layer_logits)
    _copy_heads(model, wide, fitted(_vectors(model, ids), _vectors(wide, ids)))
    return model


def _narrow_config(wide: JointSrl, size: int) -> dict[str, Any]:
    attentions = [layer.attention.self for layer in layers_of(wide)]
    head_size = attentions[0].attention_head_size
    counts = [attention.num_attention_heads for attention in attentions]
    if size % head_size or size < max(counts) * head_size:
        raise SrlError(
            f"the size must be a multiple of {head_size}, and at least {max(counts) * head_size} "
            f"for a layer with {max(counts)} heads"
        )
    most = size // head_size
    return wide.blueprint.encoder | {
        "hidden_size": size,
        "num_attention_heads": most,
        "pruned_heads": {layer: list(range(count, most)) for layer, count in enumerate(counts)},
    }


def _fit_embeddings(embeddings: Any, wide: Any, wide_states: Tensor) -> None:
    """The components are of the sample's states and of all word pieces, so that rare ones count."""
    pieces = wide.LayerNorm(wide.word_embeddings.weight)
    covariance = torch.cov(wide_states.T) + torch.cov(pieces.T)
    components = torch.linalg.eigh(covariance).eigenvectors[:, -len(embeddings.LayerNorm.weight) :]
    # A rotation spreads the variance evenly over the state, which suits 8-bit products.
    rotation = nn.init.orthogonal_(torch.empty(2 * components.shape[1:]), 1, torch.manual_seed(0))
    for name in _TABLES:
        table = getattr(wide, name).weight
        centred = table - table.mean(dim=1, keepdim=True)
        getattr(embeddings, name).weight.copy_(
            (centred * wide.LayerNorm.weight) @ components @ rotation
        )


def _after(first: nn.Linear, second: nn.Linear) -> nn.Linear:
    return linear(second.weight @ first.weight, second(first.bias))


def _update(states: Tensor, features: Tensor, wide_sums: Tensor) -> nn.Linear:
    """A sublayer's output, which brings `states` nearest to a projection of `wide_sums`."""
    targets = wide_sums - wide_sums.mean(dim=1, keepdim=True)
    sums = torch.cat([states, features], dim=1)
    for _ in range(_ROUNDS):
        decoder = fitted(sums, targets).weight[:, : states.shape[1]]
        left, scales, right = torch.linalg.svd(decoder, full_matrices=False)
        update = fitted(features, targets @ (left @ right) / scales.median() - states)
        sums = states + update(features)
    return update


def _vectors(model: JointSrl, ids: Sequence[Tensor]) -> Tensor:
    """The encoder's output, with each piece as a word."""
    vectors = []
    for part in ids:
        positions = torch.arange(part.numel())
        vectors.append(model.encoder(part, None, positions, positions))
    return torch.cat(vectors)


def _copy_heads(model: JointSrl, wide: JointSrl, decoder: nn.Linear) -> None:
    """A layer that reads a word's vector has it first among its inputs, and now decodes it."""
    wide_size = len(decoder.weight)
    weights, wide_weights = model.state_dict(), wide.state_dict()
    names = [name for name in weights if not name.startswith(("encoder.", "syntax."))]
    for name in names:
        if weights[name].shape == wide_weights[name].shape:
            weights[name].copy_(wide_weights[name])
    for name in names:
        if weights[name].shape != wide_weights[name].shape:
            of_word, others = wide_weights[name].tensor_split([wide_size], dim=1)
            weights[name].copy_(torch.cat([of_word @ decoder.weight, others], dim=1))
            weights[name.removesuffix("weight") + "bias"].add_(of_word @ decoder.bias)
