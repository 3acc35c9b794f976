"""Reading weights without running the code that a pickle can name."""

import os
import pickle
import types
import zipfile
from typing import IO, Any

import torch
from packaging.version import Version

from srl_plugin.errors import SrlError
from srl_plugin.storage import archives

_stock_load = torch.load
# Before 2.6, `weights_only` is missing or can be bypassed.
_HAS_SAFE_LOAD = Version(torch.__version__).release >= (2, 6)
# What a state dict is pickled with. PyTorch looks its storage types up itself.
_PARTS_OF_WEIGHTS = {
    ("collections", "OrderedDict"),
    ("torch", "Size"),
    ("torch._utils", "_rebuild_parameter"),
    ("torch._utils", "_rebuild_tensor"),
    ("torch._utils", "_rebuild_tensor_v2"),
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _PARTS_OF_WEIGHTS:
            raise pickle.UnpicklingError(f"{module}.{name} is no part of a tensor")
        return super().find_class(module, name)


def _unpickle(file: IO[bytes], **options: Any) -> Any:
    return _Unpickler(file, **options).load()


_PICKLE_MODULE = types.SimpleNamespace(__name__=__name__, Unpickler=_Unpickler, load=_unpickle)


def load(path: str | os.PathLike[str], map_location: Any = None, **_: Any) -> Any:
    """`torch.load` for tensors and plain data only, on any version of PyTorch."""
    refusal = SrlError("the model's weights are damaged or hold more than tensors, and are refused")
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as packed:
            members = packed.infolist()
        if sum(member.file_size for member in members) > archives.unpacked_limit(path):
            raise archives.too_large(path)
        # PyTorch would take the file for a TorchScript program.
        if any(member.filename.lower().endswith("constants.pkl") for member in members):
            raise refusal
    try:
        if _HAS_SAFE_LOAD:
            return _stock_load(path, map_location, weights_only=True)
        return _stock_load(path, map_location, _PICKLE_MODULE)
    except (pickle.UnpicklingError, EOFError):
        raise refusal from None
