"""The English Web Treebank: PropBank's roles, joined to the words of Universal Dependencies."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from srl_plugin import errors
from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.corpus import download
from srl_plugin.corpus.built import SPLITS, Built, SplitFile
from srl_plugin.errors import SrlError
from srl_plugin.storage import files

PROPBANK, UD = "propbank-release", "UD_English-EWT"
PROPBANK_COMMIT, UD_TAG = "4abade0b53ce4a181e1d98b3518101c1a44d395a", "r2.5"
FRAMES, FRAMES_TAG = "propbank-frames", "v3.1"
URLS = {
    PROPBANK: f"https://github.com/propbank/{PROPBANK}/archive/{PROPBANK_COMMIT}.tar.gz",
    UD: f"https://github.com/UniversalDependencies/{UD}/archive/refs/tags/{UD_TAG}.tar.gz",
    FRAMES: f"https://github.com/propbank/{FRAMES}/archive/refs/tags/{FRAMES_TAG}.tar.gz",
}
_SKELETONS, _LISTS, _TREES = "data/google/ewt/", "docs/evaluation/", "not-to-release/sources/"
_LICENCES = {"LICENSE.propbank": f"{PROPBANK}/LICENSE", "LICENSE.ud-ewt": f"{UD}/LICENSE.txt"}

Rows = list[list[str]]


@dataclass
class Split:
    lines: list[str] = field(default_factory=list)
    sentences: int = 0
    # What the sources lack: documents with no roles, and sentences whose words do not line up.
    unlabelled_documents: int = 0
    unaligned_sentences: int = 0


def fetch(sources: Path) -> None:
    download.fetch_snapshot(URLS[PROPBANK], (_SKELETONS, _LISTS, "LICENSE"), sources / PROPBANK)
    download.fetch_snapshot(URLS[UD], (_TREES, "LICENSE"), sources / UD)
    download.fetch_snapshot(URLS[FRAMES], ("frames/", "LICENSE"), sources / FRAMES)


def build(sources: Path) -> Built:
    splits = [_split_file(sources, name) for name in SPLITS]
    notices = {
        name: files.whole_text(str(sources / path)).encode() for name, path in _LICENCES.items()
    }
    return Built(splits, notices, _frame_files(sources / FRAMES))


def _frame_files(checkout: Path) -> dict[str, bytes]:
    paths = sorted(checkout.glob("frames/*.xml"))
    if not paths:
        errors.warn(f"{checkout} has no frames, so a model will not have the meanings of roles")
        return {}
    return {
        f"frames/{path.name}": path.read_bytes() for path in [*paths, *checkout.glob("LICENSE")]
    }


def _split_file(sources: Path, name: str) -> SplitFile:
    split, listing = Split(), sources / PROPBANK / _LISTS / f"ewt.{name}.txt"
    for number, line in files.numbered_lines(str(listing)):
        if not line.strip():
            continue
        entry = line.strip().removesuffix(".conllu")
        if entry.count("/") != 2:
            raise SrlError(f"{listing}:{number}: expected GENRE/PART/DOCUMENT, and found {entry}")
        genre, _, document = entry.split("/")
        skeleton = sources / PROPBANK / _SKELETONS / f"{entry}.gold_skel"
        if skeleton.exists():
            trees = sources / UD / _TREES / genre / f"{document}.conllu"
            _add_document(split, f"ewt/{genre}/{document.removesuffix('.xml')}", skeleton, trees)
        else:
            split.unlabelled_documents += 1
    if not split.sentences or split.unaligned_sentences > max(1, split.sentences // 100):
        raise SrlError(
            f"{sources}: {split.sentences} sentences of {name} line up, and "
            f"{split.unaligned_sentences} do not; check out {UD} at {UD_TAG} "
            f"and {PROPBANK} at {PROPBANK_COMMIT}"
        )
    return SplitFile(
        name=f"{name}.gold_conll",
        content="".join(split.lines).encode(),
        summary=f"{split.sentences:,} sentences; left out: "
        f"{split.unlabelled_documents} documents with no roles, "
        f"{split.unaligned_sentences} sentences that do not line up",
    )


def _add_document(split: Split, document: str, skeleton: Path, trees: Path) -> None:
    labelled = list(_blocks(skeleton, None, 8))
    # Multiword ranges and empty nodes have no row in a skeleton.
    worded = [[row[1] for row in rows if row[0].isdecimal()] for rows in _blocks(trees, "\t", 2)]
    if len(labelled) != len(worded):
        raise SrlError(
            f"{skeleton} has {len(labelled)} sentences, and {trees} has {len(worded)}; "
            f"check out {UD} at {UD_TAG}"
        )
    split.lines.append(f"#begin document ({document}); part 000\n")
    for rows, words in zip(labelled, worded, strict=True):
        if len(rows) != len(words):
            split.unaligned_sentences += 1
            continue
        split.sentences += 1
        for index, (row, word) in enumerate(zip(rows, words, strict=True)):
            lemma, sense = split_sense(row[7]) if "." in row[7] else (row[6], row[7])
            cells = [document, "0", str(index), word, *row[4:6], lemma, sense, "-", "-", "*"]
            split.lines.append(" ".join([*cells, *row[8:], "-"]) + "\n")
        split.lines.append("\n")
    split.lines.append("#end document\n")


def _blocks(path: Path, separator: str | None, columns: int) -> Iterator[Rows]:
    """Each sentence's rows, which must have at least so many columns."""
    rows: Rows = []
    for number, line in chain(files.numbered_lines(str(path)), [(0, "")]):
        if rows and not line.strip():
            yield rows
            rows = []
        elif line.strip() and not line.startswith("#"):
            rows.append(line.split(separator))
            if len(rows[-1]) < columns:
                raise SrlError(f"{path}:{number}: expected at least {columns} columns")
