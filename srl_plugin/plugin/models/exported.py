"""Lets `allennlp predict` and `allennlp evaluate` take a file from `srl export`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.decoding import Constraints
from srl_plugin.joint.exported import MODEL_TYPE, Encoded, ExportedModel
from srl_plugin.plugin.models.base import Outcome, SrlModel


@Model.register(MODEL_TYPE)
class ExportedSrl(SrlModel):
    def __init__(self, exported: ExportedModel) -> None:
        super().__init__(Vocabulary())
        self._exported = exported
        self.language, self.can_find_predicates = exported.language, exported.can_find_predicates
        # AllenNLP finds a model's device through its first parameter.
        self.placeholder = torch.nn.Parameter(torch.zeros(1))

    @classmethod
    def _load(cls, config: Params, serialization_dir: str, *_: Any, **__: Any) -> "ExportedSrl":
        files = (path for path in Path(serialization_dir).iterdir() if path.is_file())
        model = cls(ExportedModel({path.name: path.read_bytes() for path in files}, "the archive"))
        model.constraints = Constraints().updated(config["model"]["constraints"].as_dict(True))
        return model

    def new_scorer(self) -> Any:
        return self._exported.task.new_scorer()

    def from_corpus(self, predicate: Predicate) -> Predicate:
        return self._exported.given(predicate)

    def encode(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Encoded:
        return self._exported.encode(sentences)

    def find(self, encoded: Encoded, sentences: Sequence[Sentence], with_loss: bool) -> Outcome:
        return None, self._exported.find(encoded, sentences)

    def label(
        self,
        encoded: Encoded,
        sentences: Sequence[Sentence],
        with_loss: bool,
        constraints: Constraints,
    ) -> Outcome:
        if with_loss:
            sentences = [
                each.with_predicates(list(map(self.from_corpus, each.predicates)))
                for each in sentences
            ]
        return None, self._exported.label_predicates(encoded, sentences, constraints)

    def forward(self, *inputs: Any, **named: Any) -> dict[str, Any]:
        """An export computes no loss."""
        return {"labelled": super().forward(*inputs, **named)["labelled"]}
