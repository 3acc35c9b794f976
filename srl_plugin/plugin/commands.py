"""Running one of AllenNLP's commands on given arguments. Its own `main` reads only `sys.argv`."""

from collections.abc import Sequence

from allennlp.commands import ArgumentParserWithDefaults, Subcommand
from allennlp.common.plugins import import_plugins
from allennlp.common.util import import_module_and_submodules


def run(arguments: Sequence[str]) -> None:
    """The first argument is the command's name, such as "train"."""
    parser = ArgumentParserWithDefaults(prog="srl")
    command = Subcommand.by_name(arguments[0])().add_subparser(parser.add_subparsers())
    command.add_argument(
        "--include-package", action="append", default=[], help="additional packages to include"
    )
    options = parser.parse_args(arguments)
    # The workers of a distributed run start afresh, and import what this option lists.
    options.include_package = [*options.include_package, "srl_plugin.plugin"]
    import_plugins()
    for package in options.include_package:
        import_module_and_submodules(package)
    options.func(options)
