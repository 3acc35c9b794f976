"""Finding, opening and safely replacing files."""

import glob
import gzip
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from srl_plugin.errors import SrlError

STANDARD_STREAM = "-"
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def plain_name(path: str) -> str:
    """A file's name in lower case, without folders or .gz."""
    return os.path.basename(path).lower().removesuffix(".gz")


def expand(path: str, endings: Sequence[str]) -> list[str]:
    """The files that a file name, folder or glob stands for. `endings` selects within folders."""
    if path == STANDARD_STREAM:
        return [path]
    path = os.path.expanduser(path)
    matches = [path] if os.path.exists(path) else sorted(glob.glob(path, recursive=True))
    if not matches:
        raise SrlError(f"{path}: no such file or folder")
    files = []
    for match in matches:
        if os.path.isdir(match):
            inside = glob.glob(os.path.join(glob.escape(match), "**"), recursive=True)
            files += sorted(
                file
                for file in inside
                if plain_name(file).endswith(tuple(endings)) and os.path.isfile(file)
            )
        else:
            files.append(match)
    if not files:
        raise SrlError(f"{path}: the folder has no file ending in {' or '.join(endings)}")
    return list(dict.fromkeys(files))


@contextmanager
def open_text(path: str, errors: str = "strict") -> Iterator[IO[str]]:
    """Open a UTF-8 file, gzipped or not, or standard input."""
    try:
        if path == STANDARD_STREAM:
            # A reader of its own, since a thread may still be waiting in it when Python exits.
            yield open(sys.stdin.fileno(), encoding="utf-8-sig", errors=errors, closefd=False)  # noqa: SIM115
        else:
            opener = gzip.open if path.lower().endswith(".gz") else open
            with opener(path, "rt", encoding="utf-8-sig", errors=errors) as stream:
                yield stream
    except UnicodeDecodeError:
        raise SrlError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None
    except (OSError, EOFError, zlib.error) as error:
        raise SrlError(f"{path}: cannot be read: {error}") from None


def text_lines(path: str, longest: int = -1, keeps_bad_bytes: bool = False) -> Iterator[str]:
    """With their line breaks. One that is over `longest` comes in pieces."""
    with open_text(path, errors="surrogateescape") as stream:
        number = 1
        for line in iter(partial(stream.readline, longest), ""):
            if not keeps_bad_bytes and _NOT_TEXT.search(line):
                raise SrlError(f"{path}:{number}: this is not UTF-8 text; save it as UTF-8")
            number += line.endswith("\n")
            # Files that were concatenated keep each one's byte order mark.
            yield line.removeprefix("\ufeff")


def numbered_lines(path: str, keeps_bad_bytes: bool = False) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text_lines(path, keeps_bad_bytes=keeps_bad_bytes), 1):
        yield number, line.removesuffix("\n")


def is_on_disk(path: str) -> bool:
    """False for a pipe or a terminal, whose input may be slow to come."""
    return path != STANDARD_STREAM and os.path.isfile(path)


def check_output(output: str, inputs: Sequence[str]) -> None:
    """Refuse now what would otherwise fail after long work."""
    refuse_overwriting(output, inputs)
    _check_place(output)


def _check_place(path: str) -> None:
    if os.path.isdir(path):
        raise SrlError(f"{path}: this is a folder; name a file to write")
    if not Path(path).resolve().parent.is_dir():
        raise SrlError(f"{path}: the folder {Path(path).resolve().parent} does not exist")


def refuse_overwriting(output: str, inputs: Sequence[str]) -> None:
    for source in inputs:
        if os.path.isfile(output) and os.path.exists(source) and os.path.samefile(output, source):
            raise SrlError(f"{output}: the output would overwrite the input; name another file")


@contextmanager
def replacing(path: str) -> Iterator[str]:
    """Give a scratch path that takes the place of `path` only if the block succeeds."""
    if os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path):
        yield path  # A pipe or a device has no contents to keep.
        return
    _check_place(path)
    target = Path(path).resolve()
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as folder:
        scratch = os.path.join(folder, os.path.basename(path))
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        os.replace(scratch, target)


@contextmanager
def open_output(path: str) -> Iterator[IO[bytes]]:
    """Open standard output, or a file (gzipped if so named) that appears only when whole."""
    if path == STANDARD_STREAM:
        yield sys.stdout.buffer
        return
    opener = gzip.open if path.lower().endswith(".gz") else open
    with replacing(path) as scratch, opener(scratch, "wb") as stream:
        yield stream  # type: ignore[misc]


def write_chunks(chunks: Iterable[str | bytes], path: str) -> None:
    with open_output(path) as stream:
        for chunk in chunks:
            stream.write(
                chunk.encode(errors="backslashreplace") if isinstance(chunk, str) else chunk
            )
            # Someone may be waiting at the other end of a pipe.
            if path == STANDARD_STREAM:
                stream.flush()
