"""An AllenNLP model as a back end of the labeller."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Optional

import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import push_python_path
from allennlp.data import Batch
from allennlp.models import load_archive
from allennlp.nn.util import move_to_device

from srl_plugin.annotation.sentence import Predicate
from srl_plugin.backends.requests import Answer, Request
from srl_plugin.decoding import Constraints
from srl_plugin.errors import SrlError
from srl_plugin.plugin.dataset_readers.example import Example
from srl_plugin.plugin.dataset_readers.readers import SrlReader
from srl_plugin.plugin.models.base import SrlModel

_NO_PLUGINS = ("__main__", "allennlp", "srl_plugin", "torch", "transformers")


def users_modules() -> list[str]:
    """The modules that the program has imported, and that registered something with AllenNLP."""
    registries = Registrable._registry.values()
    modules = {kind.__module__ for registry in registries for kind, _ in registry.values()}
    return sorted(name for name in modules if name.partition(".")[0] not in _NO_PLUGINS)


class ModelBackend:
    """Turns requests into tensors, as the model's own reader does, and runs the model on them."""

    def __init__(self, model: SrlModel, reader: SrlReader, constraints: Constraints) -> None:
        self._model, self._reader, self._constraints = model, reader, constraints
        self.language, self.gives_pos = model.language, model.gives_pos
        self.reads_characters = model.reads_characters
        self.reads_trees = model.reads_trees
        self.parser = reader.parser or model.parser
        # A joint model's, as an export has it.
        self.task = getattr(model, "task", None)

    @classmethod
    def from_path(
        cls,
        path: str,
        constraints: Optional[Mapping[str, object]],
        device: str,
        modules: Sequence[str] = (),
    ) -> "ModelBackend":
        """Load an archive, after the `users_modules` of the process that first loaded it."""
        for module in modules:
            # The model may not need it. If it does, loading says so.
            with suppress(ImportError), push_python_path("."):
                import_module(module)
        try:
            archive = load_archive(path)
        # The second is for weights that do not fit the config.
        except (ConfigurationError, RuntimeError) as error:
            raise SrlError(f"{path}: this is no usable model of srl_plugin: {error}") from None
        model = archive.model.eval()
        if not isinstance(model, SrlModel):
            raise SrlError(f"{path}: this archive holds no model of srl_plugin")
        try:
            model.to(device)
        # A build of PyTorch that lacks the device's support fails an assertion.
        except (RuntimeError, AssertionError) as error:
            raise SrlError(f"the device {device} cannot be used: {error}") from None
        return cls(model, archive.validation_dataset_reader, model.constraints.updated(constraints))

    def given(self, predicate: Predicate) -> Predicate:
        return self._model.from_corpus(predicate)

    def check(self, request: Request) -> None:
        self._model.check(request, self._constraints)

    def label(self, batch: Sequence[Request]) -> list[Answer]:
        sentences = [request.sentence for request in batch]
        if not any(sentence.words for sentence in sentences):
            return list(map(Answer, sentences))
        instances = [self._reader.text_to_instance(Example(sentence)) for sentence in sentences]
        for instance in instances:
            self._reader.apply_token_indexers(instance)
        tensors = Batch(instances)
        tensors.index_instances(self._model.vocab)
        inputs = move_to_device(tensors.as_tensor_dict(), next(self._model.parameters()).device)
        with torch.no_grad():
            encoded = self._model.encode(inputs["tokens"], sentences)
            return self._model.predict(encoded, batch, self._constraints)
