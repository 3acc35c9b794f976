"""Telling the user of a result's problems, which the labeller itself only records."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from srl_plugin import errors

# spaCy imports this module whenever it starts, and should not wait for every format.
if TYPE_CHECKING:
    from srl_plugin.results import Diagnostic, Result

# Past the function that warns, `report`, and the labeller's method, to the user's own line.
_USER_FRAME = 4


def report(result: "Result", tell: Callable[["Diagnostic"], None]) -> "Result":
    """Pass each of the result's problems to `tell`, and give the result back."""
    for problem in result.problems:
        tell(problem)
    return result


def warn(problem: "Diagnostic") -> None:
    errors.warn(str(problem), stacklevel=_USER_FRAME)


def to_stderr(problem: "Diagnostic") -> None:
    print(errors.printable(str(problem)), file=sys.stderr)
