"""`srl_plugin.load()`: a model's name or path -> a labeller."""

import os
from collections.abc import Callable, Mapping
from functools import partial

from srl_plugin import extras, pretrained
from srl_plugin.errors import SrlError
from srl_plugin.garbage import rare_collections
from srl_plugin.joint.exported import ExportedModel, is_export
from srl_plugin.labelling.backend import Backend
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.storage import archives

# Part of the work is Python's, which runs on one thread at a time.
_MOST_THREADS = 6

# Penalties by the name of their constraint.
Penalties = Mapping[str, object]


def load(
    path: str | os.PathLike[str] | None = None,
    *,
    auxiliaries: bool = False,
    verbs_only: bool = False,
    constraints: Penalties | None = None,
    threads: int | None = None,
) -> Labeller:
    """Load a bundled model by its name ("en", the default), an export or an AllenNLP archive.

    With no model named, text that is plainly in another language gets a warning and no verbs.

    auxiliaries: also report found predicates such as "is" in "is walking".
    verbs_only: leave out found predicates that are nouns or adjectives.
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
    return Labeller(
        backend,
        auxiliaries=auxiliaries,
        verbs_only=verbs_only,
        skips_other_languages=path is None,
        threads=threads,
        reopen=open_backend,
    )


def _opener(model: str | os.PathLike[str], constraints: Penalties | None) -> Callable[[], Backend]:
    """A function that can be pickled, and that opens the model on another machine too."""
    if pretrained.is_bundled(model):
        return partial(_open_bundled, str(model), constraints)
    path = pretrained.resolve(model)
    if is_export(path):
        return partial(_open_export, dict(archives.members(path)), path, constraints)
    return partial(_open_archive, path, constraints)


def _open_bundled(name: str, constraints: Penalties | None) -> Backend:
    path = pretrained.resolve(name)
    return _open_export(dict(archives.members(path)), path, constraints)


def _open_export(contents: dict[str, bytes], path: str, constraints: Penalties | None) -> Backend:
    with rare_collections():
        model = ExportedModel(contents, path)
    model.constraints = model.constraints.updated(constraints)
    return model


def _open_archive(path: str, constraints: Penalties | None) -> Backend:
    module = extras.load("srl_plugin.plugin.predictors.model_backend", f"the archive {path}")
    return module.ModelBackend.from_path(path, constraints)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
