"""Turns a label file (.tsv) into srl_jsonl, which is easier to read and correct, or the reverse."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from recipes.common import notation
from srl_plugin import formats
from srl_plugin.errors import SrlError
from srl_plugin.storage import outputs


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m recipes.convert_labels", description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument(
        "--stand-off",
        metavar="DIR",
        type=Path,
        help="the labels hold no words, and their ids name lines of this folder's srl_jsonl files",
    )
    options = parser.parse_args(arguments)
    try:
        outputs.check(str(options.output), [str(options.input)])
        corpus = notation.by_file_and_line(options.stand_off) if options.stand_off else None
        if options.output.suffix == ".tsv":
            sentences = formats.read(options.input, "srl_jsonl")
            notation.write(sentences, options.output, stand_off=corpus is not None)
            # Reading checks each reference against the corpus.
            list(notation.read(options.output, corpus))
        else:
            formats.write(notation.read(options.input, corpus), options.output, "srl_jsonl")
    except SrlError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
