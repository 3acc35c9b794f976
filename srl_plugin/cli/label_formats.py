"""Which formats `srl label` reads and writes, where its options do not say."""

import os
import re
from collections.abc import Iterable, Iterator

from srl_plugin import formats
from srl_plugin.errors import SrlError
from srl_plugin.formats import choosing, layouts
from srl_plugin.storage import files, outputs

PLAIN = ("text", "lines")
# As an input, it has a document in each row.
SPREADSHEET = "csv"
# These promise no format, so they can stand on JSON lines.
_NEUTRAL_ENDINGS = ("", ".txt", ".out", ".log", ".tmp")
_LINES_OF_A_PIPE = 30
_CORPUS_ENDING = re.compile(r"[._]conll[\w-]*$")


def told_source(path: str, encoding: str, output: str) -> str:
    told = choosing.input_format(path, encoding, output)
    paths = files.expand(path, [""])
    is_folder = os.path.isdir(path)
    if told is None or (told == "html" and not is_folder):
        for file in files.expand(path, [".txt", ".conll"]):
            _check_prose(file, encoding)
        return "text"
    if told == SPREADSHEET:
        raise SrlError(
            f"{path}: this holds csv; give --text-column NAME, or --from text or lines to read "
            "it as text"
        )
    texts = [file for file in paths if files.plain_name(file).endswith(".txt")]
    if told in formats.READABLE and any(layouts.format_of(file, encoding) for file in texts):
        # These are corpora, and what stands beside them may be a README or a list of tags.
        texts = [
            file for file in formats.files_of(path, told) if not layouts.format_of(file, encoding)
        ]
    if told not in formats.READABLE or texts:
        raise SrlError(f"{path}: this holds {told}; to read text here, give --from text or lines")
    return told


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
            f"{path}: no format here ends in {ending}; name a .jsonl, .csv or .html file, "
            "or give --to"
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


def input_files(path: str, source: str) -> list[str]:
    if source == SPREADSHEET:
        return files.expand(path, [".csv", ".tsv"])
    return files.expand(path, [".txt"]) if source in PLAIN else formats.inputs_of(path, source)


def is_corpus(source: str, predicates: str | None) -> bool:
    """Whether the input is annotated. JSON lines are only if --predicates says so."""
    if source == "srl_jsonl":
        return predicates is not None
    return source not in (*PLAIN, SPREADSHEET)
