"""FrameNet 1.7, from a user's copy: the usual split of its full text, and its exemplars."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from srl_plugin import errors
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.annotation.text import unescaped
from srl_plugin.corpus.built import SPLITS, Built, SplitFile
from srl_plugin.errors import SrlError
from srl_plugin.formats import framenet, srl_jsonl
from srl_plugin.formats.character_spans import Target

_HOME = "https://framenet.icsi.berkeley.edu"
_WAY_OUT = (
    f"get FrameNet 1.7 from {_HOME}, or as NLTK's framenet_v17, and give the folder that holds "
    "fulltext/ and luIndex.xml as --sources"
)
_NUM_DOCUMENTS = 107
# The split of Swayamdipta et al. (2017). Every other document is for training.
HELD_OUT = {
    "dev": (
        "ANC__110CYL072",
        "KBEval__MIT",
        "LUCorpus-v0.3__20000415_apw_eng-NEW",
        "LUCorpus-v0.3__ENRON-pearson-email-25jul02",
        "Miscellaneous__Hijack",
        "NTI__NorthKorea_NuclearOverview",
        "NTI__WMDNews_062606",
        "PropBank__TicketSplitting",
    ),
    "test": (
        "ANC__110CYL067",
        "ANC__110CYL069",
        "ANC__112C-L013",
        "ANC__IntroHongKong",
        "ANC__StephanopoulosCrimes",
        "ANC__WhereToHongKong",
        "KBEval__atm",
        "KBEval__Brandeis",
        "KBEval__cycorp",
        "KBEval__parc",
        "KBEval__Stanford",
        "KBEval__utd-icsi",
        "LUCorpus-v0.3__20000410_nyt-NEW",
        "LUCorpus-v0.3__AFGP-2002-602187-Trans",
        "LUCorpus-v0.3__enron-thread-159550",
        "LUCorpus-v0.3__IZ-060316-01-Trans-1",
        "LUCorpus-v0.3__SNO-525",
        "LUCorpus-v0.3__sw2025-ms98-a-trans.ascii-1-NEW",
        "Miscellaneous__Hound-Ch14",
        "Miscellaneous__SadatAssassination",
        "NTI__NorthKorea_Introduction",
        "NTI__Syria_NuclearOverview",
        "PropBank__AetnaLifeAndCasualty",
    ),
}
_NOTICE = f"""\
FrameNet 1.7

Made and annotated by the FrameNet project (Collin F. Baker, project manager) at the International
Computer Science Institute, Berkeley, California: {_HOME}

It is under the Creative Commons Attribution 3.0 Unported licence:
https://creativecommons.org/licenses/by/3.0/

srl_plugin converted the sentences to JSON lines and split them. Of the exemplars, it left out the
sentences of the full text and faulty annotations. The files in lexicon/ are unchanged.
"""


def fetch(sources: Path) -> None:
    raise SrlError(f"FrameNet is not downloaded for you; {_WAY_OUT}")


def build(sources: Path) -> Built:
    lexicon = _lexicon(sources)
    splits = _full_text(sources)
    split_files = [_split_file(name, splits[name]) for name in SPLITS]
    if unit_paths := sorted(sources.glob("lu/*.xml")):
        full_text = [sentence for split in splits.values() for sentence in split]
        split_files.append(_exemplars(unit_paths, full_text))
    else:
        errors.warn(f"{sources} has no lu/*.xml, so there are no exemplars")
    return Built(split_files, {"LICENSE.framenet": _NOTICE.encode()}, lexicon)


def _lexicon(sources: Path) -> dict[str, bytes]:
    index, relations = sources / "luIndex.xml", sources / "frRelation.xml"
    paths = [index, *sorted(sources.glob("frame/*.xml"))]
    if not index.is_file() or paths == [index]:
        raise SrlError(f"{sources}: luIndex.xml or frame/ is missing; {_WAY_OUT}")
    if relations.is_file():
        paths.append(relations)
    else:
        errors.warn(f"{relations} is missing, so the lexicon has no relations between frames")
    return {f"lexicon/{path.relative_to(sources).as_posix()}": path.read_bytes() for path in paths}


def _full_text(sources: Path) -> dict[str, list[Sentence]]:
    paths = {path.stem: path for path in sorted(sources.glob("fulltext/*.xml"))}
    split_of = {document: name for name, documents in HELD_OUT.items() for document in documents}
    if missing := sorted(split_of.keys() - paths.keys()):
        raise SrlError(f"{sources}: fulltext/{missing[0]}.xml is missing; {_WAY_OUT}")
    if len(paths) != _NUM_DOCUMENTS:
        errors.warn(
            f"{sources} has {len(paths)} documents in fulltext/, where FrameNet 1.7 has "
            f"{_NUM_DOCUMENTS}, so the training split is not the usual one"
        )
    splits: dict[str, list[Sentence]] = {name: [] for name in SPLITS}
    for document, path in paths.items():
        splits[split_of.get(document, "train")] += [
            replace(sentence, document=document) for sentence in framenet.read(str(path))
        ]
    return splits


def _exemplars(unit_paths: Sequence[Path], full_text: Sequence[Sentence]) -> SplitFile:
    """Each sentence of lu/ once, with all its targets, unless the full text has it too."""
    full_text_ids = {sentence.id for sentence in full_text}
    full_text_keys = {_normalised(sentence.text) for sentence in full_text}
    by_text: dict[str, tuple[str | None, list[Target]]] = {}
    left_out = Counter({"in the full text": 0, "faulty": 0, "repeated": 0})
    for path in tqdm(list(map(str, unit_paths)), desc="lu/", leave=False, disable=None):
        for node in framenet.exemplar_nodes(framenet.parse_xml(path, "lexUnit"), path):
            text, annotations = node.findtext("{*}text", ""), framenet.annotations_of(node)
            if node.get("ID") in full_text_ids or _normalised(text) in full_text_keys:
                left_out["in the full text"] += len(annotations)
                continue
            for annotation in annotations:
                try:
                    target = framenet.target_of(annotation, text, path)
                    # Some faults, such as a span of white space, show only among the words.
                    framenet.sentence_of(text, [target])
                except SrlError:
                    left_out["faulty"] += 1
                    continue
                _, targets = by_text.setdefault(text, (node.get("ID"), []))
                if any(_is_repeat(target, earlier) for earlier in targets):
                    left_out["repeated"] += 1
                else:
                    targets.append(target)
    sentences = (
        replace(framenet.sentence_of(text, targets, sentence_id), complete=False)
        for text, (sentence_id, targets) in by_text.items()
    )
    counts = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items())
    return _split_file("exemplars", sentences, f"; annotations left out: {counts}")


def _normalised(text: str) -> str:
    """A text's letters and digits. Its copies differ in spacing, case and punctuation."""
    return re.sub(r"[\W_]+", "", "".join(unescaped(text.split()))).casefold()


def _is_repeat(target: Target, earlier: Target) -> bool:
    return target.pieces == earlier.pieces and target.predicate.sense == earlier.predicate.sense


def _split_file(name: str, sentences: Iterable[Sentence], remark: str = "") -> SplitFile:
    lines: list[bytes] = []
    num_targets = 0
    for sentence in sentences:
        lines += map(str.encode, srl_jsonl.write([sentence]))
        num_targets += len(sentence.predicates)
    summary = f"{len(lines):,} sentences, {num_targets:,} targets{remark}"
    return SplitFile(f"{name}.jsonl", b"".join(lines), summary)
