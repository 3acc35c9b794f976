"""Reaching the parts that need an extra from those that do not."""

import sys
from importlib import import_module
from types import ModuleType

from srl_plugin.errors import SetupError

_is_pytorch_hidden = False


def hide_pytorch() -> None:
    """spaCy imports PyTorch if it can, which takes seconds. Only our own processes call this."""
    global _is_pytorch_hidden
    if "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        _is_pytorch_hidden = True


def _show_pytorch() -> None:
    global _is_pytorch_hidden
    if _is_pytorch_hidden:
        del sys.modules["torch"]
        _is_pytorch_hidden = False


def load_served(module: str, purpose: str) -> ModuleType:
    """Import a module that needs the extra `serve`, or say what to install for `purpose`."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise SetupError(
            f"{purpose} needs {error.name}, which is not installed; "
            'in the folder of srl_plugin\'s source, run: pip install ".[serve]"'
        ) from None


def load(module: str, purpose: str, also: str | None = None) -> ModuleType:
    """Import `module` with the plugin registered, or say what to install for `purpose`."""
    _show_pytorch()
    try:
        import_module("srl_plugin.plugin")
        if also:
            import_module(also)
        return import_module(module)
    except ModuleNotFoundError as error:
        second_step = " && pip install --no-deps allennlp==2.10.1" * (sys.version_info >= (3, 11))
        raise SetupError(
            f"{purpose} needs AllenNLP, and {error.name} is not installed; "
            f'in the folder of srl_plugin\'s source, run: pip install ".[allennlp]"{second_step}'
        ) from None
