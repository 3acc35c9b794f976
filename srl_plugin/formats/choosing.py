"""The format that a path stands for, where no option names one. Every command asks here."""

import os

from srl_plugin import formats
from srl_plugin.formats import layouts
from srl_plugin.storage import files

# Both CFN and srl_jsonl go by this ending.
_JSON = ".json"


def input_format(path: str, encoding: str = files.UTF_8) -> str | None:
    """The one format that the files' names tell, or else their content."""
    paths = files.expand(path, [""])
    json_paths = [file for file in paths if files.plain_name(file).endswith(_JSON)]
    told = {formats.told_format(file) for file in set(paths) - set(json_paths)} - {None}
    if told - {"cfn", "srl_jsonl"} and not os.path.isfile(path):
        # JSON beside a corpus in another format only describes it, as a list of splits does.
        json_paths = [file for file in json_paths if layouts.format_of(file, encoding)]
    told |= {layouts.format_of(file, encoding) or "srl_jsonl" for file in json_paths}
    found = told or {layouts.format_of(file, encoding) for file in paths} - {None}
    return found.pop() if len(found) == 1 else None


def output_format(path: str, input_path: str, source: str) -> str | None:
    """`source` is the input's format. Only someone who has CFN's records means CFN by .json."""
    if not files.plain_name(path).endswith(_JSON):
        return formats.told_format(path)
    if source == "srl_jsonl":
        opening = layouts.opening_of(formats.files_of(input_path, source)[0])
        return "cfn" if layouts.has_key(opening, "lexical_unit") else "srl_jsonl"
    return "cfn" if source == "cfn" else "srl_jsonl"
