"""Argument parsing, and turning errors into one line."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence

import srl_plugin
from srl_plugin.cli import allennlp_commands, convert, label, model_commands, score, starters
from srl_plugin.errors import SetupError, SrlError


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    parser = argparse.ArgumentParser(prog="srl", description="Semantic role labelling.")
    parser.add_argument("--version", action="version", version=srl_plugin.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    label.add_to(commands)
    for name in allennlp_commands.NAMES:
        commands.add_parser(name, help=f"`allennlp {name}` with the plugin loaded")
    score.add_to(commands)
    convert.add_to(commands)
    model_commands.add_to(commands)
    starters.add_to(commands)
    try:
        if arguments and arguments[0] in allennlp_commands.NAMES:
            allennlp_commands.run(arguments)
        else:
            options = parser.parse_args(arguments)
            return _run(options)
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (SrlError, SetupError, OSError) as error:
        print(f"srl: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _run(options: argparse.Namespace) -> int:
    # Unwinding, unlike dying on the spot, removes the half-written output.
    before = signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    try:
        return options.run(options) or 0
    finally:
        signal.signal(signal.SIGTERM, before)
