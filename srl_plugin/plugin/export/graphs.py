"""The joint model's network as ONNX graphs."""

import inspect
import io
import warnings
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.backends.jobs import jobs_of
from srl_plugin.joint import frame_links
from srl_plugin.joint.onnx_network import encoder_inputs
from srl_plugin.joint.task import stacked
from srl_plugin.plugin.export import packed_encoder
from srl_plugin.plugin.models.joint.model import JointSrl


class _Part(nn.Module):
    """Part of a model. It holds the whole, so that each weight in a graph has its full name."""

    def __init__(self, model: JointSrl) -> None:
        super().__init__()
        self.model = model


class _Words(_Part):
    def forward(
        self, ids: Tensor, is_piece: Tensor, first: Tensor, last: Tensor
    ) -> tuple[Tensor, ...]:
        """A graph that does not read `is_piece` lacks that input, and is given no padding."""
        encoder = self.model.encoder
        if packed_encoder.can_pack(encoder):
            words = packed_encoder.encode(encoder, ids, is_piece, first, last)
        else:
            words = encoder(ids, None, first, last)
        finder = self.model.finder(words).softmax(dim=1)
        return words, self.model.tagger.project(words), finder


class _Senses(_Part):
    def forward(self, *inputs: Tensor) -> Tensor:
        return self.model.sense_head(*inputs)


class _Frames(_Part):
    def forward(self, *inputs: Tensor) -> Tensor:
        return self.model.link_head(*inputs)


class _Roles(_Part):
    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(logits.log_softmax(dim=-1) for logits in self.model.tagger(*inputs))


def trace(model: JointSrl) -> dict[str, bytes]:
    """By their names in `OnnxNetwork`."""
    sense = next(iter(model.task.labels.senses), None)
    sentence = Sentence(tuple("abcde"), tuple(Predicate(n, sense=sense) for n in (0, 1, 3)))
    jobs = jobs_of([sentence])
    windows = model.word_pieces.windows([model.word_pieces.split(sentence.words)] * 2)
    words = encoder_inputs(windows)
    with torch.no_grad():
        states, for_tagger, _ = _Words(model)(*map(torch.as_tensor, words.values()))
    ids, features = stacked(list(map(model.task.options, jobs)))
    rows, places, senses, tags = model.task.tagger_inputs(jobs)
    choice = {"predicates": states[: len(jobs)], "ids": ids, "features": features}
    roles = {"words": for_tagger[torch.as_tensor(rows)], "predicates": choice["predicates"]}
    roles |= {"places": places, "senses": senses, "tags": tags}
    graphs = {
        "words": _traced(_Words(model), words, ["states", "for_tagger", "finder"]),
        "senses": _traced(_Senses(model), choice, ["logits"]),
        "roles": _traced(_Roles(model), roles, list(model.tagger.output_names)),
    }
    if model.links:
        link_features = torch.zeros(*ids.shape, len(frame_links.FEATURE_WEIGHTS))
        links = {**choice, "ids": 0 * ids, "features": link_features}
        graphs["frames"] = _traced(_Frames(model), links, ["logits"])
    return graphs


def _traced(module: nn.Module, examples: Mapping[str, Any], outputs: list[str]) -> bytes:
    inputs = {name: torch.as_tensor(example) for name, example in examples.items()}
    # The first two axes vary, except for the width of a predicate's vector.
    axes = {
        name: {
            axis: f"{name}{axis}" for axis in range(min(example.dim(), 2 - (name == "predicates")))
        }
        for name, example in inputs.items()
    }
    # The tracing exporter is the one that every supported PyTorch has.
    has_two = "dynamo" in inspect.signature(torch.onnx.export).parameters
    buffer: Any = io.BytesIO()
    # It warns of every Python branch. What counts is the check against the archive afterwards.
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        options: Any = {"dynamo": False, "opset_version": 17} if has_two else {"opset_version": 14}
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            buffer,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            # Folding would rename the weights. ONNX Runtime folds as it loads.
            do_constant_folding=False,
            **options,
        )
    return buffer.getvalue()
