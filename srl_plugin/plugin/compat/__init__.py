"""Patches the faults of AllenNLP 2.10.1 that its users would meet. `plugin` calls `patch`."""

import functools
import inspect
from typing import Any

import torch
from allennlp.common import cached_transformers
from allennlp.training.learning_rate_schedulers import (
    LearningRateScheduler,
    ReduceOnPlateauLearningRateScheduler,
)
from allennlp.training.optimizers import Optimizer

from srl_plugin.plugin.compat import configs, keys, model_files, predicting, training
from srl_plugin.plugin.compat.model_files import extracted_archive

__all__ = ["extracted_archive", "patch"]

_stock_get_tokenizer = cached_transformers.get_tokenizer


def get_tokenizer(model_name: str, **options: Any) -> Any:
    """Load a tokenizer without `add_special_tokens`, which transformers now rejects here."""
    options.pop("add_special_tokens", None)
    return _stock_get_tokenizer(model_name, **options)


class ReduceOnPlateau(ReduceOnPlateauLearningRateScheduler):
    """Leaves out `verbose`, which AllenNLP passes and PyTorch has dropped."""

    @functools.wraps(ReduceOnPlateauLearningRateScheduler.__init__)  # type: ignore[misc]
    def __init__(self, optimizer: Optimizer, **options: Any) -> None:
        options.pop("verbose", None)
        self.lr_scheduler = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, **options)


def patch() -> None:
    configs.patch()
    keys.patch()
    model_files.patch()
    predicting.patch()
    training.patch()
    cached_transformers.get_tokenizer = get_tokenizer
    if "verbose" not in inspect.signature(torch.optim.lr_scheduler.ReduceLROnPlateau).parameters:
        LearningRateScheduler.register("reduce_on_plateau", exist_ok=True)(ReduceOnPlateau)
