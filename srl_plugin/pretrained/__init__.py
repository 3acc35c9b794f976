"""The bundled models. Wherever a model's path is taken, so is one of their names."""

import os
from pathlib import Path

# Each model's name is the code of its language.
MODELS = {"en": Path(__file__).with_name("english.tar.gz")}
DEFAULT = "en"


def is_bundled(model: str | os.PathLike[str]) -> bool:
    """Only a string is a name: "./en" and `Path("en")` are files."""
    return isinstance(model, str) and model in MODELS


def resolve(model: str | os.PathLike[str]) -> str:
    """The absolute path that a bundled model's name, or a path, stands for."""
    if is_bundled(model):
        return str(MODELS[str(model)])
    return os.path.abspath(os.path.expanduser(model))
