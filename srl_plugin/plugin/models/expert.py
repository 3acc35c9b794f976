"""Models that can be members of a product of experts."""

from abc import abstractmethod
from collections.abc import Sequence

from srl_plugin.plugin.models.base import Encoded, SrlModel


class Expert(SrlModel[Encoded]):
    """Can predict from the mean scores of several models of its kind."""

    @abstractmethod
    def pooled(self, members: Sequence[Encoded]) -> Encoded:
        """One encoding of the batch for them all. Each member's carries its weights with it."""
