"""Semantic role labelling for English and Chinese. `srl_plugin.plugin` registers it in AllenNLP."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from srl_plugin.annotation.sentence import Argument, Predicate, Sentence
from srl_plugin.errors import SrlError

if TYPE_CHECKING:
    from srl_plugin.documents.reading import read_text
    from srl_plugin.loading import load
    from srl_plugin.predictor import Predictor

# ONNX Runtime reads this as it is imported. Otherwise it stores a device id and queues telemetry.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.3.0"
__all__ = ["Argument", "Predicate", "Predictor", "Sentence", "SrlError", "load", "read_text"]
# These bring in numpy and every format, which `import srl_plugin` alone should not wait for.
_LATE_NAMES = {
    "load": "srl_plugin.loading",
    "Predictor": "srl_plugin.predictor",
    "read_text": "srl_plugin.documents.reading",
}


def __getattr__(name: str) -> Any:
    if name not in _LATE_NAMES:
        raise AttributeError(f"module 'srl_plugin' has no attribute {name!r}")
    return getattr(import_module(_LATE_NAMES[name]), name)
