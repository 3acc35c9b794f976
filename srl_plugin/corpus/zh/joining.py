"""Joining the labels to the text of their sources."""

from collections.abc import Iterable
from pathlib import Path

from srl_plugin.annotation.text import characters_of
from srl_plugin.corpus import download
from srl_plugin.corpus.built import SPLITS, Built, SplitFile
from srl_plugin.corpus.zh import standoff
from srl_plugin.corpus.zh.sources import SOURCES
from srl_plugin.corpus.zh.standoff import Entry, Proposition
from srl_plugin.errors import SrlError
from srl_plugin.storage import files, records
from srl_plugin.storage.records import Record

LABELS = Path(__file__).with_name("labels.tsv")
RAW_FILES = "https://raw.githubusercontent.com"

_ABOUT = """\
The Chinese corpus of srl_plugin

The roles are model-labelled, and no person has checked them. The labels are under CC BY-SA 4.0:
https://creativecommons.org/licenses/by-sa/4.0/

The sentences are unchanged excerpts from the works below, and keep their licences. The makers of
those works had no part in the labels.
"""


def fetch(folder: Path) -> None:
    for source in SOURCES.values():
        base_url = f"{RAW_FILES}/{source.repository}/{source.commit}"
        download.fetch_file(base_url, source.text_paths, folder / source.checkout)
        download.fetch_file(base_url, [source.licence_path], folder / source.checkout)


def build(folder: Path) -> Built:
    return Built(splits=join(standoff.read(LABELS), folder), notices=_notices(folder))


def join(entries: Iterable[Entry], folder: Path) -> list[SplitFile]:
    """Give each entry its text, from the sources in `folder`."""
    paths = {name: source.find(folder, source.text_paths) for name, source in SOURCES.items()}
    passages = {name: SOURCES[name].passages_in(path) for name, path in paths.items()}
    sentences: dict[str, list[Record]] = {split: [] for split in SPLITS}
    for entry in entries:
        name, key = standoff.source_and_passage(entry.id)
        text = passages[name].get(key, "")[entry.characters.start : entry.characters.end]
        if standoff.checksum_of(text) != entry.checksum:
            raise SrlError(
                f"{paths[name]}: the sentence {entry.id} is missing, or is not the one that was "
                f"labelled; {SOURCES[name].way_out}"
            )
        sentences[entry.split].append(_sentence(entry, text))
    return [_split_file(split, sentences[split]) for split in SPLITS]


def _sentence(entry: Entry, text: str) -> Record:
    return {
        "id": entry.id,
        "sentence": text,
        "words": characters_of(text),
        "verbs": [_verb(proposition) for proposition in entry.propositions],
    }


def _verb(proposition: Proposition) -> Record:
    predicate = proposition.predicate
    verb: Record = {"index": predicate.start}
    if predicate.end - predicate.start > 1:
        verb["pieces"] = [[predicate.start, predicate.end]]
    verb["arguments"] = [
        {"role": role, "start": span.start, "end": span.end} for role, span in proposition.arguments
    ]
    return verb


def _split_file(split: str, sentences: list[Record]) -> SplitFile:
    predicates = sum(len(sentence["verbs"]) for sentence in sentences)
    return SplitFile(
        name=f"{split}.jsonl",
        content="".join(records.dump(sentence) + "\n" for sentence in sentences).encode(),
        summary=f"{len(sentences):,} sentences, {predicates:,} predicates, model-labelled",
    )


def _notices(folder: Path) -> dict[str, bytes]:
    notices = {}
    paragraphs = [_ABOUT]
    for name, source in SOURCES.items():
        copy = f"LICENSE.{source.short_name}"
        notices[copy] = files.whole_text(str(source.find(folder, [source.licence_path]))).encode()
        paragraphs.append(
            f'Ids that start with "{name}:"\n'
            f"  {source.credit}\n"
            f"  https://github.com/{source.repository}/tree/{source.commit}\n"
            f"  {source.licence}; see {copy}\n"
        )
    notices["CREDITS"] = "\n".join(paragraphs).encode()
    return notices
