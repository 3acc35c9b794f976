"""The folder of a training run, and whether the run finished."""

import io
import os
from collections.abc import Iterator
from pathlib import Path

from srl_plugin.errors import SrlError
from srl_plugin.storage import archives
from srl_plugin.storage.archives import CONFIG

ARCHIVE = "model.tar.gz"
BEST_WEIGHTS = "best.th"
# AllenNLP writes this only after the last epoch.
METRICS = "metrics.json"


def members(model: str) -> Iterator[tuple[str, bytes]]:
    """The files of an archive, or those of a run's folder that loading reads."""
    if not os.path.isdir(model):
        yield from archives.members(model)
        return
    for pattern in (CONFIG, "weights.th", BEST_WEIGHTS, "vocabulary/**/*"):
        for path in filter(Path.is_file, sorted(Path(model).glob(pattern))):
            yield path.relative_to(model).as_posix(), path.read_bytes()


def packed(folder: str) -> bytes:
    """A run's folder as an archive."""
    buffer = io.BytesIO()
    archives.pack(buffer, dict(members(folder)))
    return buffer.getvalue()


def is_finished(folder: str | os.PathLike[str]) -> bool:
    return Path(folder, METRICS).exists() and Path(folder, ARCHIVE).exists()


def is_half_trained(model: str | os.PathLike[str]) -> bool:
    """Whether a model is an unfinished run's folder, or the archive that 0.1.0 left in one."""
    path = Path(model)
    folder = path.parent if path.name == ARCHIVE else path
    is_run = (folder / CONFIG).is_file() and (folder / BEST_WEIGHTS).is_file()
    return is_run and not (folder / METRICS).exists()


def half_trained(model: str | os.PathLike[str]) -> str:
    """The message for a model whose training did not finish."""
    return f"{model}: this training run did not finish; repeat its command with --recover"


def check_finished(model: str) -> None:
    if is_half_trained(model):
        raise SrlError(half_trained(model))
