"""`srl corpus` and `srl configs`: what a first training run needs."""

import argparse
import shutil
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from importlib import resources
from pathlib import Path

from srl_plugin import errors
from srl_plugin.cli import Commands
from srl_plugin.corpus.built import Built
from srl_plugin.corpus.table import CORPORA, Corpus
from srl_plugin.errors import SrlError
from srl_plugin.storage import outputs


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("corpus", help="build a free training corpus")
    parser.add_argument(
        "name",
        choices=list(CORPORA),
        help="; ".join(f"{name}: {row.description}" for name, row in CORPORA.items()),
    )
    parser.add_argument("folder", metavar="DIR", type=Path, help="where to write it")
    parser.add_argument(
        "--sources",
        metavar="DIR",
        type=Path,
        help="a folder with checkouts of the corpus's sources, to use instead of downloading",
    )
    parser.set_defaults(run=corpus)

    parser = commands.add_parser("configs", help="copy the training configs, to use or edit")
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.set_defaults(run=configs)


def corpus(options: argparse.Namespace) -> None:
    chosen = CORPORA[options.name]
    if options.folder.exists() and not options.folder.is_dir():
        raise SrlError(f"{options.folder}: this is a file; name a folder")
    if options.sources:
        built = chosen.build(options.sources)
    else:
        built = _downloaded(chosen, options.folder / f"{options.name}-sources.partial")
    if chosen.digest and built.digest() != chosen.digest:
        difference = "the sources are not the pinned versions, so the corpus is not the usual one"
        if not options.sources:
            raise SrlError(f"{difference}; nothing was written")
        errors.warn(difference)
    _write_new(built.contents(), options.folder)
    for split in built.splits:
        print(f"{options.folder / split.name}: {split.summary}")
    if built.lexicon:
        lexicon = (options.folder / next(iter(built.lexicon))).parent
        print(f"{lexicon}: {len(built.lexicon):,} files of the lexicon")


def _downloaded(chosen: Corpus, sources: Path) -> Built:
    """Fetch and join the sources. Those of an unfinished download stay, for the next try."""
    is_new_folder, is_fetched = not sources.parent.exists(), False
    try:
        chosen.fetch(sources)
        is_fetched = True
        return chosen.build(sources)
    finally:
        if not is_fetched and any(path.is_file() for path in sources.rglob("*")):
            errors.warn(f"what was fetched is kept in {sources}, and the same command goes on")
        elif sources.exists():
            shutil.rmtree(sources)
            if is_new_folder:
                with suppress(OSError):
                    sources.parent.rmdir()


def configs(options: argparse.Namespace) -> None:
    shipped = resources.files("srl_plugin.training_config").iterdir()
    contents = {file.name: file.read_bytes() for file in shipped if file.name.endswith("sonnet")}
    _write_new(contents, options.folder)
    print(f"Copied {len(contents)} files to {options.folder}")


def _write_new(contents: Mapping[str, bytes], folder: Path) -> None:
    """Write files so that all appear together. One that the user has changed is not replaced."""
    for name, content in contents.items():
        if (folder / name).exists() and (folder / name).read_bytes() != content:
            raise SrlError(f"{folder / name} exists and differs; move it, or name another folder")
    for parent in {(folder / name).parent for name in contents}:
        parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for name, content in contents.items():
            Path(stack.enter_context(outputs.replacing(str(folder / name)))).write_bytes(content)
