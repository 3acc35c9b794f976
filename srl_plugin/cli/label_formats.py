"""Which formats `srl label` reads and writes, where its options do not say."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from srl_plugin import errors, formats
from srl_plugin.documents import reading
from srl_plugin.errors import SrlError
from srl_plugin.formats import choosing, layouts
from srl_plugin.storage import files, outputs, tables

PLAIN = ("text", "lines")
# As an input, it has a document in each row.
SPREADSHEET = "csv"
# These promise no format, so they can stand on JSON lines.
_NEUTRAL_ENDINGS = ("", ".txt", ".out", ".log", ".tmp")
_LINES_OF_A_PIPE = 30
_CORPUS_ENDING = re.compile(r"[._]conll[\w-]*$")


def told_source(path: str, encoding: str, output: str) -> str:
    paths = files.expand(path, [""])
    documents = [file for file in paths if _is_document(file, output)]
    told = choosing.input_format(path, encoding, output)
    if told in formats.READABLE and not _outweigh_corpus(documents, path, told, encoding):
        return told
    if not documents and any(files.ending_of(file) in tables.SURE_ENDINGS for file in paths):
        raise SrlError(
            f"{path}: this holds a table; give --text-column NAME, or --from text or lines to "
            "read it as text"
        )
    is_folder = os.path.isdir(path)
    for file in paths:
        if not is_folder or files.ending_of(file) in (".txt", ".conll"):
            _check_prose(file, encoding)
    return "text"


def _is_document(file: str, output: str) -> bool:
    is_output = os.path.realpath(file) == os.path.realpath(output)
    return files.ending_of(file) in reading.ENDINGS and not is_output


def _outweigh_corpus(documents: Sequence[str], path: str, name: str, encoding: str) -> bool:
    """Whether some documents are what a folder is for, though it has corpus files too."""
    corpus = formats.files_of(path, name)
    prose = [file for file in documents if not layouts.format_of(file, encoding)]
    texts = [file for file in documents if files.ending_of(file) == ".txt"]
    if set(texts) - set(prose):
        # These are corpora, and what stands beside them may be a README or a list of tags.
        return bool(set(prose) & set(corpus))
    notes = [file for file in prose if not files.plain_name(file).startswith(formats.NOT_CORPORA)]
    return bool(texts) or len(notes) > len(corpus)


def _check_prose(file: str, encoding: str) -> None:
    likely = layouts.format_of(file, encoding)
    if likely or _CORPUS_ENDING.search(files.plain_name(file)):
        raise _not_prose(file, likely or "|".join(formats.READABLE))


def checked_prose(parts: Iterable[str], path: str) -> Iterator[str]:
    """Pass a pipe's text on, and stop where it proves to be a corpus."""
    opening = ""
    for number, part in enumerate(parts):
        if number < _LINES_OF_A_PIPE:
            opening += part
            if likely := layouts.likely_format(opening):
                raise _not_prose(path, likely)
        yield part


def _not_prose(path: str, format_name: str) -> SrlError:
    return SrlError(
        f"{path}: expected text, but this looks like a corpus; give --from {format_name}, "
        "or --from text if it is prose"
    )


def told_target(path: str, input_path: str, source: str, on_terminal: bool) -> str:
    told = choosing.output_format(path, input_path, source)
    ending = os.path.splitext(files.plain_name(path))[1]
    if told is None and ending not in _NEUTRAL_ENDINGS and not outputs.is_stream(path):
        raise SrlError(
            f"{path}: no format here ends in {ending}; name a .jsonl, .csv, .parquet or .html "
            "file, or give --to"
        )
    if source == SPREADSHEET and (told == SPREADSHEET or (told is None and not on_terminal)):
        return "events"
    if told is None:
        return "table" if on_terminal else "srl_jsonl"
    # This refuses a format that cannot be written, before any model is loaded.
    formats.writer(told)
    return told


def answers_in_heads(path: str, source: str, target: str) -> bool:
    """Whether a corpus of heads is labelled into its own format, as a shared task asks for.

    Its spans are only widened heads, so the model's spans are no annotation that was asked for.
    """
    if source != target or source not in ("conll2009", "conllu_srl"):
        return False
    openings = map(layouts.opening_of, formats.files_of(path, source))
    return not any("ARGSPANS" in opening for opening in openings)


def input_files(path: str, source: str, text_column: str | None, encoding: str) -> list[str]:
    """The files to read. A warning names any others that a folder or a glob has."""
    found = files.expand(path, [""])
    if text_column is not None:
        chosen = [
            file
            for file in files.expand(path, tables.ENDINGS)
            if len(found) == 1 or _has_rows(file, text_column, encoding)
        ] or files.expand(path, tables.ENDINGS)
        reason = f"no table with a column {text_column!r}"
    elif source == "text":
        named = files.expand(path, reading.ENDINGS)
        others = [file for file in named if files.ending_of(file) not in tables.SURE_ENDINGS]
        chosen, reason = others or named, "no document; a table needs --text-column"
    elif source == "lines":
        chosen, reason = files.expand(path, [".txt"]), "no .txt file"
    else:
        chosen, reason = (
            formats.inputs_of(path, source),
            f"not {source}; give --from text to read it",
        )
        # Much else belongs beside a corpus.
        found = [file for file in found if files.ending_of(file) in reading.ENDINGS]
    read = set(map(os.path.realpath, chosen))
    for file in found:
        if os.path.realpath(file) not in read:
            errors.warn(f"{file}: skipped, as it is {reason}")
    return chosen


def _has_rows(file: str, text_column: str, encoding: str) -> bool:
    """For one file among several. A CSV file that lacks the column is an error, when it is read."""
    if files.ending_of(file) in reading.ENDINGS and files.ending_of(file) != ".txt":
        return False
    is_typed = files.ending_of(file) in set(tables.ENDINGS) - set(tables.DELIMITED_ENDINGS)
    return not (is_typed and tables.lacks_column(file, text_column, encoding))


def is_corpus(source: str, predicates: str | None) -> bool:
    """Whether the input is annotated. JSON lines are only if --predicates says so."""
    if source == "srl_jsonl":
        return predicates is not None
    return source not in (*PLAIN, SPREADSHEET)
