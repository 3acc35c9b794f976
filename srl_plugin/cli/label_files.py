"""`srl label`'s files: input as queries, and results in a format other than JSON lines."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from srl_plugin import formats
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.cli import label_formats
from srl_plugin.cli.label_formats import PLAIN, SPREADSHEET
from srl_plugin.errors import SrlError
from srl_plugin.formats import spreadsheet
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.labelling.queries import Query
from srl_plugin.results import Failure, Result
from srl_plugin.storage import files, outputs, records, tables

# A longer line of running text is read in parts.
_LONGEST_LINE = 1 << 14


def read(labeller: Labeller, paths: Sequence[str], options: argparse.Namespace) -> Iterator[Query]:
    source, encoding = options.source, options.encoding
    if source == SPREADSHEET:
        yield from _read_rows(labeller, paths, options)
    elif label_formats.is_corpus(source, options.predicates):
        for sentence in formats.read(options.input, source, encoding=encoding):
            yield labeller.read_sentence(sentence, options.predicates == "find")
    else:
        # Offsets are into a file, so among several files a sentence's id says which.
        names_the_file = source in PLAIN and len(paths) > 1
        for path in paths:
            for query in _read_file(labeller, path, options):
                yield replace(query, fields={"id": path}) if names_the_file else query


def _read_file(labeller: Labeller, path: str, options: argparse.Namespace) -> Iterator[Query]:
    source, encoding = options.source, options.encoding
    if source == "srl_jsonl":
        for place, value in records.read_records(path, encoding):
            yield labeller.read_json(value, place)
    elif source == "lines":
        for number, line in files.lines_or_errors(path, encoding):
            value = line if isinstance(line, SrlError) else {"sentence": line}
            yield labeller.read_json(value, f"{path}:{number}")
    else:
        parts = files.text_parts(path, _LONGEST_LINE, encoding)
        if options.guesses_source and not files.is_on_disk(path):
            parts = label_formats.checked_prose(parts, path)
        yield from labeller.read_document(parts, path, encoding)


def _read_rows(
    labeller: Labeller, paths: Sequence[str], options: argparse.Namespace
) -> Iterator[Query]:
    sheet = spreadsheet.SHEETS.get(options.target)
    # A row's JSON has its sentences beside its cells.
    taken = {"sentences", *(sheet.columns if sheet else ())}
    columns = None
    for path in paths:
        for row in tables.read(path, options.text_column, options.encoding, taken):
            columns = row.cells.keys() if columns is None else columns
            if row.cells.keys() != columns:
                raise SrlError(f"{path}: the columns differ from those of {paths[0]}")
            value = row.text if isinstance(row.text, SrlError) else {"text": row.text}
            yield replace(labeller.read_json(value, row.place), fields=row.cells, is_text=True)


def write(results: Iterable[Result], options: argparse.Namespace) -> None:
    sheet = spreadsheet.SHEETS.get(options.target)
    if sheet and options.source == SPREADSHEET:
        with_cells = ((result.fields, own) for result in results for own in _numbered(result))
        outputs.write_chunks(spreadsheet.write_after_own_cells(sheet, with_cells), options.output)
        return
    if options.target in ("csv", "html"):
        sentences = (sentence for result in results for sentence in _numbered(result))
    else:
        sentences = (own for result in results for own in result.sentences if own.words)
    formats.write(sentences, options.output, options.target, lossy=options.lossy)


def _numbered(result: Result) -> Iterator[Sentence]:
    """For a format that numbers the sentences, so that a blank or failed one keeps its place."""
    for outcome in result.outcomes:
        if isinstance(outcome, Failure):
            yield Sentence((), id=f"error: {outcome.message}")
        else:
            yield outcome
