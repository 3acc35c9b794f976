"""What a training run leaves behind when it is stopped."""

import logging
import os
import tarfile
import zipfile
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Optional
from unittest import mock

from allennlp.commands import train
from allennlp.common.file_utils import hardlink_or_copy
from allennlp.models import archival
from allennlp.training.checkpointer import Checkpointer
from allennlp.training.trainer import Trainer, TrainerCheckpoint

from srl_plugin.storage import outputs, runs


def archive_finished_run(
    folder: str, weights: Optional[str] = None, include_in_archive: Optional[list[str]] = None
) -> None:
    """Only a finished run gets an archive. AllenNLP names `weights` when it was interrupted."""
    if weights is not None:
        logging.getLogger(__name__).warning(
            "No archive is written, as the run did not finish. Repeat the command with --recover."
        )
        return
    # Weights hardly compress, and AllenNLP would spend minutes on trying.
    plain = SimpleNamespace(open=partial(tarfile.open, compresslevel=0))
    with (
        outputs.replacing(os.path.join(folder, runs.ARCHIVE)) as scratch,
        mock.patch.object(archival, "tarfile", plain),
    ):
        archival.archive_model(folder, archive_path=scratch, include_in_archive=include_in_archive)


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
        best = os.path.join(self._serialization_dir, runs.BEST_WEIGHTS)
        is_best = state["metric_tracker"]["is_best_so_far"] and "moving_average" not in state
        if self._is_primary and is_best and state["batches_in_epoch_completed"] == 0:
            with suppress(FileNotFoundError):
                os.remove(best)
            hardlink_or_copy(self._model_state_path(state["epochs_completed"], 0), best)
        if state["epochs_completed"] and (is_best or os.path.exists(best)):
            state["best_model_filename"] = best
        return checkpoint


def mend() -> None:
    train.archive_model = archive_finished_run
    Checkpointer.register("default", exist_ok=True)(WholeCheckpointer)
