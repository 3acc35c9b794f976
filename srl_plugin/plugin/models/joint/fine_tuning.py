"""Starting a joint model from an archive's weights, though its labels may differ."""

import logging
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive

from srl_plugin.plugin.dataset_readers import vocabulary


def copy_weights(model: Any, archive: str) -> None:
    """Weights are matched by name, and rows by label. What the archive lacks stays as it is."""
    source = load_archive(archive).model
    if type(source) is not type(model):
        raise ConfigurationError(f"{archive} is no joint_srl archive")
    if source.blueprint.tokenizer != model.blueprint.tokenizer:
        raise ConfigurationError(f"{archive} has another encoder than this config")
    stored, stored_labels, labels = source.state_dict(), _row_labels(source), _row_labels(model)
    is_same_task = source.blueprint.frames == model.blueprint.frames
    if model.blueprint.frames:
        # Its own encoder may still have random weights.
        model.sense_head.names = model.name_vectors(source.encoder)
    for name, weight in model.state_dict().items():
        layer = name if name in labels else name.rpartition(".")[0]
        if name not in stored or (name.startswith("sense_head") and not is_same_task):
            continue
        if stored[name].shape[layer in labels :] != weight.shape[layer in labels :]:
            raise ConfigurationError(f"{archive} has another size than this config for {name}")
        if layer in labels:
            row_of = {label: row for row, label in enumerate(stored_labels[layer])}
            kept = [row for row, label in enumerate(labels[layer]) if label in row_of]
            weight[kept] = stored[name][[row_of[labels[layer][row]] for row in kept]]
        else:
            weight.copy_(stored[name])
    logging.getLogger(__name__).info("Starting from the weights of %s", archive)


def _row_labels(model: Any) -> dict[str, list[str]]:
    """The layers that have a row for each label."""
    senses = ["", *model.task.labels.senses]
    return {
        # The two encoders may be cut to different depths.
        "encoder.layer_logits": list(map(str, range(len(model.encoder.layer_logits)))),
        "sense_head.senses": senses,
        "sense_head.names": senses,
        "tagger.frames": senses,
        "tagger.output": model.task.tag_set.tags,
        "syntax.tags": vocabulary.listed(model.vocab, vocabulary.POS),
    }
