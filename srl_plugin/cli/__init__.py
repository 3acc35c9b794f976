"""The `srl` command."""

import argparse
from typing import TypeAlias

# What a command adds its parser to.
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_file_options(parser: argparse.ArgumentParser) -> None:
    """For a command that reads one format and writes another."""
    add = parser.add_argument
    add("--encoding", metavar="NAME", default="utf-8", help="of the input, such as cp1252 or gbk")
    add("--lossy", action="store_true", help="drop annotation that the output cannot hold")
