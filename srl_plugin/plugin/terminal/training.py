"""`srl train`: AllenNLP's training, with progress and a summary in place of its log."""

import json
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest import mock

from allennlp.commands import train
from allennlp.training.callbacks import TensorBoardCallback
from torch.multiprocessing import ProcessRaisedException

from srl_plugin.errors import SrlError
from srl_plugin.plugin.terminal.progress import Progress, figures
from srl_plugin.plugin.terminal.quiet import quietly
from srl_plugin.storage import archives, runs

_USERS_MISTAKE = re.compile(r"^[\w.]+\.(?:Configuration|Srl|Setup)Error: (.*)", re.MULTILINE)

_stock_worker, _stock_run = train._train_worker, train.TrainModel.run


@contextmanager
def watched() -> Iterator[None]:
    """Make any run inside show its progress. Its config, and so its archive, are unchanged."""
    try:
        with quietly(shows_bars=False), mock.patch.object(train, "_train_worker", _worker):
            yield
    # A distributed worker's error comes as the text of its traceback.
    except ProcessRaisedException as error:
        if mistake := _USERS_MISTAKE.search(str(error)):
            raise SrlError(mistake[1].strip()) from None
        raise


def _worker(*arguments: Any, **options: Any) -> Any:
    """Train in one process. A distributed run's new ones import the plugin to unpickle this."""
    with quietly(shows_bars=False), mock.patch.object(train.TrainModel, "run", _run):
        return _stock_worker(*arguments, **options)


def _run(loop: train.TrainModel) -> dict[str, Any]:
    trainer, folder = loop.trainer, loop.serialization_dir
    if trainer._primary:
        others = f", the first of {trainer._world_size}" if trainer._distributed else ""
        # The run matters more than a reader that has gone.
        with suppress(OSError):
            print(f"Device:  {trainer.cuda_device}{others}", flush=True)
    # Checkpoints hold the callbacks' states by position. With ours last, `allennlp train` can
    # recover a run of `srl train`, and the other way round.
    if trainer._primary and hasattr(trainer, "_callbacks"):
        trainer._callbacks.append(Progress(folder))
        if not any(isinstance(callback, TensorBoardCallback) for callback in trainer._callbacks):
            trainer._callbacks.append(TensorBoardCallback(folder))
    return _stock_run(loop)


def print_summary(folder: str) -> None:
    """Print a finished run's best epoch, its files, and the next command."""
    config = json.loads(Path(folder, archives.CONFIG).read_bytes())
    metrics = json.loads(Path(folder, runs.METRICS).read_bytes())
    tracked = config["trainer"].get("validation_metric", "-loss")
    names = [signed[1:] for signed in ([tracked] if isinstance(tracked, str) else tracked)]
    scores = figures(metrics, "best_validation_", names)
    print()
    if scores:
        print(f"Best:    epoch {metrics['best_epoch'] + 1}, validation {', '.join(scores)}")
    print(f"Model:   {Path(folder, runs.ARCHIVE)}")
    print(f"Curves:  {shlex.join(['tensorboard', '--logdir', folder])}")
    data = config.get("test_data_path") or config.get("validation_data_path") or "TEST_DATA"
    print(f"Next:    {shlex.join(['srl', 'evaluate', folder, str(data)])}")
