"""The example sentences of PropBank's frame files, with their gold arguments.

Version 3.4 gives each argument's position, which 3.1 does not. EWT has the rolesets of 3.1, so an
example is used only where the two versions number its roles alike.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from xml.etree.ElementTree import Element

from recipes.common.stages import logger
from srl_plugin import Argument, Predicate, Sentence
from srl_plugin.annotation import bio
from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.annotation.sentence import runs
from srl_plugin.annotation.text import unescape
from srl_plugin.errors import SrlError
from srl_plugin.formats import lexicon
from srl_plugin.formats.framenet import parse_xml
from srl_plugin.language import english_forms
from srl_plugin.storage import files

Words = tuple[str, ...]

# A treebank's empty category, such as *PRO*, *T*-1 or [*-2].
_TRACE = re.compile(r"\[?\*(?:[\w?]+\*)?(?:-\d+)?\]?(?:-\d+)?")
# A bracket or a star that is stuck to a word, as in "[the" and "cover]-1".
_STRAY_MARKUP = re.compile(r"[\[\]*].|.[\[\]*]")
_QUOTATION_MARKS = {"``": '"', "''": '"', "`": "'"}
# Some examples still have the older name for a purpose.
_RENAMED_ROLES = {"ARGM-PNC": "ARGM-PRP"}


def read(folder: Path, lexicon_folder: Path) -> Iterator[Sentence]:
    """The examples in 3.4's `folder` whose rolesets are in 3.1's `lexicon_folder`."""
    old, new = (_roles_by_sense(path) for path in (lexicon_folder, folder))
    by_words: dict[Words, dict[int, Predicate]] = defaultdict(dict)
    total = 0
    for roleset in _rolesets(folder):
        sense, examples = roleset.attrib["id"], roleset.findall("example")
        total += len(examples)
        if sense in old and _are_numbered_alike(old[sense], new[sense]):
            for words, predicate in filter(None, (_example(node, roleset) for node in examples)):
                by_words[words].setdefault(predicate.index, predicate)
    if not by_words:
        raise SrlError(f"{folder}: no example here has word positions; give PropBank 3.4's frames")
    logger.info("%d of PropBank's %d examples are used", sum(map(len, by_words.values())), total)
    for words, by_index in by_words.items():
        yield Sentence(words, tuple(by_index[index] for index in sorted(by_index)), complete=False)


def _roles_by_sense(folder: Path) -> dict[str, dict[str, str]]:
    """For each roleset, the meanings of its numbered roles."""
    propbank = lexicon.read(str(folder))
    roles: dict[str, dict[str, str]] = {sense: {} for sense in propbank.frames}
    for sense, role, meaning in propbank.elements:
        roles[sense][role] = meaning
    return roles


def _are_numbered_alike(old: dict[str, str], new: dict[str, str]) -> bool:
    """A meaning may have been reworded, but not moved to another number."""
    return old.keys() == new.keys() and all(
        meaning == old[role] or meaning not in old.values() for role, meaning in new.items()
    )


def _rolesets(folder: Path) -> Iterator[Element]:
    for file in files.expand(str(folder), [".xml"]):
        try:
            yield from parse_xml(file, "frameset").iterfind(".//roleset[@id]")
        # Reading the lexicon has warned of a malformed file.
        except SrlError:
            continue


def _example(example: Element, roleset: Element) -> tuple[Words, Predicate] | None:
    """Its words without their traces, and its predicate. None if its annotation is faulty."""
    tokens = example.findtext("text", "").split()
    is_word = [not _TRACE.fullmatch(token) for token in tokens]
    words = tuple(
        _QUOTATION_MARKS.get(token) or unescape(token)
        for token, is_kept in zip(tokens, is_word, strict=True)
        if is_kept
    )
    words_before = list(accumulate(is_word, initial=0))
    positions = [
        position
        for node in example.iterfind("propbank/rel")
        for position in node.get("relloc", "").split()
    ]

    def is_position(text: str) -> bool:
        return text.isdecimal() and int(text) < len(tokens)

    if any(map(_STRAY_MARKUP.search, words)) or not all(map(is_position, positions)):
        return None
    marked = [words_before[int(position)] for position in positions if is_word[int(position)]]
    indices = _predicate_words(words, marked, roleset)
    if not indices:
        return None

    arguments = []
    for node in example.iterfind("propbank/arg"):
        first, last, role = (node.get(name, "") for name in ("start", "end", "type"))
        quoted = (node.text or "").split()
        if all(map(_TRACE.fullmatch, quoted)):
            continue
        if not (is_position(first) and is_position(last)):
            return None
        start, end = words_before[int(first)], words_before[int(last) + 1]
        if start >= end or "".join(quoted) != "".join(tokens[int(first) : int(last) + 1]):
            return None
        arguments.append(Argument(_RENAMED_ROLES.get(role, role), start, end))
    predicate = Predicate(indices[0], tuple(arguments), runs(indices), sense=roleset.attrib["id"])
    has_overlap = len(bio.flat_spans(predicate)) < len(predicate.pieces) + len(arguments)
    return None if has_overlap else (words, predicate)


def _predicate_words(words: Words, marked: Sequence[int], roleset: Element) -> list[int]:
    """The head word and its particles. An example may mark more, as in "had misted over"."""
    if len(marked) == 1:
        return list(marked)
    lemma, *particles = split_sense(roleset.attrib["id"]).lemma.split("_")
    aliases = roleset.iterfind("aliases/alias")
    stems = {lemma, *((alias.text or "").partition("_")[0] for alias in aliases)}
    for head in marked:
        form = words[head].lower()
        if stems & {form, *english_forms.stems(form)}:
            later = [index for index in marked if index > head]
            return [head, *(index for index in later if words[index].lower() in particles)]
    return []
