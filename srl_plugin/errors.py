"""The errors that users can mend."""

from collections.abc import Iterator
from contextlib import contextmanager


class SrlError(ValueError):
    """Input that cannot be used. The message gives the place, the cause and the way out."""


class SetupError(RuntimeError):
    """Something is not installed. No line of input is at fault, and no other would fare better."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of any `SrlError` raised inside."""
    try:
        yield
    except SrlError as error:
        raise SrlError(f"{place}: {error}") from None
