"""The command line that every recipe has."""

import argparse
import json
import logging
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from allennlp.common.checks import ConfigurationError

from recipes.common.stages import Workspace, logger
from srl_plugin import pretrained
from srl_plugin.errors import SrlError
from srl_plugin.storage import outputs

# Runs the stages, and gives the export.
Recipe = Callable[[Workspace, argparse.Namespace], Path]


def existing_path(name: str) -> Path:
    """The type of an option that names an input, so that a mistake shows before any training."""
    path = Path(name).expanduser().absolute()
    if not path.exists():
        raise argparse.ArgumentTypeError(f"{name}: no such file or folder")
    return path


def model_path(name: str) -> Path:
    """The type of an option that names a model's file, or a bundled model."""
    return existing_path(pretrained.resolve(name))


def add_paths(parser: argparse.ArgumentParser, option: str, description: str) -> None:
    """Add an option that takes any number of inputs."""
    parser.add_argument(
        option,
        metavar="PATH",
        type=existing_path,
        nargs="+",
        action="extend",
        default=[],
        help=description,
    )


def add_most_text(parser: argparse.ArgumentParser, default: int) -> None:
    description = "how many unlabelled sentences to use (default: %(default)s)"
    parser.add_argument("--most-text", metavar="N", type=int, default=default, help=description)


def parser_for(package: str | None, description: str | None) -> argparse.ArgumentParser:
    """A recipe's parser, with the options for further data."""
    parser = argparse.ArgumentParser(f"python -m {package}", description=description)
    add_paths(parser, "--text", "unlabelled text: .txt files, srl_jsonl, or folders of them")
    add_paths(parser, "--labelled", "further labelled corpora")
    add_paths(parser, "--held-out", "further test corpora, which no added data may overlap")
    return parser


def run(
    recipe: Recipe,
    parser: argparse.ArgumentParser,
    arguments: Sequence[str] | None,
    *,
    bundled: str,
    stages: Sequence[str],
) -> None:
    """Add the shared options to a recipe's parser, run the recipe, and copy out its export.

    bundled: the name of the bundled model that the recipe builds.
    stages: the names of those that take overrides.
    """
    _add_shared_options(parser, bundled, stages)
    options = parser.parse_args(arguments)
    overrides = options.overrides
    if not isinstance(overrides, dict) or not all(
        name in stages and isinstance(settings, dict) for name, settings in overrides.items()
    ):
        parser.error(f"--overrides takes an object of objects, with keys among {', '.join(stages)}")
    _show_progress()
    try:
        output = _checked_output(options, bundled)
        exported = recipe(Workspace(options.runs, overrides), options)
        with outputs.replacing(output) as scratch:
            shutil.copyfile(exported, scratch)
    except (SrlError, ConfigurationError) as error:
        sys.exit(str(error))
    logger.info("The model is in %s", output)


def _add_shared_options(
    parser: argparse.ArgumentParser, bundled: str, stages: Sequence[str]
) -> None:
    parser.add_argument(
        "--start",
        metavar="MODEL",
        type=model_path,
        help=f"an archive or an export to go on from, or {bundled} for the bundled model",
    )
    parser.add_argument(
        "--runs",
        metavar="DIR",
        type=Path,
        default=Path("runs", bundled),
        help="where the stages are kept (default: %(default)s)",
    )
    parser.add_argument(
        "--overrides",
        metavar="JSON",
        type=json.loads,
        default={},
        help=f"settings for each stage, by its name: {', '.join(stages)}",
    )
    destination = parser.add_mutually_exclusive_group(required=True)
    destination.add_argument("--output", metavar="FILE", help="where to write the export")
    destination.add_argument(
        "--replace-bundled", action="store_true", help="write it over the bundled model"
    )


def _checked_output(options: argparse.Namespace, bundled: str) -> str:
    if options.replace_bundled:
        return pretrained.resolve(bundled)
    bundled_files = [os.path.realpath(pretrained.resolve(name)) for name in pretrained.MODELS]
    if os.path.realpath(options.output) in bundled_files:
        raise SrlError(f"{options.output} is bundled; name another file, or give --replace-bundled")
    inputs = [
        str(path)
        for value in vars(options).values()
        for path in (value if isinstance(value, list) else [value])
        if isinstance(path, Path) and path != options.runs
    ]
    outputs.check(options.output, inputs)
    return options.output


def _show_progress() -> None:
    logger.setLevel(logging.INFO)
    logger.handlers = [logging.StreamHandler()]
    logger.propagate = False
