"""The format that a path stands for, where no option names one. Every command asks here."""

import os
from collections.abc import Iterable

from srl_plugin import formats
from srl_plugin.formats import layouts, spreadsheet
from srl_plugin.storage import files

# Both CFN and srl_jsonl go by this ending.
_JSON = ".json"


def input_format(path: str, encoding: str = files.UTF_8, output: str = "") -> str | None:
    """The one format that the files' names tell, or else their content.

    output: in a folder, what an earlier run of the same command wrote tells nothing.
    """
    paths = files.expand(path, [""])
    if os.path.isdir(path):
        paths = [file for file in paths if not _is_written(file, output)]
    json_paths = [file for file in paths if files.plain_name(file).endswith(_JSON)]
    told = {formats.told_format(file) for file in set(paths) - set(json_paths)} - {None}
    told |= _by_content(json_paths, encoding)
    # Beside a corpus, or beside text, may lie logs and notes in any layout.
    likeliest = [file for file in paths if files.plain_name(file).endswith((".txt", ".conll"))]
    found = told or _by_content(likeliest or paths, encoding)
    if not found and json_paths and not likeliest:
        return "srl_jsonl"
    return found.pop() if len(found) == 1 else None


def _by_content(paths: Iterable[str], encoding: str) -> set[str | None]:
    return {layouts.format_of(file, encoding) for file in paths} - {None}


def _is_written(file: str, output: str) -> bool:
    is_partial = file.endswith((".partial", ".partial.job"))
    return is_partial or os.path.realpath(file) == os.path.realpath(output)


def output_format(path: str, input_path: str, source: str) -> str | None:
    """The format that an output's name tells. .json is CFN's only if the input has its records."""
    if files.plain_name(path).endswith(spreadsheet.PARQUET):
        return "events"
    if not files.plain_name(path).endswith(_JSON):
        return formats.told_format(path)
    if source == "srl_jsonl":
        opening = layouts.opening_of(formats.files_of(input_path, source)[0])
        return "cfn" if layouts.has_key(opening, "lexical_unit") else "srl_jsonl"
    return "cfn" if source == "cfn" else "srl_jsonl"
