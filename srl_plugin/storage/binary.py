"""Files that are not text: telling them from text, and opening them safely."""

import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from srl_plugin.errors import SetupError, SrlError
from srl_plugin.storage import files

PDF = "a PDF"
# How each kind of file opens, as `files.open_text` reads that.
_SIGNATURES = {
    "%PDF-": PDF,
    "{\\rtf": "RTF",
    "PK\x03\x04": "a zip archive or an office file",
    "PAR1\x15": "Parquet",
}
_CONTROL = re.compile("[\0-\x06\x0e-\x19\x1c-\x1e]")
# Bytes at random have several times this share of control characters.
_MOST_CONTROLS, _FEW_CONTROLS = 0.03, 3
_OPENING_CHARACTERS = 4096
_UTF_16_MARKS = ("\udcff\udcfe", "\udcfe\udcff")
# zlib's data opens with an x.
_PDF_STREAM = re.compile(rb"stream\r?\n(?=x)")
_BYTES_AT_ONCE = 1 << 12
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# A zipped file may unpack to this many bytes, plus so many times its own size.
_ALLOWANCE, _MOST_EXPANSION = 32 << 20, 100


def kind_of(path: str, encoding: str) -> str | None:
    """What a file is, for a message, if it is no text. A pipe, which is read once, gives None."""
    if not files.is_on_disk(path):
        return None
    with files.open_text(path, "surrogateescape", encoding) as stream:
        return _kind(stream.read(_OPENING_CHARACTERS), path)


def check_text(path: str, encoding: str) -> None:
    if kind := kind_of(path, encoding):
        raise _not_text(path, kind)


def checked_text(parts: Iterable[str], path: str) -> Iterator[str]:
    """Pass a pipe's text on, unless its first part proves it to be none."""
    for number, part in enumerate(parts):
        if number == 0 and (kind := _kind(part, path)):
            raise _not_text(path, kind)
        yield part


def _kind(opening: str, path: str) -> str | None:
    for signature, kind in _SIGNATURES.items():
        if opening.startswith(signature):
            return kind
    num_controls = len(_CONTROL.findall(opening))
    is_binary = num_controls > max(_MOST_CONTROLS * len(opening), _FEW_CONTROLS)
    if not (is_binary or opening.startswith("\udc89PNG")):
        return None
    if opening.startswith(_UTF_16_MARKS):
        return "UTF-16"
    return f"a binary {files.ending_of(path)} file".replace("  ", " ")


def _not_text(path: str, kind: str) -> SrlError:
    if kind == "UTF-16":
        return SrlError(f"{path}:1: {files.not_text(files.UTF_8)} utf-16")
    return SrlError(
        f"{path}: this is {kind}, and no text; srl label reads documents that end in .txt, .md, "
        ".html, .pdf, .docx, .eml, .srt or .vtt, and tables with --text-column"
    )


def whole(path: str) -> bytes:
    """The content of a file, gzipped or not."""
    opener = gzip.open if path.lower().endswith(".gz") else open
    try:
        with opener(path, "rb") as stream:
            # Reading up to a limit would set that much memory aside.
            content = stream.read(_unpacked_limit(path) + 1 if opener is gzip.open else -1)
    except (OSError, EOFError, zlib.error) as error:
        raise SrlError(f"{path}: cannot be read: {error}") from None
    _check_size(path, len(content))
    return content


def zipped(path: str) -> bytes:
    """The content of an office file, once it is known to be no zip bomb."""
    content = whole(path)
    if content.startswith(_OLD_OFFICE):
        raise SrlError(
            f"{path}: this has a password, or is in the format of Office 2003; save it anew"
        )
    # zipfile unpacks no more of a member than its stated size.
    with parsing(path, "office"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    _check_size(path, size)
    return content


def pdf(path: str) -> bytes:
    """The content of a PDF, once its deflated streams are known to be no bomb."""
    content, size = whole(path), 0
    for stream in _PDF_STREAM.finditer(content):
        dictionary = content[max(stream.start() - 1000, 0) : stream.start()].rpartition(b" obj")[2]
        # Pictures compress very well, and are never unpacked.
        if re.search(rb"/Subtype\s*/Image", dictionary):
            continue
        inflater, position = zlib.decompressobj(), stream.end()
        with suppress(zlib.error):
            while not inflater.eof and position < len(content):
                size += len(inflater.decompress(content[position : position + _BYTES_AT_ONCE]))
                position += _BYTES_AT_ONCE
                _check_size(path, size)
    return content


def _unpacked_limit(path: str) -> int:
    return _ALLOWANCE + _MOST_EXPANSION * os.path.getsize(path)


def _check_size(path: str, size: int) -> None:
    if size > _unpacked_limit(path):
        raise SrlError(
            f"{path}: refused, as it unpacks to over the limit: "
            f"{_ALLOWANCE >> 20} MiB plus {_MOST_EXPANSION} times the file's size"
        )


@contextmanager
def parsing(path: str, kind: str) -> Iterator[None]:
    """Name the file in whatever a parser raises, which for a damaged file can be anything."""
    try:
        yield
    except SrlError as error:
        raise SrlError(f"{path}: {error}") from None
    except ModuleNotFoundError as error:
        raise SetupError(
            f"{path}: reading {kind} files needs the extra files, and {error.name} is not "
            'installed; in the folder of srl_plugin\'s source, run: pip install ".[files]"'
        ) from None
    except Exception as error:
        raise SrlError(f"{path}: this is damaged, or no {kind} file ({error})") from None
