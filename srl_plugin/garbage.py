"""Keeps Python's garbage collector from searching, over and over, what is there to stay."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# How many new objects it takes to start a collection. Python's own number is 700 or 2,000.
_RARELY = 1_000_000


@contextmanager
def rare_collections() -> Iterator[None]:
    """Loading and labelling make many small objects, and hardly any cycles."""
    thresholds = gc.get_threshold()
    # The program, or another thread in here, may have made them rare or turned them off already.
    if not 0 < thresholds[0] < _RARELY:
        yield
        return
    gc.set_threshold(_RARELY, *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
