"""Starting a joint model from an archive's weights, though its labels may differ."""

import logging
from typing import TYPE_CHECKING

from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive
from torch import Tensor

from srl_plugin.plugin.dataset_readers import vocabulary

if TYPE_CHECKING:
    from srl_plugin.plugin.models.joint.model import JointSrl


def copy_weights(model: "JointSrl", archive: str) -> None:
    """Weights are matched by name, and rows by label. What the archive lacks stays as it is."""
    source = load_archive(archive).model
    if type(source) is not type(model):
        raise ConfigurationError(f"{archive} is no joint_srl archive")
    if source.blueprint.tokenizer != model.blueprint.tokenizer:
        raise ConfigurationError(f"{archive} has another encoder than this config")
    if model.blueprint.frames:
        # Its own encoder may still have random weights.
        model.sense_head.names = model.name_vectors(source.encoder)

    stored = source.state_dict()
    if source.blueprint.frames != model.blueprint.frames:
        stored = {name: stored[name] for name in stored if not name.startswith("sense_head")}
    old_labels, new_labels = _row_labels(source), _row_labels(model)
    for name, weight in model.state_dict().items():
        if name not in stored:
            continue
        layer = name.removesuffix(".weight").removesuffix(".bias")
        first_fixed_axis = 1 if layer in new_labels else 0
        if stored[name].shape[first_fixed_axis:] != weight.shape[first_fixed_axis:]:
            raise ConfigurationError(f"{archive} has another size than this config for {name}")
        if layer in new_labels:
            _copy_rows(stored[name], old_labels[layer], weight, new_labels[layer])
        else:
            weight.copy_(stored[name])
    logging.getLogger(__name__).info("Starting from the weights of %s", archive)


def _copy_rows(old: Tensor, old_labels: list[str], new: Tensor, new_labels: list[str]) -> None:
    old_row_of = {label: row for row, label in enumerate(old_labels)}
    for row, label in enumerate(new_labels):
        if label in old_row_of:
            new[row] = old[old_row_of[label]]


def _row_labels(model: "JointSrl") -> dict[str, list[str]]:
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
