"""When to train in bfloat16."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch


def has_native_bfloat16() -> bool:
    """Whether the CPU has bfloat16, which is slow where emulated. PyTorch 1.12 cannot tell."""
    checks = ("_is_avx512_bf16_supported", "_is_amx_tile_supported")
    return any(getattr(torch.cpu, check, lambda: False)() for check in checks)


def fast_products(device: torch.device, enabled: bool) -> AbstractContextManager[Any]:
    """Matrix products in bfloat16, on a CPU that has it. On a GPU, use `trainer.use_amp`."""
    if enabled and device.type == "cpu" and has_native_bfloat16():
        return torch.autocast("cpu", torch.bfloat16)
    return nullcontext()
