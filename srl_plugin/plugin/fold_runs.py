"""A training run for each fold, in a command that can be repeated after an interruption."""

import os
from collections.abc import Sequence
from contextlib import suppress

from allennlp.commands import train
from allennlp.common import Params

from srl_plugin.annotation.folds import Fold
from srl_plugin.errors import SrlError
from srl_plugin.plugin.terminal.training import watched
from srl_plugin.storage import archives, runs


def trained(params: Params, folder: str, fold: Fold, packages: Sequence[str]) -> str:
    """Train a fold, and give its folder. A finished run is kept, and a begun one recovered."""
    number, count = fold
    run = os.path.join(folder, f"fold{number + 1}")
    stored = os.path.join(run, archives.CONFIG)
    is_begun = os.path.exists(stored)
    if is_begun and Params.from_file(stored).as_dict(quiet=True) != params.as_dict(quiet=True):
        raise SrlError(f"{run} holds a run with other settings; name another folder")
    if not runs.is_finished(run):
        with suppress(OSError):
            print(f"Fold {number + 1} of {count}", flush=True)
        with watched():
            train.train_model(params, run, recover=is_begun, include_package=list(packages))
    return run
