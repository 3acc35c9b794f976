"""Which formats `srl label` reads and writes, where its options do not say."""

import os

from srl_plugin import formats
from srl_plugin.errors import SrlError
from srl_plugin.storage import files, outputs, records

PLAIN = ("text", "lines")
# These promise no format, so they can stand on JSON lines.
_NEUTRAL_ENDINGS = ("", ".txt", ".out", ".log", ".tmp")


def told_source(path: str, encoding: str) -> str:
    told = formats.told_format(path)
    if told is None:
        return "text"
    names = files.expand(path, [""]) if os.path.isdir(path) else []
    if told not in formats.READABLE or any(files.plain_name(n).endswith(".txt") for n in names):
        raise SrlError(f"{path}: this holds {told}; to read text here, give --from text or lines")
    if told == "cfn":
        first_file = formats.files_of(path, told)[0]
        _, first = next(records.read_records(first_file, encoding), ("", None))
        return told if isinstance(first, dict) and "target" in first else "srl_jsonl"
    return told


def told_target(path: str, source: str, on_terminal: bool) -> str:
    told = formats.told_format(path)
    ending = os.path.splitext(files.plain_name(path))[1]
    if told is None and ending not in _NEUTRAL_ENDINGS and not outputs.is_stream(path):
        raise SrlError(
            f"{path}: no format here ends in {ending}; name a .jsonl, .csv or .html file, "
            "or give --to"
        )
    # Only someone who has CFN's files means that format by .json.
    if told is None or (told == "cfn" and source != "cfn"):
        return "table" if on_terminal else "srl_jsonl"
    # This refuses a format that cannot be written, before any model is loaded.
    formats.writer(told)
    return told


def input_files(path: str, source: str) -> list[str]:
    return files.expand(path, [".txt"]) if source in PLAIN else formats.inputs_of(path, source)


def is_corpus(source: str, predicates: str | None) -> bool:
    """JSON lines are input to label, unless --predicates says that they are annotated."""
    if source == "srl_jsonl":
        return predicates is not None
    return source not in PLAIN
