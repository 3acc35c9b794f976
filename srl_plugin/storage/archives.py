"""The .tar.gz files that hold models."""

import gzip
import io
import tarfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePath
from typing import IO

from srl_plugin.errors import SrlError
from srl_plugin.storage import files

CONFIG = "config.json"


def members(
    path: str, is_wanted: Callable[[str], bool] = lambda name: True
) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content. The checksum is tested after the last one."""
    try:
        with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in (each for each in archive if is_wanted(each.name)):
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
    """Weights hardly compress, and stored plain they load sooner. No time or user is recorded."""
    with (
        files.replacing(path) as scratch,
        open(scratch, "wb") as file,
        gzip.GzipFile("", "wb", compresslevel=0, fileobj=file, mtime=0) as stream,
        tarfile.open(fileobj=stream, mode="w") as archive,
    ):
        for name, content in contents.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
