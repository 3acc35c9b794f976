"""Makes a model file data: loading one runs no code that the file names or holds.

AllenNLP evaluates an archive's config as Jsonnet, imports any dotted name in it, passes its
options on to Hugging Face and spaCy, and unpickles its weights.
"""

import copy
import functools
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import spacy
import torch
from allennlp.common import Params, Registrable
from allennlp.models import Model, archival
from allennlp.nn.initializers import PretrainedModelInitializer
from transformers import dynamic_module_utils

from srl_plugin import errors
from srl_plugin.errors import SrlError
from srl_plugin.language import pipelines
from srl_plugin.plugin.compat import configs, downloads, keys, tensors
from srl_plugin.storage import archives, runs

_REMOTE_CODE_OPTIONS = ("trust_remote_code", "auto_map")

_is_loading = ContextVar("is_loading", default=False)
# Every string with a dot in the configs of model files. `evaluate` builds parts of such a config
# long after loading, so a name is known by where it came from, and not by when it is looked up.
_dotted_strings: set[str] = set()

_stock_resolve_class_name = Registrable.resolve_class_name.__func__
_stock_load_state_dict = Model.load_state_dict
_stock_spacy_load = spacy.load


@contextmanager
def extracted_archive(path: str, cleanup: bool = True) -> Iterator[str]:
    """Unpack a model. AllenNLP would check neither its members nor the gzip checksum."""
    _warn_if_half_trained(path)
    with ExitStack() as on_exit:
        folder = tempfile.mkdtemp()
        on_exit.callback(shutil.rmtree, folder, ignore_errors=True)
        for name, content in runs.members(os.fspath(path)):
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        yield folder
        if not cleanup:
            on_exit.pop_all()


def _warn_if_half_trained(model: str) -> None:
    if runs.is_half_trained(model):
        errors.warn(runs.half_trained(model))


class StoredParams(Params):
    """The config of a model file. The overrides are the user's own, and are not checked."""

    @classmethod
    def from_file(cls, path: str, overrides: str | dict[str, Any] = "") -> Params:
        _warn_if_half_trained(os.path.dirname(path))
        try:
            config = json.loads(Path(path).read_bytes())
            config["model"] = _without_training_sources(config["model"])
        except (ValueError, KeyError, TypeError, RecursionError):
            raise SrlError(f"the model's {archives.CONFIG} is no config in plain JSON") from None
        # A fold that training left out must not be left out of a corpus that is scored later.
        for reader in map(config.get, ("dataset_reader", "validation_dataset_reader")):
            if isinstance(reader, dict):
                reader.pop("leave_out", None)
        # Nothing builds the trainer of a stored config.
        _inspect([section for name, section in config.items() if name != "trainer"])
        changes = configs.parsed_overrides(overrides)
        config = keys.overridden(config, changes)
        downloads.check(config, changes)
        return Params(config)


def _without_training_sources(value: Any, is_in_list: bool = False) -> Any:
    """AllenNLP drops these keys too, but not inside lists."""
    if isinstance(value, list):
        return [_without_training_sources(item, is_in_list=True) for item in value]
    if isinstance(value, dict):
        return {
            key: _without_training_sources(item, is_in_list)
            for key, item in value.items()
            if not (is_in_list and key in downloads.TRAINING_SOURCES)
        }
    return value


def _inspect(value: object) -> None:
    """Refuse an option that loads remote code, and note the strings that could be imported."""
    if isinstance(value, dict):
        for option in _REMOTE_CODE_OPTIONS:
            if value.get(option):
                raise SrlError(f'the model asks for remote code with "{option}", and is refused')
        value = [*value, *value.values()]
    if isinstance(value, list):
        for item in value:
            _inspect(item)
    elif isinstance(value, str) and "." in value:
        _dotted_strings.add(value)


def resolve_class_name(base: Any, name: str) -> tuple[type, str | None]:
    """Look a class up. A name from a model file stands only for one that is registered."""
    registered = Registrable._registry[base]
    if name in registered or name not in _dotted_strings:
        return _stock_resolve_class_name(base, name)
    for subclass, _ in registered.values():
        if name == f"{subclass.__module__}.{subclass.__name__}":
            return subclass, None
    raise SrlError(
        f"the model names {name!r}, which is no registered {base.__name__}; if the class is "
        "yours, register it, and import its module or give --include-package"
    )


def load_state_dict(model: Model, state: dict[str, Any], *more: Any, **options: Any) -> Any:
    """Load weights with or without `position_ids`, which transformers saved until 4.31."""
    expected, state = model.state_dict(), copy.copy(state)
    for name in expected.keys() ^ state.keys():
        if name.rpartition(".")[2] == "position_ids":
            if name in expected:
                state[name] = expected[name]
            else:
                del state[name]
    return _stock_load_state_dict(model, state, *more, **options)


def _load_spacy_pipeline(name: str, **options: Any) -> Any:
    """Load an installed pipeline. AllenNLP would import any package, or download one."""
    return _stock_spacy_load(pipelines.source_of(str(name)), **options)


def _as_loading(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def loading(*arguments: Any, **options: Any) -> Any:
        token = _is_loading.set(True)
        try:
            return function(*arguments, **options)
        finally:
            _is_loading.reset(token)

    return loading


def _while_loading(safe: Callable[..., Any], stock: Callable[..., Any]) -> Callable[..., Any]:
    """`safe` while a model file is being loaded, and `stock` for the rest of the program."""

    @functools.wraps(stock)
    def either(*arguments: Any, **options: Any) -> Any:
        return (safe if _is_loading.get() else stock)(*arguments, **options)

    return either


def patch() -> None:
    archival.extracted_archive = extracted_archive
    archival.Params = StoredParams
    archival._load_dataset_readers = _as_loading(archival._load_dataset_readers)
    archival._load_model = _as_loading(archival._load_model)
    PretrainedModelInitializer.__init__ = _as_loading(PretrainedModelInitializer.__init__)
    Registrable.resolve_class_name = classmethod(resolve_class_name)
    Model.load_state_dict = load_state_dict
    # A config can name further weights, which AllenNLP and transformers read with `torch.load`.
    torch.load = _while_loading(tensors.load, torch.load)
    spacy.load = _while_loading(_load_spacy_pipeline, spacy.load)
    # AllenNLP's image models fetch their weights through this.
    torch.hub.download_url_to_file = _while_loading(
        downloads.refuse, torch.hub.download_url_to_file
    )
    # With time to wait, transformers asks on standard input whether to run a repository's code.
    dynamic_module_utils.TIME_OUT_REMOTE_CODE = 0
