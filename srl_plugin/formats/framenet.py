"""FrameNet's XML: full text, and the exemplars of lexical units."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from xml.etree import ElementTree

from srl_plugin import errors
from srl_plugin.annotation.sentence import Predicate, Sentence, Span
from srl_plugin.errors import SrlError, located
from srl_plugin.formats.character_spans import Element, Target, checked_range, place_targets
from srl_plugin.storage.files import UTF_8, whole_text


def select(paths: list[str]) -> list[str]:
    """Of FrameNet's whole folder, keep only fulltext/. Without that, keep lu/."""
    for folder in ("fulltext", "lu"):
        inside = [path for path in paths if os.path.basename(os.path.dirname(path)) == folder]
        if inside:
            return inside
    return paths


def parse_xml(path: str, *root_names: str, encoding: str = UTF_8) -> ElementTree.Element:
    try:
        root = ElementTree.fromstring(whole_text(path, encoding).lstrip())
    except ElementTree.ParseError as error:
        raise SrlError(f"{path}: not valid XML: {error}") from None
    found = root.tag.rpartition("}")[2]
    if found not in root_names:
        raise SrlError(f"{path}: expected <{'> or <'.join(root_names)}>, and found <{found}>")
    return root


def read(path: str, encoding: str = UTF_8) -> Iterator[Sentence]:
    root = parse_xml(path, "fullTextAnnotation", "lexUnit", encoding=encoding)
    if not root.tag.endswith("lexUnit"):
        yield from (_sentence(node, path) for node in root.iterfind("{*}sentence"))
        return
    for node in exemplar_nodes(root, path):
        try:
            yield replace(_sentence(node, path), complete=False)
        except SrlError as error:
            errors.warn(f"{error}. This exemplar is left out")


def exemplar_nodes(unit: ElementTree.Element, path: str) -> Iterator[ElementTree.Element]:
    """A lexical unit's sentences. Only the file's root names the unit and its frame."""
    if not unit.get("frame"):
        raise SrlError(f'{path}: <lexUnit> needs the attribute "frame"')
    for node in unit.iterfind("{*}subCorpus/{*}sentence"):
        for annotation in node.iterfind("{*}annotationSet"):
            annotation.attrib.setdefault("frameName", unit.get("frame", ""))
            annotation.attrib.setdefault("luName", unit.get("name", ""))
        yield node


def annotations_of(node: ElementTree.Element) -> list[ElementTree.Element]:
    """The annotation sets of a <sentence> that give a target its frame."""
    return [
        annotation
        for annotation in node.iterfind("{*}annotationSet[@frameName]")
        if annotation.get("status") != "UNANN" and _labels(annotation, "Target")
    ]


def _sentence(node: ElementTree.Element, path: str) -> Sentence:
    text = node.findtext("{*}text", "")
    targets = [target_of(annotation, text, path) for annotation in annotations_of(node)]
    return sentence_of(text, targets, node.get("ID"), f"{path}: sentence {node.get('ID')}")


def sentence_of(
    text: str, targets: Sequence[Target], sentence_id: str | None = None, place: str = ""
) -> Sentence:
    words = (match.span() for match in re.finditer(r"\S+", text))
    offsets, predicates = place_targets(words, targets)
    return Sentence(
        tuple(text[start:end] for start, end in offsets),
        predicates,
        text=text,
        id=sentence_id,
        # The annotators skipped many sentences, and those have no target.
        complete=bool(predicates),
        place=place,
    )


def _labels(annotation: ElementTree.Element, layer: str) -> list[ElementTree.Element]:
    """A layer's labels, of every rank."""
    return annotation.findall(f"{{*}}layer[@name='{layer}']/{{*}}label")


def _range(label: ElementTree.Element, text: str) -> Span:
    name = f"the label {label.get('name')}"
    try:
        start, last = int(label.get("start", "")), int(label.get("end", ""))
    except ValueError:
        raise SrlError(f"{name} needs numbers for start and end") from None
    return checked_range(start, last, text, name)


def target_of(annotation: ElementTree.Element, text: str, path: str) -> Target:
    place = f"{path}: annotationSet {annotation.get('ID')}"
    elements, unexpressed = [], []
    with located(place):
        pieces = sorted({_range(label, text) for label in _labels(annotation, "Target")})
        for label in _labels(annotation, "FE"):
            if label.get("start") is None and label.get("itype"):
                unexpressed.append((label.get("name", ""), label.get("itype", "")))
            else:
                elements.append(Element(label.get("name", ""), _range(label, text)))
    predicate = Predicate(
        0,
        sense=annotation.get("frameName"),
        lexical_unit=annotation.get("luName") or " ".join(text[start:end] for start, end in pieces),
        unexpressed=tuple(unexpressed),
        id=annotation.get("ID"),
    )
    return Target(place, pieces, elements, predicate)
