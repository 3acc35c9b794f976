"""A file -> its text and paragraphs, by its type's parser, which is imported only then."""

import os
import re
from importlib import import_module

from srl_plugin.documents.blocks import Parsed
from srl_plugin.errors import SrlError, located
from srl_plugin.storage import binary, files, tables

# By ending: a module here, which parses the text of such a file.
_MARKUP_PARSERS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "web_pages",
    ".htm": "web_pages",
    ".xhtml": "web_pages",
    ".srt": "subtitles",
    ".vtt": "subtitles",
}
_DECLARED_CHARSET = re.compile(r"""<meta\b[^<>]*charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
ENDINGS = (".txt", ".text", ".rst", *_MARKUP_PARSERS, ".pdf", ".docx", ".eml")
# A longer line of plain text is read in parts.
LONGEST_LINE = 1 << 14


def read_text(path: str | os.PathLike[str], encoding: str = files.UTF_8) -> str:
    """The text of a document, in which the offsets that `srl label` gives for it count.

    For plain text, Markdown and HTML, that is the file's own text, with its markup.
    """
    path, encoding = os.path.expanduser(path), files.encoding_name(encoding)
    if files.ending_of(path) in tables.SURE_ENDINGS:
        raise SrlError(f"{path}: this is a table, and its offsets count within each cell")
    document = parsed(path, encoding)
    return document.text if document else "".join(files.text_parts(path, LONGEST_LINE, encoding))


def parsed(path: str, encoding: str) -> Parsed | None:
    """None for plain text, which needs no parser and can be streamed."""
    ending = files.ending_of(path)
    if ending == ".docx":
        content = binary.zipped(path)
        with binary.parsing(path, "Word"):
            from srl_plugin.documents.optional import word

            return word.parse(content)
    # What is downloaded often lacks its ending.
    if ending == ".pdf" or binary.kind_of(path, encoding) == binary.PDF:
        content = binary.pdf(path)
        with binary.parsing(path, "PDF"):
            from srl_plugin.documents.optional import pdf

            return pdf.parse(content, path)
    binary.check_text(path, encoding)
    if ending == ".eml":
        from srl_plugin.documents import emails

        content = binary.whole(path)
        with binary.parsing(path, "e-mail"):
            return emails.parse(content, path, encoding)
    if ending in _MARKUP_PARSERS:
        parser = import_module(f"srl_plugin.documents.{_MARKUP_PARSERS[ending]}")
        return parser.parse(_decoded(path, encoding))
    return None


def _decoded(path: str, encoding: str) -> str:
    """A page that is not in the given encoding is read in the one that it declares."""
    text = files.whole_text(path, encoding, "surrogateescape")
    declared = _DECLARED_CHARSET.search(text, 0, 4096)
    if declared is None or files.is_text(text):
        return text
    with located(path):
        codec = files.codec_for(declared[1])
    return files.whole_text(path, codec, "surrogateescape")
