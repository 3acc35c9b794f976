"""Loaded spaCy pipelines."""

import gc
import json
import re
import threading
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from srl_plugin.errors import SetupError

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline

# A pipeline keeps every string that it has seen, so a long job needs a fresh one now and then.
MAX_NEW_STRINGS = 100_000

_SIZE = re.compile("_(sm|md|lg|trf)$")
_lock = threading.Lock()
_loaded: dict[str, tuple["Pipeline", int]] = {}


def source_of(name: str) -> str | Path:
    """What `spacy.load` may be given for a name. By itself it would import any package."""
    if re.fullmatch("blank:[a-z]{2,3}", name):
        return name
    if name in metadata.entry_points(group="spacy_models").names:
        return name
    if Path(name, "config.cfg").is_file():
        return Path(name)
    raise _not_installed(name)


def _not_installed(name: str) -> SetupError:
    # The name may come from a model file, so only one like spaCy's own goes into a command.
    if re.fullmatch(r"[a-z]{2,3}(_[a-z]+)+_(sm|md|lg|trf)", name):
        return SetupError(
            f"the spaCy pipeline {name} is not installed; run: python -m spacy download {name}"
        )
    return SetupError(f"{name!r} is neither an installed spaCy pipeline nor the folder of one")


def load_pipeline(name: str) -> "Pipeline":
    """`name` is an installed pipeline, a folder, or "blank:" and a language."""
    with _lock:
        return _current_pipeline(name)


def _current_pipeline(name: str) -> "Pipeline":
    if loaded := _loaded.get(name):
        pipeline, initial_strings = loaded
        if len(pipeline.vocab.strings) - initial_strings <= MAX_NEW_STRINGS:
            return pipeline
        # A pipeline refers to itself, so only a collection frees it, and those may be rare.
        del pipeline, loaded
        _loaded.pop(name, None)
        gc.collect()
    import spacy

    try:
        pipeline = spacy.load(source_of(name), exclude=["ner", "senter", "lemmatizer"])
    except OSError:
        raise _not_installed(name) from None
    except ImportError as error:
        raise SetupError(f"the spaCy pipeline {name} needs another package: {error}") from None
    if name.startswith("blank:"):
        # It only splits text, so a new word's shape, norm and the like need not be worked out.
        pipeline.vocab.lex_attr_getters = {}
    _loaded[name] = pipeline, len(pipeline.vocab.strings)
    return pipeline


def have_one_scheme(name: str, meta: Mapping[str, Any]) -> bool:
    """Whether the pipeline `name` is the one with this `meta`, or another size of it."""
    stored = Path(name, "meta.json")
    if stored.is_file():
        name = _full_name(json.loads(stored.read_bytes()))
    return _SIZE.sub("", name) == _SIZE.sub("", _full_name(meta))


def _full_name(meta: Mapping[str, Any]) -> str:
    return f"{meta.get('lang')}_{meta.get('name')}"
