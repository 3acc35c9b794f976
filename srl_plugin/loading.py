"""`srl_plugin.load()`: a model's name or path -> a labeller."""

import json
import os
from collections.abc import Callable, Mapping
from functools import partial

from srl_plugin import extras, pretrained
from srl_plugin.errors import SrlError
from srl_plugin.joint.exported import MODEL_TYPE, ExportedModel
from srl_plugin.labelling.backend import Backend
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.storage import archives

# About a fifth of the work is Python's, which runs on one thread at a time.
_MOST_THREADS = 6

# Penalties by the name of their constraint.
Penalties = Mapping[str, object]


def load(
    path: str | os.PathLike[str] | None = None,
    *,
    auxiliaries: bool = False,
    constraints: Penalties | None = None,
    threads: int | None = None,
) -> Labeller:
    """Load a bundled model by its name ("en", the default), an export or an AllenNLP archive.

    auxiliaries: also report found predicates such as "is" in "is walking".
    constraints: penalties that override the model's, such as {"reference": "hard"}.
    threads: how many `pipe` uses. By default, one more than the processor has cores, up to 6.
    """
    if threads is not None and threads < 1:
        raise SrlError(f"threads is 1 or more, not {threads}")
    open_backend = _opener(pretrained.DEFAULT if path is None else path, constraints)
    backend = open_backend()
    if threads is None:
        # PyTorch spreads each batch over the cores itself.
        threads = min(_cores() + 1, _MOST_THREADS) if isinstance(backend, ExportedModel) else 1
    return Labeller(backend, auxiliaries=auxiliaries, threads=threads, reopen=open_backend)


def _opener(model: str | os.PathLike[str], constraints: Penalties | None) -> Callable[[], Backend]:
    """A function that can be pickled, and that opens the model on another machine too."""
    if pretrained.is_bundled(model):
        return partial(_open_bundled, str(model), constraints)
    path = pretrained.resolve(model)
    if _is_export(path):
        return partial(_open_export, dict(archives.members(path)), path, constraints)
    return partial(_open_archive, path, constraints)


def _is_export(path: str) -> bool:
    """False for an AllenNLP archive, or the folder of a training run."""
    if os.path.isdir(path) and os.path.isfile(os.path.join(path, archives.CONFIG)):
        return False
    if not os.path.isfile(path):
        names = ", ".join(pretrained.MODELS)
        raise SrlError(f"{path}: no such model file; the bundled models are: {names}")
    # The config comes first, so AllenNLP's weights are not unpacked here.
    configs = (content for name, content in archives.members(path) if name == archives.CONFIG)
    config = next(configs, b"")
    try:
        return json.loads(config)["model"]["type"] == MODEL_TYPE
    except (KeyError, TypeError, ValueError):
        raise SrlError(f"{path}: this is no model: it has no usable {archives.CONFIG}") from None


def _open_bundled(name: str, constraints: Penalties | None) -> Backend:
    path = pretrained.resolve(name)
    return _open_export(dict(archives.members(path)), path, constraints)


def _open_export(contents: dict[str, bytes], path: str, constraints: Penalties | None) -> Backend:
    model = ExportedModel(contents, path)
    model.constraints = model.constraints.updated(constraints)
    return model


def _open_archive(path: str, constraints: Penalties | None) -> Backend:
    module = extras.load("srl_plugin.plugin.predictors.model_backend", f"the archive {path}")
    return module.ModelBackend.from_path(path, constraints)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
