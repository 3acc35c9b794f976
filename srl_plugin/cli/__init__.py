"""The `srl` command."""

import argparse
from collections.abc import Sequence
from typing import TypeAlias

from srl_plugin.errors import SrlError

# What a command adds its parser to.
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_file_options(parser: argparse.ArgumentParser) -> None:
    """For a command that reads one format and writes another."""
    add = parser.add_argument
    add("--encoding", metavar="NAME", default="utf-8", help="of the input, such as cp1252 or gbk")
    add("--lossy", action="store_true", help="drop annotation that the output cannot hold")


def unknown_format(path: str, option: str, choices: Sequence[str]) -> SrlError:
    return SrlError(f"{path}: the name tells no format; give {option} {'|'.join(choices)}")
