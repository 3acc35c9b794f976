"""Where a training run runs, what it leaves if it fails or is stopped, and its best epoch."""

import functools
import logging
import os
import shutil
import tarfile
import traceback
import zipfile
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Optional
from unittest import mock

import torch
from allennlp.commands import train
from allennlp.common import Params
from allennlp.common.file_utils import hardlink_or_copy
from allennlp.common.tqdm import logger as bars_logger
from allennlp.common.util import SigTermReceived
from allennlp.models import archival
from allennlp.training import GradientDescentTrainer
from allennlp.training.checkpointer import Checkpointer
from allennlp.training.metric_tracker import MetricTracker
from allennlp.training.trainer import Trainer, TrainerCheckpoint

from srl_plugin import errors
from srl_plugin.storage import archives, outputs, runs

# The log of a run that failed before it had any weights to recover from.
_FAILED_LOG = "failed.log"

_stock_train_model = train.train_model
_stock_validation_loss = GradientDescentTrainer._validation_loss


@functools.wraps(_stock_train_model)
def train_model(params: Params, serialization_dir: str, *arguments: Any, **options: Any) -> Any:
    """Train. A failed start leaves only its log, which does not block the next start."""
    folder = Path(serialization_dir)
    if folder.is_dir() and os.listdir(folder) == [_FAILED_LOG]:
        (folder / _FAILED_LOG).unlink()
    is_new = options.get("force") or not (folder.exists() and os.listdir(folder))
    try:
        with _only_usable_gpus(params):
            return _stock_train_model(params, serialization_dir, *arguments, **options)
    # A run that was told to stop can be recovered, even from its start.
    except SigTermReceived:
        raise
    except Exception:
        is_ours = is_new and not options.get("recover") and (folder / archives.CONFIG).exists()
        if is_ours and not any(folder.glob("*.th")):
            _leave_only_the_log(folder)
        raise


def _only_usable_gpus(params: Params) -> AbstractContextManager[object]:
    """AllenNLP takes any GPU that is listed, even one whose driver PyTorch cannot use."""
    if torch.cuda.is_available() or not torch.cuda.device_count():
        return nullcontext()
    if params.get("trainer", {}).get("cuda_device", None) != -1:
        errors.warn("PyTorch cannot use this machine's GPU, whose driver may be too old")
    return mock.patch.object(torch.cuda, "device_count", lambda: 0)


def _leave_only_the_log(folder: Path) -> None:
    # Windows cannot delete an open file. Under `srl train`, only the bars' logger still has it.
    for logger in (logging.root, bars_logger):
        for handler in logger.handlers[:]:
            if Path(getattr(handler, "baseFilename", "")).parent == Path(os.path.abspath(folder)):
                handler.close()
                logger.removeHandler(handler)
    log = b"".join(path.read_bytes() for path in sorted(folder.glob("out*.log")))
    for path in folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    (folder / _FAILED_LOG).write_bytes(log + traceback.format_exc().encode(errors="replace"))


def validation_loss(trainer: GradientDescentTrainer, epoch: int) -> Any:
    """Validate. AllenNLP would not tell a model whether it is being validated or tested."""
    if not hasattr(trainer.model, "validating"):
        return _stock_validation_loss(trainer, epoch)
    tracker = trainer._metric_tracker
    tracker.combined_score = functools.partial(_score_with_tie_break, tracker)
    with trainer.model.validating():
        return _stock_validation_loss(trainer, epoch)


def _score_with_tie_break(tracker: MetricTracker, metrics: dict[str, float]) -> float:
    """The score less a trace of the loss. Of tied epochs AllenNLP keeps the least sure one."""
    return MetricTracker.combined_score(tracker, metrics) - 1e-10 * metrics.get("loss", 0.0)


def archive_finished_run(
    folder: str, weights: Optional[str] = None, include_in_archive: Optional[list[str]] = None
) -> None:
    """Archive a run only if it finished. AllenNLP names `weights` when it was interrupted."""
    if weights is not None:
        logging.getLogger(__name__).warning(
            "No archive is written, as the run did not finish. Repeat the command with --recover."
        )
        return
    # Weights hardly compress, and AllenNLP would spend minutes on trying.
    plain = SimpleNamespace(open=functools.partial(tarfile.open, compresslevel=0))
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


def patch() -> None:
    train.train_model = train_model
    GradientDescentTrainer._validation_loss = validation_loss
    train.archive_model = archive_finished_run
    Checkpointer.register("default", exist_ok=True)(WholeCheckpointer)
