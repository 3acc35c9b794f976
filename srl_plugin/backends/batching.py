"""Splitting work by size, so that memory does not depend on what a batch happens to hold."""

from collections.abc import Iterator, Sequence


def batches_by_size(
    sizes: Sequence[int], budget: int | None, padding: float | None = None
) -> Iterator[list[int]]:
    """Group positions, smallest first, so that count times largest size stays within `budget`.

    With `padding`, a group also ends before more than that share of it would be padding.
    """
    batch: list[int] = []
    used = 0
    for position in sorted(range(len(sizes)), key=sizes.__getitem__):
        padded, used = (len(batch) + 1) * sizes[position], used + sizes[position]
        is_full = budget is not None and padded > budget
        if batch and (is_full or (padding is not None and padded - used > padding * padded)):
            yield batch
            batch, used = [], sizes[position]
        batch.append(position)
    if batch:
        yield batch
