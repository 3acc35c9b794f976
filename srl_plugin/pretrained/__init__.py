"""The bundled models. Wherever a model's path is taken, so is one of their names."""

import os
from pathlib import Path
from typing import NamedTuple


class Bundled(NamedTuple):
    file_name: str
    reads_characters: bool


# Each model's name is the code of its language.
MODELS = {
    "en": Bundled("english.tar.gz", reads_characters=False),
    "zh": Bundled("chinese.tar.gz", reads_characters=True),
}


def is_bundled(model: str | os.PathLike[str]) -> bool:
    """Only a string is a name: "./en" and `Path("en")` are files."""
    return isinstance(model, str) and model in MODELS


def resolve(model: str | os.PathLike[str]) -> str:
    """The absolute path that a bundled model's name, or a path, stands for."""
    if is_bundled(model):
        return str(Path(__file__).with_name(MODELS[str(model)].file_name))
    return os.path.abspath(os.path.expanduser(model))


def files_of(model: str | None) -> list[str]:
    """The files that a labeller may read. With no model named, those are all the bundled ones."""
    return [resolve(name) for name in (MODELS if model is None else [model])]
