"""Lets `allennlp predict` and `allennlp evaluate` take a file from `srl export`."""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.decoding import Constraints
from srl_plugin.joint.exported import MODEL_TYPE, ExportedModel
from srl_plugin.joint.network import Network
from srl_plugin.plugin.models.networks import NetworkModel


@Model.register(MODEL_TYPE)
class ExportedSrl(NetworkModel):
    """An export, as an AllenNLP model that can predict and be evaluated."""

    def __init__(self, exported: ExportedModel) -> None:
        super().__init__(Vocabulary())
        self._exported, self.task = exported, exported.task
        self.language, self.can_find_predicates = exported.language, exported.can_find_predicates
        self.gives_pos, self.reads_characters = exported.gives_pos, exported.reads_characters
        # AllenNLP finds a model's device through its first parameter.
        self.placeholder = torch.nn.Parameter(torch.zeros(1))

    @classmethod
    def _load(cls, config: Params, serialization_dir: str, *_: Any, **__: Any) -> "ExportedSrl":
        files = (path for path in Path(serialization_dir).iterdir() if path.is_file())
        model = cls(ExportedModel({path.name: path.read_bytes() for path in files}, "the archive"))
        model.constraints = Constraints().updated(config["model"]["constraints"].as_dict(True))
        return model

    def backend(self, constraints: Constraints) -> ExportedModel:
        """Labels with no instances or tensors in between."""
        backend = copy.copy(self._exported)
        backend.constraints = constraints
        return backend

    def from_corpus(self, predicate: Predicate) -> Predicate:
        return self._exported.given(predicate)

    def encode(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Network:
        return self._exported.encode(sentences)

    def loss(self, encoded: Network, gold: Sequence[Sentence]) -> torch.Tensor:
        return self.no_loss()

    def forward(self, *inputs: Any, **named: Any) -> dict[str, Any]:
        """An export computes no loss, so none is reported."""
        return {"labelled": super().forward(*inputs, **named)["labelled"]}
