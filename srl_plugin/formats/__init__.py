"""Corpus files <-> sentences. `read` and `write` take the name of a format."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.errors import SrlError
from srl_plugin.formats import (
    blind,
    ccl,
    cfn,
    conll2005,
    conll2009,
    conll2012,
    conllu,
    deep_srl,
    framenet,
    layouts,
    losses,
    ltp,
    spreadsheet,
    srl_jsonl,
    table,
)
from srl_plugin.pages import viewer
from srl_plugin.storage import files, outputs
from srl_plugin.storage.writers import Writer


@dataclass(frozen=True)
class Format:
    read: Callable[..., Iterator[Sentence]] | None
    # If it is a `Writer`, worker processes do most of its work.
    write: Callable[[Iterable[Sentence]], Iterable[str | bytes]] | None
    # File endings that name the format.
    endings: tuple[str, ...]
    # Further endings to read inside a folder, once the format is known.
    folder_endings: tuple[str, ...] = ()
    # Drops the files that only accompany others.
    select: Callable[[list[str]], list[str]] = list
    # What survives writing and reading back. A format that is only written is a view, and has none.
    capacity: losses.Capacity | None = None
    # Further files that are read along with one.
    companions: Callable[[str], list[str]] = lambda path: []


FORMATS = {
    "conll2005": Format(
        conll2005.read,
        Writer(conll2005.render, iter),
        (".conll2005", ".conll05", ".props", ".words", ".targets"),
        (".txt", ".conll", "-set", "-wsj", "-brown"),
        conll2005.select,
        conll2005.CAPACITY,
        conll2005.companions,
    ),
    "conll2012": Format(
        conll2012.read,
        Writer(conll2012.render, conll2012.join),
        ("_conll", ".conll2012", "_skel"),
        (),
        conll2012.select,
        conll2012.CAPACITY,
    ),
    "conll2009": Format(
        conll2009.read,
        Writer(conll2009.render, iter),
        (".conll2009", ".conll09"),
        (".txt", ".conll"),
        capacity=conll2009.CAPACITY,
    ),
    "conllu_srl": Format(
        conllu.read, Writer(conllu.render, iter), (".conllu", ".conllup"), capacity=conllu.VERSION_1
    ),
    "ltp": Format(ltp.read, None, (), (".txt",), ltp.select),
    "deep_srl": Format(deep_srl.read, None, (), (".txt",)),
    "cfn": Format(cfn.read, Writer(cfn.render, cfn.join), (".json",), (), cfn.select, cfn.CAPACITY),
    "framenet": Format(framenet.read, None, (".xml",), (), framenet.select),
    "srl_jsonl": Format(
        srl_jsonl.read,
        Writer(srl_jsonl.render, iter),
        (".jsonl", ".ndjson"),
        (".json",),
        capacity=losses.Capacity(losses.ALL_FIELDS),
    ),
    "ccl": Format(None, Writer(ccl.render, ccl.join), (".zip",)),
    "ccl_b": Format(None, Writer(ccl.render, partial(ccl.join, round_name="B")), ()),
    "csv": Format(None, spreadsheet.writer("csv"), (".csv",)),
    "events": Format(None, spreadsheet.writer("events"), ()),
    "triples": Format(None, spreadsheet.writer("triples"), ()),
    "html": Format(None, Writer(viewer.render, viewer.join), (".html", ".htm")),
    "table": Format(None, Writer(table.render, iter), ()),
}
_CONLLUP = Format(
    conllu.read,
    Writer(conllu.render_version_2, conllu.join_version_2),
    (".conllup",),
    capacity=conllu.VERSION_2,
)
NOT_CORPORA = ("readme.", "license.")
READABLE = [name for name, form in FORMATS.items() if form.read]
WRITABLE = [name for name, form in FORMATS.items() if form.write]


def told_format(path: str) -> str | None:
    """The format that the ending of a file's name tells. `choosing` looks at the content too."""
    name = files.plain_name(path)
    return next((told for told, form in FORMATS.items() if name.endswith(form.endings)), None)


def files_of(path: str | os.PathLike[str], name: str) -> list[str]:
    form = FORMATS[name]
    try:
        paths = files.expand(os.fspath(path), form.endings + form.folder_endings)
    except SrlError:
        # No name in the folder tells the format, so the content has to.
        paths = sorted(
            file for file in files.below(os.fspath(path)) if layouts.format_of(file) == name
        )
        if not paths:
            raise
    corpus = [file for file in paths if not files.plain_name(file).startswith(NOT_CORPORA)]
    return form.select(corpus or paths)


def inputs_of(path: str, name: str) -> list[str]:
    """Every file that `read` opens."""
    companions = FORMATS[name].companions
    return [opened for file in files_of(path, name) for opened in (file, *companions(file))]


def marks_left_out(name: str) -> bool:
    """False if a file in this format would pass for complete though predicates were left out."""
    capacity = FORMATS[name].capacity
    return capacity is None or losses.LEFT_OUT in capacity.keeps


def read(path: str | os.PathLike[str], name: str, **options: Any) -> Iterator[Sentence]:
    """Stream the sentences of a file, folder or glob, gzipped or not."""
    read_file = FORMATS[name].read
    if read_file is None:
        raise SrlError(f"{name} can be written, but not read")
    is_empty = True
    for file in files_of(path, name):
        layouts.check(file, name, options.get("encoding", files.UTF_8))
        for sentence in blind.checked(read_file(file, **options)):
            is_empty = False
            # A copy would check the whole sentence again.
            object.__setattr__(sentence, "from_corpus", True)
            yield sentence
    if is_empty:
        raise SrlError(f"{path}: there are no {name} sentences here")


def _written_as(path: str, name: str) -> Format:
    if name in ("events", "triples"):
        return Format(None, spreadsheet.writer(name, path), ())
    is_version_2 = name == "conllu_srl" and files.plain_name(path).endswith(_CONLLUP.endings)
    return _CONLLUP if is_version_2 else FORMATS[name]


def writer(name: str, path: str = "") -> Writer[Any]:
    write_file = _written_as(path, name).write
    if write_file is None:
        raise SrlError(f"{name} can be read, but not written")
    return write_file if isinstance(write_file, Writer) else Writer(_unchanged, write_file)


def _unchanged(sentence: Sentence) -> Sentence:
    return sentence


def checked_writer(name: str, path: str, lossy: bool) -> Writer[Any]:
    """The writer that `write` uses."""
    unchecked, capacity = writer(name, path), _written_as(path, name).capacity
    return losses.checked(unchecked, capacity, name, lossy) if capacity else unchecked


def write(
    sentences: Iterable[Sentence], path: str | os.PathLike[str], name: str, *, lossy: bool = False
) -> None:
    """Write a file, which appears under its name only when it is whole.

    lossy: drop the annotation that the format cannot hold, where that is otherwise refused.
    """
    path = os.fspath(path)
    outputs.write_chunks(checked_writer(name, path, lossy)(sentences), path)
