"""Running one of AllenNLP's commands on given arguments. Its own `main` reads only `sys.argv`."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence

from allennlp.commands import ArgumentParserWithDefaults, Subcommand
from allennlp.common.plugins import import_plugins
from allennlp.common.util import import_module_and_submodules

from srl_plugin import pretrained
from srl_plugin.errors import SrlError
from srl_plugin.plugin.terminal import evaluating, training


def run(arguments: Sequence[str], add_include: Callable[[argparse.ArgumentParser], None]) -> None:
    """Run the command that the first argument names. `add_include` declares --include-package."""
    parser = ArgumentParserWithDefaults(prog="srl")
    add_include(Subcommand.by_name(arguments[0])().add_subparser(parser.add_subparsers()))
    options = parser.parse_args(arguments)
    import_plugins()
    include(options.include_package)
    if arguments[0] == "train":
        _train(options)
        return
    if pretrained.is_bundled(options.archive_file) and not os.path.exists(options.archive_file):
        options.archive_file = pretrained.resolve(options.archive_file)
    if arguments[0] == "evaluate":
        with evaluating.with_tables():
            options.func(options)
    else:
        options.func(options)


def include(packages: Sequence[str]) -> None:
    """Import packages as AllenNLP's --include-package does, from the current folder too."""
    for package in packages:
        try:
            import_module_and_submodules(package)
        except ModuleNotFoundError as error:
            raise SrlError(f"--include-package {package}: {error}") from None


def _train(options: argparse.Namespace) -> None:
    folder = options.serialization_dir
    # The progress bar comes only with the first batch.
    if sys.stderr.isatty():
        print("Reading the data and building the model...", file=sys.stderr)
    with training.watched():
        options.func(options)
    if options.dry_run:
        print(f"The config and its data can be read. The log and the vocabulary are in {folder}")
        print("To train there, give --force in place of --dry-run.")
    elif options.node_rank == 0:
        training.print_summary(folder)
