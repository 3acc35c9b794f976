"""The errors that users can mend, and warnings."""

import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# All but the line break, and the marks that reverse the direction of text.
_CONTROL = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MOST_REMEMBERED = 100
_shown_warnings: dict[Any, Any] = {}


class SrlError(ValueError):
    """Input that cannot be used. The message gives the place, the cause and the way out."""


class SetupError(RuntimeError):
    """Something is not installed. No line of input is at fault, and no other would fare better."""


class SrlWarning(UserWarning):
    """Something that the user should know, though the work goes on."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of any `SrlError` raised inside."""
    try:
        yield
    except SrlError as error:
        raise SrlError(f"{place}: {error}") from None


def printable(message: str) -> str:
    """With an escape for each control character, since a message quotes what users wrote."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], message)


def warn(message: str, stacklevel: int = 1) -> None:
    """As `warnings.warn`, which would keep every distinct message for ever."""
    if len(_shown_warnings) > _MOST_REMEMBERED:
        _shown_warnings.clear()
    frame = sys._getframe(1)
    for _ in range(stacklevel - 1):
        frame = frame.f_back or frame
    warnings.warn_explicit(
        printable(message),
        SrlWarning,
        frame.f_code.co_filename,
        frame.f_lineno,
        module=frame.f_globals.get("__name__", "<string>"),
        registry=_shown_warnings,
    )
