"""Keeps a model file from downloading anything but an encoder from the Hugging Face hub.

Many of AllenNLP's components take a URL wherever they take a path.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NoReturn

from srl_plugin.errors import SrlError

# Where training took its first weights from. Loading a model drops these keys.
TRAINING_SOURCES = ("pretrained_file", "initializer")
# Beside the model, what AllenNLP builds from a stored config, on loading or in `evaluate`.
_BUILT_SECTIONS = (
    *("dataset_reader", "validation_dataset_reader"),
    *("data_loader", "validation_data_loader", "evaluation"),
)
# These options of transformers send a request for the hub to another host.
_DETOURS = {"proxies", "mirror"}
# Python's URL parser skips tabs and line breaks.
_URL = re.compile(r"\w\s*:\s*/\s*/\s*[^/\s]")


def check(config: Mapping[str, Any], overrides: Mapping[str, Any]) -> None:
    """Refuse a stored config that names another host, unless the user's overrides name it too."""
    allowed = {text for _, text in _texts_in(overrides, "")}
    texts = list(_texts_in(config["model"], "model", skipped=TRAINING_SOURCES))
    for section in _BUILT_SECTIONS:
        texts += _texts_in(config.get(section), section)
    for path, text in texts:
        if text not in allowed and (_URL.search(text) or _DETOURS.intersection(path.split("."))):
            raise SrlError(
                f"{_refusal(text)}; if you trust it, fetch it yourself, and set {path} to your copy"
                " in the model's config.json or with --overrides"
            )


def refuse(url: str, *_: Any, **__: Any) -> NoReturn:
    """Stands in for a library's download, whose address is in no config."""
    raise SrlError(_refusal(url))


def _refusal(address: str) -> str:
    return f"the model asks to download from {address}, and is refused"


def _texts_in(value: object, path: str, skipped: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Each string, with the path that would override it."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in skipped:
                yield from _texts_in(item, f"{path}.{key}", skipped)
