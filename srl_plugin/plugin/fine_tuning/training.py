"""Trains by the config `joint_finetune`, on sentences that are in memory."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from importlib import resources
from typing import Any

from allennlp.common import Params
from allennlp.common.util import prepare_environment
from allennlp.data import DataLoader, Instance, Vocabulary
from allennlp.models import Model
from allennlp.models.archival import Archive
from allennlp.training import Trainer

from srl_plugin.plugin.dataset_readers.example import Example
from srl_plugin.plugin.dataset_readers.readers import SrlReader
from srl_plugin.plugin.terminal.progress import Progress


class _ExampleReader(SrlReader):
    """A file would lose where each sentence was read, which warnings name."""

    def __init__(self, examples: Sequence[Example], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._examples = examples

    def _read(self, file_path: str | os.PathLike[str]) -> Iterator[Instance]:
        return map(self.text_to_instance, self._examples)


def settings(model: str, overrides: str) -> Params:
    config = resources.files("srl_plugin.training_config") / "joint_finetune.jsonnet"
    paths = {"SRL_ARCHIVE_PATH": model, "SRL_TRAIN_DATA_PATH": "", "SRL_VALIDATION_DATA_PATH": ""}
    return Params.from_file(str(config), overrides, paths)


def trained(config: Params, examples: Sequence[Example]) -> Archive:
    """The model after its last epoch. It keeps the calibration that it started with."""
    params = config.duplicate()
    prepare_environment(params)
    params["dataset_reader"].pop("type")
    reader = _ExampleReader.from_params(params.pop("dataset_reader"), examples=examples)
    loader = DataLoader.from_params(params.pop("data_loader"), reader=reader, data_path="")
    vocab = Vocabulary.from_params(params.pop("vocabulary"), instances=loader.iter_instances())
    loader.index_with(vocab)
    params["trainer"]["checkpointer"] = None
    with tempfile.TemporaryDirectory() as folder:
        model = Model.from_params(params.pop("model"), vocab=vocab, serialization_dir=folder)
        trainer = Trainer.from_params(
            params.pop("trainer"), model=model, data_loader=loader, serialization_dir=folder
        )
        trainer._callbacks.append(Progress(folder))
        trainer.train()
    return Archive(model.cpu(), config, reader, reader, meta=None)
