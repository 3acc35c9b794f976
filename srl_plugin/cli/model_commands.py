"""`srl export`, `srl ensemble` and `srl cross-validate`."""

import argparse

from srl_plugin import extras
from srl_plugin.cli import Commands
from srl_plugin.cli.allennlp_commands import add_include_option, include_packages, plain_errors
from srl_plugin.errors import SrlError
from srl_plugin.storage import outputs, runs


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("export", help="make a joint_srl model that needs no PyTorch")
    parser.add_argument("archive", metavar="ARCHIVE")
    parser.add_argument("output", metavar="OUT")
    parser.add_argument("--bits", type=int, choices=(8, 32), default=8, help="of each weight")
    parser.add_argument("--force", action="store_true", help="replace OUT if it exists")
    add_include_option(parser)
    parser.set_defaults(run=export)

    parser = commands.add_parser("ensemble", help="join taggers into a product of experts")
    add = parser.add_argument
    add("output", metavar="OUT", help="the archive to write")
    add("members", metavar="ARCHIVE", nargs="*", help="trained members")
    add("--train", metavar="CONFIG", help="train the members, each on all folds but one")
    add("-s", "--serialization-dir", metavar="DIR", help="with --train, where the runs go")
    add("--folds", type=int, default=5, help="with --train, how many members (5)")
    add("-o", "--overrides", default="", metavar="JSON", help="as for `allennlp train`")
    add("--force", action="store_true", help="replace OUT if it exists")
    add_include_option(parser)
    parser.set_defaults(run=ensemble)

    parser = commands.add_parser("cross-validate", help="train and score a config on each fold")
    add = parser.add_argument
    add("config", metavar="CONFIG", help="its training data is divided into folds")
    add("-s", "--serialization-dir", metavar="DIR", required=True, help="where the runs go")
    add("--folds", type=int, default=5, help="how many (5)")
    add("-o", "--overrides", default="", metavar="JSON", help="as for `allennlp train`")
    add_include_option(parser)
    parser.set_defaults(run=cross_validate)


def export(options: argparse.Namespace) -> None:
    outputs.check(options.output, [options.archive], options.force)
    runs.check_finished(options.archive)
    exporting = extras.load("srl_plugin.plugin.export.exporting", "srl export", also="onnx")
    include_packages(options)
    with plain_errors():
        agreement = exporting.export(options.archive, options.output, options.bits)
    print(
        f"Wrote {options.output}. It agrees with the archive on {agreement:.0%} of sample labels."
    )


def ensemble(options: argparse.Namespace) -> None:
    is_recipe = options.train and options.serialization_dir and options.folds > 1
    if not (is_recipe and not options.members) and (options.train or len(options.members) < 2):
        raise SrlError("give two or more archives, or --train CONFIG -s DIR with two or more folds")
    outputs.check(options.output, [*options.members, options.train or ""], options.force)
    for member in options.members:
        runs.check_finished(member)
    ensembling = extras.load("srl_plugin.plugin.models.ensemble.ensembling", "srl ensemble")
    include_packages(options)
    with plain_errors():
        members = options.members or ensembling.train_folds(options.train, *_fold_options(options))
        ensembling.join(members, options.output)
    print(f"Wrote {options.output}, with {len(members)} members.")


def cross_validate(options: argparse.Namespace) -> None:
    if options.folds < 2:
        raise SrlError("--folds is 2 or more")
    cross_validation = extras.load("srl_plugin.plugin.cross_validation", "srl cross-validate")
    include_packages(options)
    with plain_errors():
        cross_validation.run(options.config, *_fold_options(options))


def _fold_options(options: argparse.Namespace) -> tuple[str, int, str, list[str]]:
    return options.serialization_dir, options.folds, options.overrides, options.include_package
