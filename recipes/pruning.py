"""Narrows the feed-forward layers of a BERT-like joint model, which do most of its work."""

import random
from pathlib import Path

import torch
from allennlp.data import Batch
from allennlp.models import load_archive

from recipes.stages import rewrite_archive


def prune(source: Path, data: Path, width: int, output: Path) -> None:
    """Keeps the units whose removal would change the loss most, to first order."""
    archive = load_archive(source)
    model, layers = archive.model.train(), archive.model.encoder.transformer.encoder.layer
    instances = random.Random(0).sample(list(archive.dataset_reader.read(str(data))), 640)
    importance = torch.zeros(len(layers), layers[0].intermediate.dense.out_features)
    for first in range(0, len(instances), 16):
        batch = Batch(instances[first : first + 16])
        batch.index_instances(model.vocab)
        model.zero_grad()
        model(**batch.as_tensor_dict())["loss"].backward()
        for row, layer in zip(importance, layers, strict=True):
            weight = layer.output.dense.weight
            row += (weight.detach() * weight.grad).sum(dim=0).abs()

    weights = model.state_dict()
    for number, kept in enumerate(importance.topk(width).indices):
        layer = f"encoder.transformer.encoder.layer.{number}."
        for name, axis in (
            ("intermediate.dense.weight", 0),
            ("intermediate.dense.bias", 0),
            ("output.dense.weight", 1),
        ):
            weights[layer + name] = weights[layer + name].index_select(axis, kept)
    encoder = {**model.blueprint.encoder, "intermediate_size": width}
    rewrite_archive(source, output, weights, {"encoder": encoder})
