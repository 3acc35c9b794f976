"""`srl train`, `srl evaluate` and `srl predict`."""

import logging
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from unittest.mock import patch

from srl_plugin.errors import SetupError, SrlError

NAMES = ("train", "evaluate", "predict")


def run(arguments: Sequence[str]) -> None:
    try:
        commands = import_module("allennlp.commands")
    except ModuleNotFoundError as error:
        second_step = " && pip install --no-deps allennlp==2.10.1" * (sys.version_info >= (3, 11))
        raise SetupError(
            f"srl {arguments[0]} needs AllenNLP, and {error.name} is not installed; "
            f'in the folder of srl_plugin\'s source, run: pip install ".[allennlp]"{second_step}'
        ) from None
    level = logging.WARNING if arguments[0] == "predict" else logging.INFO
    logging.basicConfig(format="%(asctime)s - %(levelname)s - %(name)s - %(message)s", level=level)
    # The option also reaches the workers of a distributed run, which start afresh.
    with patch.object(sys, "argv", ["srl", *arguments, "--include-package", "srl_plugin.plugin"]):
        try:
            commands.main(prog="srl")
        except import_module("allennlp.common.checks").ConfigurationError as error:
            raise SrlError(str(error)) from error
        except RuntimeError as error:
            unset = re.search(r"undefined external variable: (\w+)", str(error))
            if unset is None:
                raise
            raise SrlError(f"the config needs the environment variable {unset[1]}") from None
