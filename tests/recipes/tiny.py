"""Overrides that make a recipe's configs train in a moment."""

from tests.support import FIXTURES

CONTINUED = {"trainer.num_epochs": 1, "trainer.cuda_device": -1}
FRESH = {
    **CONTINUED,
    "encoder": str(FIXTURES / "joint/encoder"),
    "model.network.hidden_size": 8,
    "model.network.window": 16,
}
PRUNING = {"num_heads": 4, "width": 8}
