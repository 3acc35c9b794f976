"""Mends the faults of AllenNLP 2.10.1 that its users would meet. `plugin` calls `mend`."""

import functools
import inspect
import io
import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Optional

import torch
from allennlp.commands import predict
from allennlp.common import cached_transformers
from allennlp.common.file_utils import cached_path, hardlink_or_copy
from allennlp.models import archival
from allennlp.training.checkpointer import Checkpointer
from allennlp.training.learning_rate_schedulers import (
    LearningRateScheduler,
    ReduceOnPlateauLearningRateScheduler,
)
from allennlp.training.optimizers import Optimizer
from allennlp.training.trainer import Trainer, TrainerCheckpoint

from srl_plugin.errors import SrlError
from srl_plugin.storage import archives, files

_stock_get_tokenizer = cached_transformers.get_tokenizer


def get_tokenizer(model_name: str, **options: Any) -> Any:
    """transformers now rejects `add_special_tokens` here. AllenNLP repeats it on each call."""
    options.pop("add_special_tokens", None)
    return _stock_get_tokenizer(model_name, **options)


class ReduceOnPlateau(ReduceOnPlateauLearningRateScheduler):
    """Leaves out `verbose`, which AllenNLP passes and PyTorch has dropped."""

    @functools.wraps(ReduceOnPlateauLearningRateScheduler.__init__)  # type: ignore[misc]
    def __init__(self, optimizer: Optimizer, **options: Any) -> None:
        options.pop("verbose", None)
        self.lr_scheduler = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, **options)


@contextmanager
def extracted_archive(path: str, cleanup: bool = True) -> Iterator[str]:
    """AllenNLP extracts members unchecked, and stops reading before the gzip checksum."""
    with ExitStack() as on_exit:
        folder = tempfile.mkdtemp()
        on_exit.callback(shutil.rmtree, folder, ignore_errors=True)
        for name, content in archives.members(os.fspath(path)):
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        yield folder
        if not cleanup:
            on_exit.pop_all()


class PredictManager(predict._PredictManager):
    """Writes predictions as UTF-8, to a file that appears only when it is whole.

    AllenNLP empties the output before it reads, and writes in the locale's encoding.
    """

    def __init__(self, predictor: Any, input_file: str, output_file: Optional[str], *rest: Any):
        super().__init__(predictor, input_file, None, *rest)
        self._output_path = output_file

    def _get_json_data(self) -> Iterator[Any]:
        if not hasattr(self._predictor, "read_lines"):
            return super()._get_json_data()
        is_url = "://" in self._input_file
        return self._predictor.read_lines(
            cached_path(self._input_file) if is_url else self._input_file
        )

    def run(self) -> None:
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        with ExitStack() as stack:
            if self._output_path is not None:
                sources = [self._input_file]
                with suppress(SrlError):  # The reader reports a missing input.
                    sources = files.expand(self._input_file, [""])
                files.refuse_overwriting(self._output_path, sources)
                stream = stack.enter_context(files.open_output(self._output_path))
                # AllenNLP closes this, and with it the stream, before the file gets its name.
                self._output_file = io.TextIOWrapper(stream, encoding="utf-8")
            super().run()


class WholeCheckpointer(Checkpointer):
    """Resumes from the last checkpoint that is whole.

    After a kill in mid-write, AllenNLP takes the torn checkpoint over the whole one.
    """

    def _find_all_checkpoints(self) -> set[tuple[int, int]]:
        return {point for point in super()._find_all_checkpoints() if self._is_whole(point)}

    def _is_whole(self, point: tuple[int, int]) -> bool:
        # torch writes zip files, whose index comes last.
        paths = (self._model_state_path(*point), self._training_state_path(*point))
        return all(zipfile.is_zipfile(path) for path in paths)

    def save_checkpoint(self, trainer: Trainer) -> None:
        # AllenNLP never overwrites a checkpoint's file, so a torn one has to go first.
        if self._is_primary and not self.state_is_sharded:
            for point in super()._find_all_checkpoints() - self._find_all_checkpoints():
                self._remove_checkpoint(*point)
        super().save_checkpoint(trainer)

    def load_checkpoint(self) -> Optional[TrainerCheckpoint]:
        checkpoint = super().load_checkpoint()
        if checkpoint is None or self.state_is_sharded:
            return checkpoint
        # best.th is linked after the checkpoint is written, and the kill may have come between.
        state = checkpoint.trainer_state
        best = os.path.join(self._serialization_dir, "best.th")
        is_best = state["metric_tracker"]["is_best_so_far"] and "moving_average" not in state
        if self._is_primary and is_best and state["batches_in_epoch_completed"] == 0:
            with suppress(FileNotFoundError):
                os.remove(best)
            hardlink_or_copy(self._model_state_path(state["epochs_completed"], 0), best)
        if state["epochs_completed"] and (is_best or os.path.exists(best)):
            state["best_model_filename"] = best
        return checkpoint


def mend() -> None:
    cached_transformers.get_tokenizer = get_tokenizer
    archival.extracted_archive = extracted_archive
    predict._PredictManager = PredictManager
    Checkpointer.register("default", exist_ok=True)(WholeCheckpointer)
    if "verbose" not in inspect.signature(torch.optim.lr_scheduler.ReduceLROnPlateau).parameters:
        LearningRateScheduler.register("reduce_on_plateau", exist_ok=True)(ReduceOnPlateau)
