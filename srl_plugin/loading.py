"""`srl_plugin.load()`: a model's name or path -> a labeller."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import ModuleType

from srl_plugin import extras, pretrained
from srl_plugin.backends.deferred import DeferredBackend
from srl_plugin.backends.protocol import Backend
from srl_plugin.decoding import Constraints
from srl_plugin.errors import SrlError
from srl_plugin.garbage import rare_collections
from srl_plugin.joint.exported import ExportedModel, is_export
from srl_plugin.labelling.name_lists import NameSource
from srl_plugin.storage import archives
from srl_plugin.streaming.labeller import StreamingLabeller
from srl_plugin.streaming.workers import default_threads

# Penalties by the name of their constraint.
Penalties = Mapping[str, object]
# PyTorch's name for it, or AllenNLP's number: -1 is the CPU.
Device = str | int | None


def load(
    path: str | os.PathLike[str] | None = None,
    *,
    auxiliaries: bool = False,
    verbs_only: bool = False,
    names: NameSource | None = None,
    constraints: Penalties | None = None,
    threads: int | None = None,
    workers: int | None = None,
    device: Device = None,
) -> StreamingLabeller:
    """Load a bundled model by its name, such as "en", or an export or an AllenNLP archive.

    With no model named, each sentence goes to the bundled model for its script, which is opened
    when it is first needed. Text that is certainly in another language gets a warning and no verbs.

    auxiliaries: also report found predicates such as "is" in "is walking".
    verbs_only: leave out found predicates that are nouns or adjectives.
    names: names that are one word and never a predicate. A lone string is the path of their file.
    constraints: penalties that override the model's, such as {"reference": "hard"}.
    threads: how many `pipe` uses. By default, one more than the processor has cores, up to 6.
    workers: how many processes take over from those threads once an input proves long. By default,
        one for each core, unless `threads` is given or the model runs on PyTorch. 1 starts none.
    device: where an AllenNLP archive runs, such as "cuda" or 0. Other models run on the CPU alone.
    """
    for name, count in (("threads", threads), ("workers", workers)):
        if count is not None and count < 1:
            raise SrlError(f"{name} is 1 or more, not {count}")
    place = _device_name(device)
    if place != "cpu" and (path is None or is_export(pretrained.resolve(path))):
        raise SrlError(
            f"{path or 'the bundled model'} is an export, which runs on the CPU and not on "
            f"{place}: give no device (or cuda_device=-1), or name an AllenNLP archive"
        )
    if path is None:
        backends = [_deferred(name, constraints) for name in pretrained.DEFAULTS]
    else:
        backends = [DeferredBackend(_opener(path, constraints, place))]
    # PyTorch spreads each batch over the cores itself.
    is_on_pytorch = path is not None and not isinstance(backends[0].opened, ExportedModel)
    if workers is None and (threads or is_on_pytorch):
        workers = 1
    if threads is None:
        threads = 1 if is_on_pytorch else default_threads()
    return StreamingLabeller(
        *backends,
        auxiliaries=auxiliaries,
        verbs_only=verbs_only,
        names=names,
        threads=threads,
        workers=workers,
    )


def _device_name(device: Device) -> str:
    name = str(-1 if device is None else device)
    if name == "-1":
        return "cpu"
    return f"cuda:{name}" if name.isdecimal() else name


def _deferred(name: str, constraints: Penalties | None) -> DeferredBackend:
    # A faulty penalty is reported now, and not with the first sentence.
    Constraints().updated(constraints)
    model = pretrained.MODELS[name]
    known = {"language": model.language, "reads_characters": model.reads_characters}
    opener = _opener(name, constraints)
    return DeferredBackend(opener, **known, gives_pos=True, reads_trees=False, parser=None)


def _opener(
    model: str | os.PathLike[str], constraints: Penalties | None, device: str = "cpu"
) -> Callable[[], Backend]:
    """A function that can be pickled, and that opens the model on another machine too."""
    if pretrained.is_bundled(model):
        return partial(_open_bundled, str(model), constraints)
    path = pretrained.resolve(model)
    if is_export(path):
        return partial(_open_export, dict(archives.members(path)), path, constraints)
    return partial(_open_archive, path, constraints, device, _archive_loader(path).users_modules())


def _open_bundled(name: str, constraints: Penalties | None) -> Backend:
    path = pretrained.resolve(name)
    return _open_export(dict(archives.members(path)), path, constraints)


def _open_export(contents: dict[str, bytes], path: str, constraints: Penalties | None) -> Backend:
    with rare_collections():
        model = ExportedModel(contents, path)
    model.constraints = model.constraints.updated(constraints)
    return model


def _open_archive(
    path: str, constraints: Penalties | None, device: str, modules: Sequence[str]
) -> Backend:
    return _archive_loader(path).ModelBackend.from_path(path, constraints, device, modules)


def _archive_loader(path: str) -> ModuleType:
    return extras.load("srl_plugin.plugin.predictors.model_backend", f"the archive {path}")
