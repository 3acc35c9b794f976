"""The stages of a recipe, each kept in a folder that is named for a digest of its inputs.

A finished stage is used again, and one whose inputs have changed is run afresh beside it. While a
stage runs, its folder ends in .partial, and what it leaves there is what it resumes from.
"""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from filelock import FileLock

from srl_plugin import Sentence, formats
from srl_plugin.errors import SrlError
from srl_plugin.storage import files

Item = TypeVar("Item")
Settings = TypeVar("Settings", bound=NamedTuple)

# The most work that a stop can lose: in training, and in a pass over a corpus's sentences.
CHECKPOINT_SECONDS = 300
SHARD_SIZE = 5000

logger = logging.getLogger("recipes")


def digest(value: object) -> str:
    """The digest of a value that JSON can hold, in which a `Path` stands for its content."""
    text = json.dumps(value, sort_keys=True, default=_content_digests)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _content_digests(path: Path) -> dict[str, str]:
    """By each file's name within `path`, so that moving or renaming `path` changes nothing."""
    digests = {}
    for name in files.expand(os.fspath(path), [""]):
        content = hashlib.sha256()
        with open(name, "rb") as stream:
            while block := stream.read(1 << 20):
                content.update(block)
        digests[os.path.relpath(name, path)] = content.hexdigest()
    return digests


@dataclass(frozen=True)
class Workspace:
    """The folder that holds a recipe's stages, and the user's overrides by the name of a stage."""

    folder: Path
    overrides: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def stage(self, name: str, inputs: object, build: Callable[[Path], object]) -> Path:
        """The folder of a stage, which `build` fills unless it has finished before.

        inputs: all that the result depends on, as for `digest`.
        """
        finished = self.folder.absolute() / f"{name}-{digest(inputs)}"
        unfinished = Path(f"{finished}.partial")
        self.folder.mkdir(parents=True, exist_ok=True)
        # A second command that needs the same stage waits for the first.
        with FileLock(finished.with_name(f".{finished.name}.lock")):
            if finished.exists():
                logger.info("%s: done before, in %s", name, finished)
                return finished
            doing = "resuming" if unfinished.exists() else "starting"
            logger.info("%s: %s in %s", name, doing, unfinished)
            unfinished.mkdir(exist_ok=True)
            build(unfinished)
            return unfinished.rename(finished)

    def overridden(self, name: str, settings: Settings) -> Settings:
        """The settings of a stage that has no config, with the user's overrides."""
        overrides = self.overrides.get(name, {})
        for key in overrides.keys() - settings._fields:
            raise SrlError(f"{name} has no setting {key}; it has {', '.join(settings._fields)}")
        return settings._replace(**overrides)

    def dataset(self, name: str, sentences: Iterable[Sentence]) -> Path:
        """The sentences as an srl_jsonl file.

        It is written on every run, so that no change to the data or to its mixing is missed. The
        stages that read it run again only if its content is new.
        """
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder.absolute() / f"{name}.{os.getpid()}.jsonl"
        formats.write(sentences, path, "srl_jsonl")
        return path.replace(path.with_name(f"{name}-{digest(path)}.jsonl"))


def missing_shards(
    items: Sequence[Item], folder: Path, ending: str
) -> Iterator[tuple[Sequence[Item], Path]]:
    """Each slice of `items` whose file is not yet in `folder`, with the path to write it to."""
    for start in range(0, len(items), SHARD_SIZE):
        path = folder / f"{start:09}{ending}"
        if not path.exists():
            logger.info("%d of %d sentences are done", start, len(items))
            yield items[start : start + SHARD_SIZE], path
