"""What a user gives as `names`, a list or a file -> `Names`."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from srl_plugin.annotation.text import HAN
from srl_plugin.documents import cleaning
from srl_plugin.errors import SrlError
from srl_plugin.language.names import NO_NAMES, Names

# Names, or the path of a file of them.
NameSource = Iterable[str] | str | os.PathLike[str]

# In characters.
LONGEST_NAME = 200

_LINE_END = re.compile(r"\r\n|[\n\r]")
_HAN = re.compile(f"[{HAN}]")
# Frequencies and tags, as in jieba's "云计算 5 n" and HanLP's "攻城狮 nz 1024".
_AFTER_CHINESE = re.compile(r"(?:[\s,]+(?:\d+(?:\.\d+)?|[a-z]{1,4}|N[NR]))+,*\Z")
# After any other name a number alone is part of it, as in "Channel 4".
_AFTER_OTHER = re.compile(r" \d+ (?:n[rstz]?|eng)\Z")
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


def read(source: NameSource | None) -> Names:
    if source is None:
        return NO_NAMES
    if isinstance(source, str | os.PathLike):
        path = os.path.expanduser(source)
        return Names(_checked(map(_name_on, _lines(path)), f"{path}:", first=1))
    # Iterating over a data frame gives its columns' titles.
    is_table = hasattr(source, "columns")
    if is_table or isinstance(source, bytes) or not isinstance(source, Iterable):
        raise SrlError(f"names is a list of strings or a file's path, not {source!r:.40}")
    return Names(_checked(source, "names, item ", first=0))


def _checked(names: Iterable[object], place: str, first: int) -> Iterator[str]:
    """Without invisible marks. What has no letter or digit, such as a blank line, is no name."""
    for number, name in enumerate(names, first):
        if not isinstance(name, str):
            raise SrlError(f"{place}{number}: a name is a string, not {name!r:.40}")
        if len(name) > LONGEST_NAME:
            raise SrlError(
                f"{place}{number}: the name has {len(name):,} characters, and the limit is "
                f"{LONGEST_NAME}; give one name to a line or an item"
            )
        if any(map(str.isalnum, name)):
            yield name if name.isprintable() else cleaning.clean_word(" ".join(name.split()))


def _lines(path: str) -> list[str]:
    try:
        content = Path(path).read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise SrlError(
            f"{path:.200}: cannot be read as a file of names: {reason}. "
            "In Python, give names themselves as a list"
        ) from None
    # It tells UTF-8 from UTF-16 in any text, by the byte order mark.
    encoding = json.detect_encoding(content)
    try:
        return _LINE_END.split(content.decode(encoding))
    except UnicodeDecodeError as error:
        line = len(_LINE_END.split(content[: error.start].decode(encoding, "replace")))
        raise SrlError(f"{path}:{line}: this is not UTF-8 text; save it as UTF-8") from None


def _name_on(line: str) -> str:
    cell, tab, _ = line.lstrip().partition("\t")
    name = cell.strip()
    if quoted := _QUOTED_CELL.fullmatch(name):
        return quoted[1].replace('""', '"')
    if tab or len(name) > LONGEST_NAME:
        return name
    return (_AFTER_CHINESE if _HAN.search(name) else _AFTER_OTHER).sub("", name)
