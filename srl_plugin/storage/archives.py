"""The .tar.gz files that hold models."""

import gzip
import io
import math
import os
import tarfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePath
from typing import IO

from srl_plugin.errors import SrlError
from srl_plugin.storage import outputs

CONFIG = "config.json"

# A model may unpack to this many bytes, plus so many times its own size. Weights hardly compress.
_ALLOWANCE, _MOST_EXPANSION = 32 << 20, 20


def unpacked_limit(path: str | os.PathLike[str]) -> int:
    return _ALLOWANCE + _MOST_EXPANSION * os.path.getsize(path)


def too_large(path: str | os.PathLike[str]) -> SrlError:
    return SrlError(
        f"{path}: refused, as it unpacks to over the limit for a model: "
        f"{_ALLOWANCE >> 20} MiB plus {_MOST_EXPANSION} times the file's size"
    )


class _LimitedGzip(gzip.GzipFile):
    """Refuses before it reads past a limit, since `tarfile` reads a header of any stated size."""

    def __init__(self, path: str, limit: float) -> None:
        super().__init__(path)
        self._limit = limit

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0 or self.tell() + size > self._limit:
            raise too_large(self.name)
        return super().read(size)


def members(
    path: str, is_wanted: Callable[[str], bool] = lambda name: True, is_model: bool = True
) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content. The checksum is tested after the last one."""
    limit = unpacked_limit(path) if is_model else math.inf
    total = 0
    try:
        with _LimitedGzip(path, limit) as stream, tarfile.open(None, "r:", stream) as archive:
            for member in archive:
                total += abs(member.size)
                if total > limit:
                    raise too_large(path)
                if not is_wanted(member.name):
                    continue
                name = PurePath(member.name)
                if name.anchor or ".." in name.parts or not (member.isfile() or member.isdir()):
                    raise SrlError(f"{path}: refused, as {member.name} leaves the archive")
                content: IO[bytes] | None = archive.extractfile(member)
                if content is not None:
                    yield name.as_posix(), content.read()
            while stream.read(1 << 20):
                pass
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise SrlError(f"{path}: the archive is damaged, or no archive ({error})") from None


def write(path: str, contents: Mapping[str, bytes]) -> None:
    with outputs.open_bytes(path) as file:
        pack(file, contents)


def pack(file: IO[bytes], contents: Mapping[str, bytes]) -> None:
    """Write a .tar.gz with no time, user or compression, since plain weights load sooner."""
    with (
        gzip.GzipFile("", "wb", compresslevel=0, fileobj=file, mtime=0) as stream,
        tarfile.open(fileobj=stream, mode="w") as archive,
    ):
        for name, content in contents.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
