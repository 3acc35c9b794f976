"""`srl label`'s files: input as queries, and results in a format other than JSON lines."""

import argparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from srl_plugin import errors, formats
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.cli import label_formats
from srl_plugin.cli.label_formats import SPREADSHEET
from srl_plugin.documents import passages, reading
from srl_plugin.documents.blocks import Block, Parsed
from srl_plugin.errors import SetupError, SrlError
from srl_plugin.formats import spreadsheet
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.labelling.queries import Query
from srl_plugin.results import Failure, Result
from srl_plugin.storage import binary, files, outputs, records, tables
from srl_plugin.storage.writers import Writer
from srl_plugin.streaming import chunks, sections
from srl_plugin.streaming.chunks import Unread, size_of
from srl_plugin.streaming.sections import Document


def read(
    labeller: Labeller, paths: Sequence[str], options: argparse.Namespace
) -> Iterator[Query | Unread | None]:
    """The inputs in the files. None among them means that a pipe has fallen silent."""
    watched: Any = iter if all(map(files.is_on_disk, paths)) else chunks.with_pauses
    if options.source != "text":
        return watched(_records(paths, options))
    return (
        section for path in paths for section in _sections(labeller, path, paths, options, watched)
    )


def _sections(
    labeller: Labeller, path: str, paths: Sequence[str], options: argparse.Namespace, watched: Any
) -> Iterator[Query | Unread | None]:
    document = Document(path, options.encoding, _id_of(path, paths))
    try:
        parsed = reading.parsed(path, options.encoding)
    except (SrlError, SetupError) as error:
        if len(paths) == 1:
            raise
        # One file that cannot be read costs no other.
        yield Query([Failure(str(error).removeprefix(f"{path}: "))], path, {"id": path})
        return
    if parsed:
        document, source = document._replace(pages=parsed.pages), _blocks(parsed, path)
    else:
        parts = files.text_parts(path, reading.LONGEST_LINE, options.encoding)
        if not files.is_on_disk(path):
            parts = binary.checked_text(parts, path)
            parts = label_formats.checked_prose(parts, path) if options.guesses_source else parts
        source = passages.blocks_of(parts)
    router = labeller.router
    yield from sections.sections(source, document, router.default.language, watched, router.names)


def _blocks(document: Parsed, path: str) -> Iterator[Block]:
    has_text = False
    for block in passages.blocks_in(document):
        has_text = has_text or bool(block.readable_text.strip())
        yield block
    if not has_text:
        errors.warn(f"{path}: found no text to label")


def _id_of(path: str, paths: Sequence[str]) -> str | None:
    """The id of a file's sentences. Among several files, it says which the offsets are into."""
    return path if len(paths) > 1 else None


def _records(paths: Sequence[str], options: argparse.Namespace) -> Iterator[Unread]:
    source, encoding = options.source, options.encoding
    if source == SPREADSHEET:
        for row in _rows(paths, options):
            yield Unread(_read_row, (row,), size_of(row))
    elif label_formats.is_corpus(source, options.predicates):
        for sentence in formats.read(options.input, source, encoding=encoding):
            arguments = (sentence, options.predicates == "find")
            yield Unread(Labeller.read_sentence, arguments, size_of(sentence.text))
    elif source == "srl_jsonl":
        for path in paths:
            for place, value in records.read_records(path, encoding):
                yield Unread(Labeller.read_json, (value, place), size_of(value))
    else:
        for path in paths:
            binary.check_text(path, encoding)
            file_id = _id_of(path, paths)
            for number, line in files.lines_or_errors(path, encoding):
                yield Unread(_read_line, (line, f"{path}:{number}", file_id), size_of(line))


def _rows(paths: Sequence[str], options: argparse.Namespace) -> Iterator[tables.Row]:
    sheet = spreadsheet.SHEETS.get(options.target)
    # A row's JSON has its sentences beside its cells.
    taken = {"sentences", *(sheet.columns if sheet else ())}
    columns = None
    for path in paths:
        for row in tables.read(path, options.text_column, options.encoding, taken):
            columns = row.cells.keys() if columns is None else columns
            if row.cells.keys() != columns:
                raise SrlError(f"{path}: the columns differ from those of {paths[0]}")
            yield row


def _read_row(labeller: Labeller, row: tables.Row) -> Query:
    value = row.text if isinstance(row.text, SrlError) else {"text": row.text}
    return replace(labeller.read_json(value, row.place), fields=row.cells, is_text=True)


def _read_line(labeller: Labeller, line: str | SrlError, place: str, id: str | None) -> Query:
    query = labeller.read_json(line if isinstance(line, SrlError) else {"sentence": line}, place)
    return query if id is None else replace(query, fields={"id": id})


def parts_of(
    result: Result, render: Callable[[Sentence], Any], source: str, target: str
) -> list[Any]:
    """A result's parts of the output. An `SrlError` among them is for `write` to raise in turn."""
    keeps_cells = source == SPREADSHEET and target in spreadsheet.SHEETS
    if keeps_cells:
        sentences = [*_numbered(result)] or [Sentence(())]
    elif target in ("csv", "html"):
        sentences = [*_numbered(result)]
    else:
        sentences = [sentence for sentence in result.sentences if sentence.words]
    parts: list[Any] = []
    for sentence in sentences:
        try:
            part = render(sentence)
        except SrlError as error:
            return [*parts, error]
        parts.append(part._replace(cells=result.fields) if keeps_cells else part)
    return parts


def write(parts: Iterable[Any], writer: Writer[Any], path: str) -> None:
    outputs.write_chunks(writer.join(map(_unless_error, parts)), path)


def _unless_error(part: Any) -> Any:
    if isinstance(part, SrlError):
        raise part
    return part


def _numbered(result: Result) -> Iterator[Sentence]:
    """The sentences with a stand-in for each failure, so that their numbers stay right."""
    for outcome in result.outcomes:
        if isinstance(outcome, Failure):
            yield Sentence((), id=f"error: {outcome.message}")
        else:
            yield outcome
