"""Fits a span model's scores to how often its arguments are right on the validation data."""

import logging
import os
from collections.abc import Iterator
from typing import Any, Optional

import torch
from allennlp.data import DataLoader
from allennlp.training import GradientDescentTrainer, TrainerCallback
from torch import Tensor, nn

from srl_plugin.annotation.roles import long_spelling
from srl_plugin.annotation.sentence import Argument
from srl_plugin.decoding.calibration import Calibration
from srl_plugin.joint.task import Task
from srl_plugin.plugin.models.base import SrlModel
from srl_plugin.storage import outputs, runs


class StoredCalibration(nn.Module):
    """Keeps a task's calibration among the model's weights."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task

    def get_extra_state(self) -> Tensor:
        return torch.tensor(self._task.calibration)

    def set_extra_state(self, state: Tensor) -> None:
        self._task.calibration = Calibration(*state.tolist())


@TrainerCallback.register("calibrate")
class Calibrate(TrainerCallback):
    """Calibrates the best epoch's weights when training ends. A model that tags is left alone."""

    def on_end(
        self,
        trainer: GradientDescentTrainer,
        metrics: Optional[dict[str, Any]] = None,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        model, loader = trainer.model, trainer._validation_data_loader
        task = getattr(model, "task", None)
        # A run that failed or was stopped has no metrics.
        if not (metrics and is_primary and loader is not None and task and task.calibration):
            return
        calibrate(model, task, loader)
        with outputs.replacing(os.path.join(self.serialization_dir, runs.BEST_WEIGHTS)) as scratch:
            torch.save(model.state_dict(), scratch)


def calibrate(model: SrlModel, task: Task, loader: DataLoader) -> None:
    if task.calibration and (judged := list(_judged_arguments(model, loader))):
        scores, is_right = zip(*judged, strict=True)
        task.calibration = task.calibration.refitted(scores, is_right)
        logging.getLogger(__name__).info("Scores now have the %s", task.calibration)


def _judged_arguments(model: SrlModel, loader: DataLoader) -> Iterator[tuple[float, bool]]:
    """The score of every argument that the model proposes, and whether it is right."""
    uncut = model.constraints.updated({"confidence": 0})
    model.eval()
    for batch in loader:
        with torch.no_grad():
            labelled = model(**batch, constraints=uncut)["labelled"]
        for example, sentence in zip(batch["examples"], labelled, strict=True):
            for gold, answer in zip(example.sentence.predicates, sentence.predicates, strict=True):
                right = set(map(_identity, gold.arguments))
                yield from ((span.score, _identity(span) in right) for span in answer.arguments)
    model.get_metrics(reset=True)


def _identity(argument: Argument) -> tuple[str, int, int]:
    return long_spelling(argument.role), argument.start, argument.end
