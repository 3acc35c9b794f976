"""`srl train`, `srl evaluate` and `srl predict`."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from srl_plugin import extras
from srl_plugin.cli import Commands
from srl_plugin.errors import SrlError

NAMES = ("train", "evaluate", "predict")


def add_to(commands: Commands) -> None:
    """Only for the help text, since AllenNLP parses their arguments."""
    for name in NAMES:
        commands.add_parser(name, help=f"`allennlp {name}` with the plugin loaded")


def run(arguments: Sequence[str]) -> None:
    commands = extras.load("srl_plugin.plugin.commands", f"srl {arguments[0]}")
    start_logging(is_quiet=arguments[0] == "predict")
    with plain_errors():
        commands.run(arguments)


def start_logging(is_quiet: bool) -> None:
    level = logging.WARNING if is_quiet else logging.INFO
    logging.basicConfig(format="%(asctime)s - %(levelname)s - %(name)s - %(message)s", level=level)


@contextmanager
def plain_errors() -> Iterator[None]:
    """AllenNLP's complaints about a config become one line."""
    try:
        yield
    except import_module("allennlp.common.checks").ConfigurationError as error:
        raise SrlError(str(error)) from error
    except RuntimeError as error:
        unset = re.search(r"undefined external variable: (\w+)", str(error))
        if unset is None:
            raise
        raise SrlError(f"the config needs the environment variable {unset[1]}") from None
