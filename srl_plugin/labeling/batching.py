"""Splitting work by size, so that memory does not depend on what a batch happens to hold."""

from collections.abc import Iterator, Sequence


def batches_by_size(sizes: Sequence[int], budget: int | None) -> Iterator[list[int]]:
    """Group positions, smallest first, so that count times largest size stays within `budget`."""
    batch: list[int] = []
    for position in sorted(range(len(sizes)), key=sizes.__getitem__):
        if batch and budget is not None and (len(batch) + 1) * sizes[position] > budget:
            yield batch
            batch = []
        batch.append(position)
    if batch:
        yield batch
