"""Argument parsing, and turning errors, warnings and signals into a line and an exit status."""

import argparse
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from importlib import import_module
from typing import Any

import srl_plugin
from srl_plugin import extras
from srl_plugin.cli import allennlp_commands
from srl_plugin.errors import SetupError, SrlError, SrlWarning, printable
from srl_plugin.garbage import rare_collections

# Each has an `add_to`. They are imported late, so that an early Ctrl-C is as quiet as any other.
_MODULES = (
    "label",
    "serve",
    "edit",
    "fine_tune",
    "allennlp_commands",
    "score",
    "convert",
    "model_commands",
    "starters",
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. With no arguments it is the program itself, which a signal ends at once."""
    is_program = arguments is None
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    if is_program and arguments[:1] in (["label"], ["serve"], ["edit"]):
        extras.hide_pytorch()
    if is_program and isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected on Windows, it has the system's code page, which may lack a path's characters.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    signals: list[int] = []
    is_batch = is_program and arguments[:1] in (["label"], ["convert"], ["score"])
    collections = rare_collections() if is_batch else nullcontext()
    try:
        with _unwinding_on_signals(signals), _plain_warnings(), collections:
            status = _run(arguments)
            if is_batch:
                # Python would search the model and the word lists for cycles as it exits.
                gc.freeze()
        return status
    # A library may have turned the interruption into an error of its own.
    except BaseException as error:
        if not signals and not isinstance(error, KeyboardInterrupt):
            return _report(error)
    status = 128 + (signals[0] if signals else signal.SIGINT)
    # Python would wait for the threads that are still labelling. Training has workers to end.
    if is_program and arguments[:1] == ["label"]:
        with suppress(OSError):
            sys.stderr.flush()
        os._exit(status)
    return status


def _run(arguments: list[str]) -> int:
    if arguments and arguments[0] in allennlp_commands.NAMES:
        allennlp_commands.run(arguments)
        return 0
    parser = argparse.ArgumentParser(prog="srl", description="Semantic role labelling.")
    parser.add_argument("--version", action="version", version=srl_plugin.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    # A command that has a module of its own need not wait for the others' to be imported.
    has_module = arguments[:1] in (["label"], ["serve"], ["edit"], ["convert"], ["score"])
    with rare_collections():
        for module in arguments[:1] if has_module else _MODULES:
            import_module(f"srl_plugin.cli.{module}").add_to(commands)
    options = parser.parse_args(arguments)
    return options.run(options) or 0


def _report(error: BaseException) -> int:
    """The exit status for an error that a user can fix. Any other is raised again."""
    if isinstance(error, BrokenPipeError):
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    if not isinstance(error, SrlError | SetupError | OSError):
        raise error
    print(printable(f"srl: {error}"), file=sys.stderr)
    return 1


@contextmanager
def _unwinding_on_signals(received: list[int]) -> Iterator[None]:
    """Make SIGTERM act as Ctrl-C does, so that each output is left in order."""

    def interrupt(number: int, frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    numbers = [signal.SIGINT, signal.SIGTERM]
    before = {
        number: signal.signal(number, interrupt)
        for number in numbers
        # A shell shields its background jobs from Ctrl-C.
        if signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _plain_warnings() -> Iterator[None]:
    """Show the package's warnings as one line, with no source code."""
    show_as_usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if issubclass(category, SrlWarning):
            print(f"srl: warning: {message}", file=sys.stderr)
        else:
            show_as_usual(message, category, *place, **more)

    with warnings.catch_warnings():
        warnings.simplefilter("always", SrlWarning)
        warnings.showwarning = show
        yield
