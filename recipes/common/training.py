"""The stage that trains a config, as `allennlp train` does."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from allennlp.commands import train as train_command
from allennlp.common import Params

import srl_plugin.plugin  # noqa: F401
from recipes.common.stages import CHECKPOINT_SECONDS, Workspace
from srl_plugin.errors import SrlError
from srl_plugin.plugin.terminal.training import watched
from srl_plugin.storage import archives, runs

# The keys of a config that name a file or a folder. An encoder's may be a name on the hub instead.
_PATH_KEYS = (
    "train_data_path",
    "validation_data_path",
    "lexicon",
    "archive",
    "pretrained_file",
    "sense_counts",
)


def train(
    workspace: Workspace,
    name: str,
    config: Path,
    *,
    data: Path,
    dev: Path,
    lexicon: Path | None = None,
    start: Path | None = None,
    overrides: Mapping[str, Any] | None = None,
) -> Path:
    """Train a config, and give its archive.

    The config reads the four paths from the variables below, where one that is None is "".
    start: an archive or an export. `continued.libsonnet` makes any joint config go on from it.
    overrides: as for `allennlp train -o`. The user's overrides for `name` come on top.
    """
    paths = {
        "SRL_TRAIN_DATA_PATH": data,
        "SRL_VALIDATION_DATA_PATH": dev,
        "SRL_LEXICON_PATH": lexicon,
        "SRL_ARCHIVE_PATH": start,
    }
    variables = {variable: str(path.absolute()) if path else "" for variable, path in paths.items()}
    overrides = {**(overrides or {}), **workspace.overrides.get(name, {})}
    params = Params.from_file(config, overrides, variables)
    if start and variables["SRL_ARCHIVE_PATH"] not in params.as_flat_dict().values():
        raise SrlError(f"{config} does not read SRL_ARCHIVE_PATH, so it cannot start from {start}")
    inputs = _with_paths(params.as_dict(quiet=True))
    return workspace.stage(name, inputs, lambda folder: _run(params, folder)) / runs.ARCHIVE


def _with_paths(section: Mapping[str, Any]) -> dict[str, Any]:
    """A config with a `Path` for each file that it names, so that its digest covers the content."""
    converted = dict(section)
    for key, value in section.items():
        if isinstance(value, dict):
            converted[key] = _with_paths(value)
        elif key in _PATH_KEYS and value and Path(value).expanduser().exists():
            converted[key] = Path(value).expanduser()
    return converted


def _run(params: Params, folder: Path) -> None:
    if not runs.is_finished(folder):
        checkpointer = params.params["trainer"].setdefault("checkpointer", {})
        checkpointer.setdefault("save_every_num_seconds", CHECKPOINT_SECONDS)
        has_checkpoint = any(folder.glob("*.th"))
        # The inputs may have moved, and AllenNLP recovers only a run with the very same config.
        params.to_file(folder / archives.CONFIG)
        with watched():
            train_command.train_model(
                params, folder, recover=has_checkpoint, force=not has_checkpoint
            )
    # The archive has the weights, and the checkpoints are several times its size.
    for checkpoint in folder.glob("*.th"):
        checkpoint.unlink()
