"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class SrlError(ValueError):
    """Input that cannot be used. The message gives the place, the cause and the way out."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of any `SrlError` raised inside."""
    try:
        yield
    except SrlError as error:
        raise SrlError(f"{place}: {error}") from None
