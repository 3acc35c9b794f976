"""Starting a joint model from an archive's or an export's weights, though its labels may differ."""

import json
import logging

from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive
from torch import Tensor

from srl_plugin import pretrained
from srl_plugin.decoding.calibration import Calibration
from srl_plugin.joint import exported
from srl_plugin.joint.frame_spans import FrameSpanTask
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.export import restoring
from srl_plugin.plugin.models.base import SrlModel
from srl_plugin.plugin.models.joint.span_tagger import SpanTagger
from srl_plugin.storage import archives

# The weights that have other shapes in a model that tags than in one that scores spans.
_OF_ONE_TAGGER = {
    "tagger.word_projection.weight",
    "tagger.word_projection.bias",
    "tagger.output.weight",
    "tagger.output.bias",
    "sense_head.feature_weights",
}


def copy_weights(model: SrlModel, archive: str) -> None:
    """Weights are matched by name, and rows by label. What the archive lacks stays as it is."""
    path = pretrained.resolve(archive)
    source = _restored(type(model), path) if exported.is_export(path) else load_archive(path).model
    if type(source) is not type(model):
        raise ConfigurationError(f"{archive} is no joint_srl archive")
    if source.blueprint.tokenizer != model.blueprint.tokenizer:
        raise ConfigurationError(f"{archive} has another encoder than this config")
    # Its own encoder may still have random weights.
    for name, _ in model.sense_head.named_buffers():
        if name in ("names", "glosses"):
            setattr(model.sense_head, name, model.sense_vectors(source.encoder))

    stored = source.state_dict()
    if source.blueprint.frames != model.blueprint.frames:
        of_one_task = ("sense_head", "calibration")
        stored = {name: stored[name] for name in stored if not name.startswith(of_one_task)}
    if source.blueprint.spans != model.blueprint.spans:
        stored = {name: stored[name] for name in stored if name not in _OF_ONE_TAGGER}
    old_labels, new_labels = _row_labels(source), _row_labels(model)
    weights = model.state_dict()
    for name, weight in weights.items():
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
    model.load_state_dict(weights)
    logging.getLogger(__name__).info("Starting from the weights of %s", archive)


def _restored(kind: type[SrlModel], path: str) -> SrlModel:
    """The model that an export was made from. The layers of its syntax loss start afresh."""
    contents = dict(archives.members(path))
    model = kind(vocabulary.vocabulary_of(*exported.description_of(contents, path)))
    graphs = (contents[name] for name in contents if name.endswith(exported.GRAPH_ENDING))
    weights = restoring.weights_in(graphs)
    missing = model.load_state_dict(weights, strict=False).missing_keys
    trained = {name for name, weight in model.named_parameters() if weight.requires_grad}
    if lost := [name for name in missing if name in trained and not name.startswith("syntax.")]:
        raise ConfigurationError(f"{path} lacks the weight {lost[0]}; start from its archive")
    if model.task.calibration:
        settings = json.loads(contents[archives.CONFIG])["model"]
        model.task.calibration = Calibration(*settings["calibration"])
    return model


def _copy_rows(old: Tensor, old_labels: list[str], new: Tensor, new_labels: list[str]) -> None:
    old_row_of = {label: row for row, label in enumerate(old_labels)}
    for row, label in enumerate(new_labels):
        if label in old_row_of:
            new[row] = old[old_row_of[label]]


def _row_labels(model: SrlModel) -> dict[str, list[str]]:
    """The layers that have a row for each label."""
    senses, tag_set = ["", *model.task.labels.senses], model.task.tag_set
    tagger = model.tagger
    elements = model.task.elements if isinstance(model.task, FrameSpanTask) else []
    return {
        # The two encoders may be cut to different depths.
        "encoder.layer_logits": list(map(str, range(len(model.encoder.layer_logits)))),
        "finder.2": list(map(str, range(model.task.finder_choices))),
        "sense_head.senses": senses,
        "sense_head.names": senses,
        "sense_head.glosses": senses,
        "link_head.frames": model.links.frames if model.links else [],
        "tagger.frames": senses,
        "tagger.elements": list(map(".".join, elements)),
        "tagger.functions": tagger.function_names if isinstance(tagger, SpanTagger) else [],
        "tagger.output": tag_set.roles if model.blueprint.spans else tag_set.tags,
        "syntax.tags": vocabulary.listed(model.vocab, vocabulary.POS),
    }
