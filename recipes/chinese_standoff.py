"""Make the stand-off labels of `srl corpus zh` from the labelled sentences.

    python -m recipes.chinese_standoff zh-roles zh-sources srl_plugin/corpus/zh/labels.tsv

It prints the checksum that belongs in srl_plugin/corpus/table.py.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from srl_plugin.corpus.built import SPLITS, Built
from srl_plugin.corpus.zh import joining, standoff
from srl_plugin.corpus.zh.sources import SOURCES
from srl_plugin.corpus.zh.standoff import Entry, Proposition, Span
from srl_plugin.errors import SrlError
from srl_plugin.storage import outputs, records
from srl_plugin.storage.records import Record

_HEADER = """\
# Model-labelled semantic roles, which no person has checked. CC BY-SA 4.0.
# Written by recipes/chinese_standoff.py. standoff.py describes the format.
"""


def make(corpus: Path, sources: Path, output: Path) -> str:
    """Write the labels if they give `corpus` back byte for byte, and return its checksum."""
    entries = list(_entries(corpus, sources))
    splits = joining.join(entries, sources)
    for split in splits:
        if split.content != (corpus / split.name).read_bytes():
            raise SrlError(
                f"{corpus / split.name}: stand-off labels would not give this file back; "
                "keep to the words and fields that `srl corpus zh` writes"
            )
    outputs.write_chunks([_HEADER, *map(standoff.to_line, entries)], str(output))
    return Built(splits, notices={}).digest()


def _entries(corpus: Path, sources: Path) -> Iterator[Entry]:
    passages = {
        name: source.passages_in(source.find(sources, source.text_paths))
        for name, source in SOURCES.items()
    }
    for split in SPLITS:
        for place, value in records.read_records(str(corpus / f"{split}.jsonl")):
            sentence = records.checked(value, dict, place)
            text = sentence["sentence"]
            name, key = standoff.source_and_passage(sentence["id"])
            start = passages.get(name, {}).get(key, "").find(text)
            if start < 0:
                raise SrlError(f"{place}: {sentence['id']} does not hold this text; correct the id")
            yield Entry(
                split=split,
                id=sentence["id"],
                characters=Span(start, start + len(text)),
                checksum=standoff.checksum_of(text),
                propositions=[_proposition(verb) for verb in sentence["verbs"]],
            )


def _proposition(verb: Record) -> Proposition:
    start, end = verb["pieces"][0] if "pieces" in verb else (verb["index"], verb["index"] + 1)
    arguments = [
        (argument["role"], Span(argument["start"], argument["end"]))
        for argument in verb["arguments"]
    ]
    return Proposition(Span(start, end), arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description="Make the stand-off labels of `srl corpus zh`.")
    parser.add_argument("corpus", type=Path, help="a folder with train, dev and test.jsonl")
    parser.add_argument("sources", type=Path, help="a folder as for `srl corpus zh --sources`")
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    try:
        print(make(options.corpus, options.sources, options.output))
    except SrlError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
