"""The bundled models. Wherever a model's path is taken, so is one of their names."""

import os
from pathlib import Path
from typing import NamedTuple


class Bundled(NamedTuple):
    file_name: str
    language: str
    reads_characters: bool = False
    # Whether it labels its language when no model is named.
    is_default: bool = False


MODELS = {
    "en": Bundled("english.tar.gz", "en", is_default=True),
    "zh": Bundled("chinese.tar.gz", "zh", reads_characters=True, is_default=True),
    "frames": Bundled("frames.tar.gz", "en"),
}
# The first takes the text that is in no other's language.
DEFAULTS = [name for name, model in MODELS.items() if model.is_default]


def is_bundled(model: str | os.PathLike[str]) -> bool:
    """Whether it is a bundled model's name. Only a string is: "./en" and `Path("en")` are files."""
    return isinstance(model, str) and model in MODELS


def resolve(model: str | os.PathLike[str]) -> str:
    """The absolute path that a bundled model's name, or a path, stands for."""
    if is_bundled(model):
        return str(Path(__file__).with_name(MODELS[str(model)].file_name))
    return os.path.abspath(os.path.expanduser(model))


def files_of(model: str | None) -> list[str]:
    """The files that a labeller may read. With no model named, those are the default ones."""
    return [resolve(name) for name in (DEFAULTS if model is None else [model])]
