"""One progress bar for a whole training run, and a line for each epoch."""

import math
import shutil
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, Optional

from allennlp.training import GradientDescentTrainer, TrainerCallback
from tqdm import tqdm

_BAR = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left"


def figures(metrics: Mapping[str, Any], prefix: str, names: Iterable[str]) -> list[str]:
    """The named metrics that are there, for printing. A score is in percent, as in `srl score`."""
    values = {name: metrics[prefix + name] for name in names if prefix + name in metrics}
    return [
        f"{name} {value:.4g}" if "loss" in name else f"{name} {100 * value:.2f}"
        for name, value in values.items()
    ]


class Progress(TrainerCallback):
    """Shows a bar on standard error, if that is a terminal, and the epochs on standard output."""

    def __init__(self, serialization_dir: str) -> None:
        super().__init__(serialization_dir)
        self._bar: Optional[tqdm[Any]] = None
        self._epoch_start = time.perf_counter()

    def on_batch(
        self,
        trainer: GradientDescentTrainer,
        batch_inputs: Any,
        batch_outputs: Any,
        batch_metrics: Mapping[str, Any],
        epoch: int,
        batch_number: int,
        is_training: bool,
        **kwargs: Any,
    ) -> None:
        done = trainer._total_batches_completed
        if self._bar is None:
            # A recovered run starts part of the way along. The estimate is from the mean speed.
            options = {"initial": done, "smoothing": 0, "leave": False, "disable": None}
            # tqdm's own measure hides the bar on a terminal that reports a size of 0.
            options["ncols"], options["nrows"] = shutil.get_terminal_size()
            self._bar = tqdm(total=_num_batches(trainer), bar_format=_BAR, **options)
        doing = "epoch" if is_training else "validating epoch"
        self._bar.set_description_str(f"{doing} {epoch + 1}/{trainer._num_epochs}", refresh=False)
        if not self._bar.disable:
            # The number of batches in an epoch is an estimate.
            self._bar.update(min(done, self._bar.total or done) - self._bar.n)

    def on_epoch(
        self, trainer: GradientDescentTrainer, metrics: Mapping[str, Any], epoch: int, **kwargs: Any
    ) -> None:
        total = str(trainer._num_epochs)
        now = time.perf_counter()
        parts = [f"epoch {epoch + 1:>{len(total)}}/{total}"]
        parts.append(tqdm.format_interval(now - self._epoch_start))
        parts += figures(metrics, "training_", ["loss"])
        names = [name for _, name in trainer._metric_tracker.tracked_metrics]
        scores = ["validation " + figure for figure in figures(metrics, "validation_", names)]
        is_best = bool(scores) and metrics["best_epoch"] == epoch
        # The run matters more than a reader that has gone, such as `head`.
        with suppress(OSError):
            tqdm.write("  ".join([*parts, *scores, "(best so far)" if is_best else ""]).rstrip())
            sys.stdout.flush()
        self._epoch_start = now

    def on_end(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        if self._bar is not None:
            self._bar.close()


def _num_batches(trainer: GradientDescentTrainer) -> int | None:
    try:
        in_epoch = len(trainer.data_loader) / trainer._num_gradient_accumulation_steps
    # A loader that streams its data has no length.
    except TypeError:
        return None
    return math.ceil(in_epoch) * trainer._num_epochs
