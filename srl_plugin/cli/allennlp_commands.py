"""`srl train`, `srl evaluate` and `srl predict`."""

import argparse
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from srl_plugin import extras
from srl_plugin.cli import Commands
from srl_plugin.errors import SrlError

NAMES = {
    "train": "train a model, with the arguments of `allennlp train`",
    "evaluate": "score a model on a corpus, with the arguments of `allennlp evaluate`",
    "predict": "`allennlp predict` with the plugin loaded",
}


def add_to(commands: Commands) -> None:
    """List the commands in the help text. AllenNLP parses their arguments."""
    for name, description in NAMES.items():
        commands.add_parser(name, help=description)


def run(arguments: Sequence[str]) -> None:
    commands = extras.load("srl_plugin.plugin.commands", f"srl {arguments[0]}")
    logging.basicConfig(format="%(asctime)s - %(levelname)s - %(name)s - %(message)s")
    with plain_errors():
        commands.run(arguments, add_include_option)


def add_include_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--include-package",
        metavar="NAME",
        action="append",
        default=[],
        help="import a package or module that registers your own model",
    )


def include_packages(options: argparse.Namespace) -> None:
    if options.include_package:
        commands = extras.load("srl_plugin.plugin.commands", "--include-package")
        commands.include(options.include_package)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn AllenNLP's complaint about a config into one line."""
    try:
        yield
    except import_module("allennlp.common.checks").ConfigurationError as error:
        raise SrlError(str(error)) from error
