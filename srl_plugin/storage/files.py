"""Finding and reading files."""

import codecs
import glob
import gzip
import os
import re
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import IO

from srl_plugin.errors import SrlError

STANDARD_STREAM = "-"
UTF_8 = "utf-8"
# In characters. A small gzip can unpack to more than any memory holds.
MAX_LINE = 1_000_000
MAX_WHOLE_FILE = 250_000_000

# What declares the first of each pair is often in the second, which includes it.
_WIDER_ENCODINGS = {"gb2312": "gb18030", "gbk": "gb18030", "iso8859-1": "cp1252", "ascii": UTF_8}
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def plain_name(path: str) -> str:
    """A file's name in lower case, without folders or .gz."""
    return os.path.basename(path).lower().removesuffix(".gz")


def ending_of(path: str) -> str:
    """Such as ".txt", in lower case and without .gz."""
    return os.path.splitext(plain_name(path))[1]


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
            inside = below(match)
            files += sorted(file for file in inside if plain_name(file).endswith(tuple(endings)))
        else:
            files.append(match)
    if not files and "" in endings:
        raise SrlError(f"{path}: the folder has no files")
    if not files:
        raise SrlError(f"{path}: the folder has no file ending in {' or '.join(endings)}")
    # Links can give one file several names.
    first_names: dict[str, str] = {}
    for file in files:
        first_names.setdefault(os.path.realpath(file), file)
    return list(first_names.values())


def below(top: str) -> Iterator[str]:
    """The files below a folder, but not hidden ones. Links come last, and no folder twice."""
    seen = set()
    waiting = [top]
    links: list[str] = []
    while waiting or links:
        folder = (waiting or links).pop()
        if os.path.realpath(folder) in seen:
            continue
        seen.add(os.path.realpath(folder))
        for path in sorted(glob.glob(os.path.join(glob.escape(folder), "*")), reverse=True):
            if os.path.isdir(path):
                (links if os.path.islink(path) else waiting).append(path)
            elif os.path.isfile(path):
                yield path


def is_on_disk(path: str) -> bool:
    """Whether an input is a file, and not a pipe or a terminal, which may be slow to come."""
    return path != STANDARD_STREAM and os.path.isfile(path)


def encoding_name(name: str) -> str:
    """Python's own name for a text encoding."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise SrlError(f"{name!r} is no text encoding; give one such as cp1252 or gbk") from None
    return codecs.lookup(name).name


def codec_for(charset: str) -> str:
    """The encoding of a web page or an e-mail that declares a charset."""
    name = encoding_name(charset)
    return _WIDER_ENCODINGS.get(name, name)


def is_text(text: str) -> bool:
    """Whether all the bytes that `text_parts` read were text in its encoding."""
    return _NOT_TEXT.search(text) is None


def not_text(encoding: str) -> str:
    """The message for bytes that are not text in an encoding."""
    return (
        f"this is not {encoding.upper()} text; "
        "save it as UTF-8, or give srl label or srl convert its --encoding"
    )


@contextmanager
def open_text(
    path: str, errors: str = "strict", encoding: str = UTF_8, newline: str | None = None
) -> Iterator[IO[str]]:
    """Open a file, gzipped or not, or standard input."""
    codec = "utf-8-sig" if encoding == UTF_8 else encoding
    try:
        if path == STANDARD_STREAM:
            # A reader of its own, since a thread may still be waiting in it when Python exits.
            yield open(  # noqa: SIM115
                sys.stdin.fileno(), encoding=codec, errors=errors, newline=newline, closefd=False
            )
        else:
            opener = gzip.open if path.lower().endswith(".gz") else open
            with opener(path, "rt", encoding=codec, errors=errors, newline=newline) as stream:
                yield stream
    except UnicodeError:
        raise SrlError(f"{path}: {not_text(encoding)}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise SrlError(f"{path}: cannot be read: {error}") from None


def whole_text(path: str, encoding: str = UTF_8, errors: str = "strict") -> str:
    parts: list[str] = []
    with open_text(path, errors, encoding) as stream:
        while part := stream.read(MAX_LINE):
            parts.append(part)
            check_whole_size(path, (len(parts) - 1) * MAX_LINE + len(part))
    return "".join(parts)


def check_whole_size(path: str, characters: int) -> None:
    if characters > MAX_WHOLE_FILE:
        raise SrlError(
            f"{path}: this format is read whole, and the file is over the limit of "
            f"{MAX_WHOLE_FILE:,} characters; split it"
        )


def text_parts(path: str, longest: int, encoding: str = UTF_8) -> Iterator[str]:
    """Lines with their line breaks, a long one in several parts. Check them with `is_text`."""
    with open_text(path, "surrogateescape", encoding) as stream:
        for part in iter(partial(stream.readline, longest), ""):
            # Files that were concatenated keep each one's byte order mark.
            yield part.removeprefix("\ufeff")


def lines_or_errors(
    path: str, encoding: str = UTF_8, longest: int = MAX_LINE
) -> Iterator[tuple[int, str | SrlError]]:
    """Each line's number and text, or the reason why that one line cannot be read."""
    with open_text(path, "surrogateescape", encoding) as stream:
        for number, line in enumerate(iter(partial(stream.readline, longest + 1), ""), 1):
            if len(line) > longest and not line.endswith("\n"):
                yield number, SrlError(f"the line is over the limit of {longest:,} characters")
                while line and not line.endswith("\n"):
                    line = stream.readline(MAX_LINE)
            elif ("\0" in line or not line.isascii()) and not is_text(line):
                yield number, SrlError(not_text(encoding))
            else:
                yield number, line.removeprefix("\ufeff").removesuffix("\n")


def numbered_lines(path: str, encoding: str = UTF_8) -> Iterator[tuple[int, str]]:
    for number, line in lines_or_errors(path, encoding):
        if isinstance(line, SrlError):
            raise SrlError(f"{path}:{number}: {line}")
        yield number, line
