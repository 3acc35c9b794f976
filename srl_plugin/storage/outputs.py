"""Writing files without harm to an input, an earlier output or a file that is protected."""

import glob
import gzip
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from srl_plugin.errors import SrlError
from srl_plugin.storage import files
from srl_plugin.storage.files import STANDARD_STREAM

# As many as Linux follows.
_MOST_LINKS = 40


def check(output: str, inputs: Iterable[str] = (), may_replace: bool = True) -> None:
    """Refuse now what would harm a file, or fail after long work.

    inputs: files, folders or globs. "-" is standard input there, and standard output as `output`.
    """
    target = _status(output, sys.stdout)
    if target and stat.S_ISREG(target.st_mode):
        for source in _existing(inputs):
            if os.path.samestat(target, source):
                name = "standard output" if output == STANDARD_STREAM else output
                raise SrlError(f"{name}: the output would overwrite the input; name another file")
    if is_stream(output):
        return
    if os.path.isdir(output):
        raise SrlError(f"{output}: this is a folder; name a file to write")
    folder = Path(output).resolve().parent
    if not folder.is_dir():
        raise SrlError(f"{output}: the folder {folder} does not exist")
    # The superuser has access to every file, so the mode counts too.
    if target and not (os.access(output, os.W_OK) and target.st_mode & 0o222):
        raise SrlError(f"{output}: this file is read-only; name another, or make it writable")
    if target and target.st_size and not may_replace:
        raise SrlError(f"{output} exists; name a new file as OUT, or give --force to replace it")


def _status(path: str, standard: IO[str] | None) -> os.stat_result | None:
    with suppress(OSError, ValueError):
        if path != STANDARD_STREAM:
            return os.stat(path)
        if standard:
            return os.fstat(standard.fileno())
    return None


def _existing(inputs: Iterable[str]) -> Iterator[os.stat_result]:
    for name in inputs:
        # Whatever reads an input reports that it is missing.
        with suppress(SrlError):
            for path in files.expand(name, [""]):
                if status := _status(path, sys.stdin):
                    yield status


def is_stream(path: str) -> bool:
    """Whether an output cannot be replaced, being a pipe, a device or an open file."""
    if path == STANDARD_STREAM or _descriptor(path) is not None:
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _descriptor(path: str) -> int | None:
    """The open file that a name such as /dev/stdout stands for. Opening it again would empty it."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def create_beside(scratch: str, path: str) -> None:
    """Make an empty file that is to become `path`, and is no less private than that is."""
    Path(scratch).touch(exist_ok=False)
    if os.path.exists(path):
        shutil.copymode(path, scratch)


def rename(scratch: str, path: str) -> None:
    """Give a finished output its name. If that fails, the output stays where it is."""
    try:
        os.replace(scratch, os.path.realpath(path))
    except OSError as error:
        raise SrlError(
            f"{path}: cannot be written ({error.strerror}); the whole output is in {scratch}"
        ) from None


def remove_leftovers(path: str) -> None:
    """Delete the scratch files of a killed `replacing`. No process may be writing `path`."""
    target = Path(path).resolve()
    for scratch in target.parent.glob(f"{glob.escape(target.name)}.{'[0-9a-f]' * 8}.partial"):
        scratch.unlink()


@contextmanager
def replacing(path: str) -> Iterator[str]:
    """Give a scratch path that takes the place of the file `path` only if the block succeeds."""
    check(path)
    target = Path(path).resolve()
    scratch = str(target.with_name(f"{target.name[:50]}.{os.urandom(4).hex()}.partial"))
    create_beside(scratch, path)
    try:
        yield scratch
    except BaseException:
        os.remove(scratch)
        raise
    rename(scratch, path)


@contextmanager
def open_bytes(path: str) -> Iterator[IO[bytes]]:
    """Open a stream, or a file that appears only when it is whole."""
    if path == STANDARD_STREAM:
        yield sys.stdout.buffer
    elif is_stream(path):
        descriptor = _descriptor(path)
        with open(path if descriptor is None else os.dup(descriptor), "wb") as stream:
            yield stream
    else:
        with replacing(path) as scratch, open(scratch, "wb") as stream:
            yield stream


def is_gzipped(path: str) -> bool:
    return path.lower().endswith(".gz")


@contextmanager
def open_output(path: str) -> Iterator[IO[bytes]]:
    """`open_bytes`, gzipped if so named. No time is recorded, so equal outputs are equal files."""
    with open_bytes(path) as stream:
        if is_gzipped(path):
            with gzip.GzipFile("", "wb", fileobj=stream, mtime=0) as compressed:
                yield cast(IO[bytes], compressed)
        else:
            yield stream


def write_chunks(chunks: Iterable[str | bytes], path: str) -> None:
    # Someone may be waiting at the other end of a pipe.
    flushes = is_stream(path) and not is_gzipped(path)
    with open_output(path) as stream:
        for chunk in chunks:
            stream.write(
                chunk.encode(errors="backslashreplace") if isinstance(chunk, str) else chunk
            )
            if flushes:
                stream.flush()
