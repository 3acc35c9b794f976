"""Semantic role labelling for English and Chinese. `srl_plugin.plugin` registers it in AllenNLP."""

import os
from typing import TYPE_CHECKING, Any

from srl_plugin.annotation.sentence import Argument, Predicate, Sentence
from srl_plugin.errors import SrlError

if TYPE_CHECKING:
    from srl_plugin.loading import load

# ONNX Runtime reads this as it is imported. Otherwise it stores a device id and queues telemetry.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.1.0"
__all__ = ["Argument", "Predicate", "Sentence", "SrlError", "load"]


def __getattr__(name: str) -> Any:
    # `load` brings in numpy and every format, which `import srl_plugin` alone should not wait for.
    if name != "load":
        raise AttributeError(f"module 'srl_plugin' has no attribute {name!r}")
    from srl_plugin.loading import load

    return load
