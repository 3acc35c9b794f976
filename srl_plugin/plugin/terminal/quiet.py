"""Keeps AllenNLP's log, progress bars and other libraries' warnings off the terminal."""

import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from unittest import mock

from allennlp.common import logging as allennlp_logging
from allennlp.common.tqdm import Tqdm
from tqdm import tqdm

from srl_plugin.errors import SrlWarning, printable

_stock_prepare_logging = allennlp_logging.prepare_global_logging


class _Notices(logging.Handler):
    """Shows errors, and the plugin's own warnings."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.ERROR or record.name.startswith("srl_plugin"):
            line = f"srl: {record.levelname.lower()}: {self.format(record)}"
            tqdm.write(printable(line), file=sys.stderr)


def _prepare_logging(folder: str, rank: int = 0, world_size: int = 1) -> None:
    _stock_prepare_logging(folder, rank, world_size)
    files = [
        handler for handler in logging.root.handlers if isinstance(handler, logging.FileHandler)
    ]
    logging.root.handlers[:] = [*files, _Notices(logging.WARNING)] if rank == 0 else files


def _log_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    if issubclass(category, SrlWarning):
        logging.getLogger(__name__).warning("%s", message)
    else:
        logging.getLogger("py.warnings").warning("%s: %s", category.__name__, message)


@contextmanager
def quietly(shows_bars: bool) -> Iterator[None]:
    """Show only errors and the plugin's warnings. A training run's log still has everything.

    shows_bars: on a terminal, show AllenNLP's progress bars for as long as each runs.
    """
    bar = partial(tqdm, disable=None if shows_bars else True, leave=False)
    of_transformers = logging.getLogger("transformers")
    with (
        mock.patch.object(logging.root, "handlers", [_Notices(logging.WARNING)]),
        mock.patch.object(allennlp_logging, "prepare_global_logging", _prepare_logging),
        mock.patch.object(Tqdm, "tqdm", bar),
        mock.patch.object(warnings, "showwarning", _log_warning),
        mock.patch.multiple(of_transformers, handlers=[], propagate=True),
        # AllenNLP's hook would write to a log that is no longer there.
        mock.patch.object(sys, "excepthook", sys.excepthook),
    ):
        yield
