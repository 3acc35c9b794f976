"""What the counts of training say about a target's frame, before its context is read."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from srl_plugin.annotation.text import han_characters
from srl_plugin.senses.inventory import SenseInventory

_KNOWN, _LOG_COUNT, _SHARE, _CHARACTER_IN_UNITS, _CHARACTER_IN_NAME = range(5)
# Fixed starting weights. A network that has memorised its training targets gives these little
# gradient, so they have to start out useful.
INITIAL_WEIGHTS = (2.0, 1.0, 2.0, 4.0, 3.0)


class FrameFeatures:
    """Count features for each frame.

    Chinese words that share a character often share a frame (增长, 增加), and frames are named
    with such words. That is most of what can be known about an unseen target.
    """

    def __init__(self, inventory: SenseInventory, frame_ids: Mapping[str, int]) -> None:
        self._inventory, self._frame_ids = inventory, frame_ids
        # For each character: how many units with it have each frame, and the frames named with it.
        self._in_units: dict[str, Counter[str]] = defaultdict(Counter)
        self._in_names: dict[str, list[int]] = defaultdict(list)
        for unit in inventory.units():
            for character in han_characters(unit):
                self._in_units[character].update(inventory.counts(unit).keys())
        for frame, number in frame_ids.items():
            for character in han_characters(frame):
                self._in_names[character].append(number)

    def of(self, unit: str, held_out: str | None) -> NDArray[np.float32]:
        """A training target's own frame is `held_out` of the counts, as a new one's would be."""
        rows, counts = self.of_characters(unit), self._inventory.counts(unit)
        # A target that is only rehearsed was never counted.
        others = {frame: max(count - (frame == held_out), 0) for frame, count in counts.items()}
        total = sum(others.values())
        for frame, count in others.items():
            if count > 0:
                rows[: _SHARE + 1, self._frame_ids[frame]] = 1, math.log(count), count / total
        return rows

    def of_characters(self, unit: str) -> NDArray[np.float32]:
        """What other units say of this one, with the rows of its own counts left at 0."""
        rows = np.zeros((len(INITIAL_WEIGHTS), len(self._frame_ids)), dtype=np.float32)
        counts, characters = self._inventory.counts(unit), han_characters(unit)
        for character in characters:
            neighbours = self._in_units.get(character, Counter()) - Counter(counts.keys())
            share = 1 / (neighbours.total() + 1)
            for frame, count in neighbours.items():
                rows[_CHARACTER_IN_UNITS, self._frame_ids[frame]] += count * share
            rows[_CHARACTER_IN_NAME, self._in_names.get(character, [])] += 1 / len(characters)
        return rows
