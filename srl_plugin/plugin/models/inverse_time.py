"""LTP's schedule for the learning rate:  rate = first rate / (1 + decay * epochs so far)"""

from typing import Optional

import torch
from allennlp.training.learning_rate_schedulers import LearningRateScheduler


@LearningRateScheduler.register("inverse_time")
class InverseTimeDecay(LearningRateScheduler):
    """Lowers the rate with every batch, since a part of an epoch counts too."""

    def __init__(
        self, optimizer: torch.optim.Optimizer, num_steps_per_epoch: int, decay: float = 0.08
    ) -> None:
        super().__init__(optimizer)
        self._steps_per_epoch, self._decay = num_steps_per_epoch, decay
        self._steps_done = 0

    def step_batch(self, batch_num_total: Optional[int] = None) -> None:
        """Set the rate. AllenNLP calls this before each step, counting from 1."""
        self._steps_done = batch_num_total - 1 if batch_num_total else self._steps_done + 1
        for group, rate in zip(self.optimizer.param_groups, self.get_values(), strict=True):
            group["lr"] = rate

    def get_values(self) -> list[float]:
        epochs = self._steps_done / self._steps_per_epoch
        return [rate / (1 + self._decay * epochs) for rate in self.base_values]
