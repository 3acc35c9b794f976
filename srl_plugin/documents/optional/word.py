"""A Word document -> its paragraphs, as they stand with every tracked change accepted.

python-docx opens the package. Its own `text` leaves out insertions, content controls and text
boxes, so the XML is walked here.
"""

import io
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml

from srl_plugin.documents import blocks
from srl_plugin.documents.blocks import Nesting, Parsed

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_PARAGRAPH, _TEXT, _VALUE = f"{_W}p", f"{_W}t", f"{_W}val"
# The last holds a second copy of a text box, for old versions of Word.
_UNREAD = (
    f"{_W}del",
    f"{_W}moveFrom",
    f"{_W}rt",
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_UNREAD_STYLES = (f"{_W}strike", f"{_W}dstrike", f"{_W}vanish")
_CHARACTERS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_OFF = ("0", "false", "off")
_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
# In twentieths of a point: how far Word indents each level of a list.
_LEVEL_INDENT = 720


class _Layout(NamedTuple):
    """What a paragraph, its style or its list says about its place. None where it does not say."""

    list_id: str | None = None
    level: str | None = None
    indent: str | None = None

    @classmethod
    def of(cls, element: Any) -> "_Layout":
        properties = element.find(f"{_W}pPr")
        if properties is None:
            return cls()
        return cls(
            _attribute(properties, f"{_W}numPr/{_W}numId", _VALUE),
            _attribute(properties, f"{_W}numPr/{_W}ilvl", _VALUE),
            _attribute(properties, f"{_W}ind", f"{_W}left"),
        )

    def over(self, inherited: "_Layout") -> "_Layout":
        return _Layout(*(mine or theirs for mine, theirs in zip(self, inherited, strict=True)))


def parse(content: bytes) -> Parsed:
    document = docx.Document(io.BytesIO(content))
    related = {
        relation.reltype: relation.target_part
        for relation in document.part.rels.values()
        if not relation.is_external
    }
    notes = [parse_xml(related[kind].blob) for kind in _NOTES if kind in related]
    numbering = related.get(RELATIONSHIP_TYPE.NUMBERING)
    lists = _Lists(document.styles.element, None if numbering is None else numbering.element)
    unread_styles = {
        style.get(f"{_W}styleId")
        for style in document.styles.element
        if any(map(_is_unread, style.iterchildren(f"{_W}rPr")))
    }
    return blocks.typed_out(
        paragraph
        for story in [document.element, *notes]
        for paragraph in _paragraphs(story, lists, unread_styles)
    )


def _attribute(element: Any, path: str, name: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get(name)


def _paragraphs(
    story: Any, lists: "_Lists", unread_styles: Collection[str]
) -> Iterator[tuple[str, Nesting]]:
    for unread in list(story.iter(*_UNREAD)):
        unread.clear()
    for paragraph in story.iter(_PARAGRAPH):
        text = "".join(_texts(paragraph, unread_styles))
        if text.strip():
            yield text, lists.nesting_of(paragraph)


def _texts(element: Any, unread_styles: Collection[str]) -> Iterator[str]:
    """The text inside a paragraph, but not that of its text boxes, which have paragraphs too."""
    for child in element:
        tag = child.tag
        if tag == _TEXT:
            yield child.text or ""
        elif tag in _CHARACTERS:
            yield " " if child.get(f"{_W}type") in ("page", "column") else _CHARACTERS[tag]
        elif tag == f"{_W}rPr":
            if _is_unread(child, _attribute(child, f"{_W}rStyle", _VALUE) in unread_styles):
                return
        elif tag not in (_PARAGRAPH, f"{_W}pPr", f"{_W}sdtPr"):
            yield from _texts(child, unread_styles)


def _is_unread(properties: Any, by_style: bool = False) -> bool:
    """Whether a run's properties hide it or strike it out. They overrule its style."""
    switches = [
        switch.get(_VALUE) not in _OFF for switch in properties.iterchildren(*_UNREAD_STYLES)
    ]
    return any(switches) if switches else by_style


class _Lists:
    """Tells how deep each paragraph is among lists, from its numbering and its indent."""

    def __init__(self, styles: Any, numbering: Any) -> None:
        self._styles = {style.get(f"{_W}styleId"): style for style in styles}
        self._style_layouts: dict[str | None, _Layout] = {None: _Layout()}
        self._levels = {} if numbering is None else dict(_levels(numbering))
        # The indents of the items that are open, outermost first.
        self._indents: list[int] = []
        self._last_list_id: str | None = None

    def nesting_of(self, paragraph: Any) -> Nesting:
        """It must be asked about each paragraph in turn."""
        direct = _Layout.of(paragraph)
        styled = self._style_layout(_attribute(paragraph, f"{_W}pPr/{_W}pStyle", _VALUE))
        list_id, level, _ = direct.over(styled)
        is_item = list_id not in (None, "0")
        written = direct.over(self._levels.get((list_id, level or "0"), _Layout())).over(styled)
        stated = written.indent or ""
        # The level tells apart items that a list's definition indents alike.
        rank = int(level or 0)
        indent = (int(stated) if stated.isdecimal() else _LEVEL_INDENT * (rank + is_item)) + rank
        while self._indents and self._indents[-1] > indent - is_item:
            self._indents.pop()
        if is_item:
            self._indents.append(indent)
        opens_list, self._last_list_id = is_item and list_id != self._last_list_id, list_id
        return Nesting(len(self._indents), is_item, opens_list)

    def _style_layout(self, name: str | None) -> _Layout:
        if name not in self._style_layouts:
            # A style that is based on itself stops here.
            self._style_layouts[name] = _Layout()
            if (style := self._styles.get(name)) is not None:
                base = self._style_layout(_attribute(style, f"{_W}basedOn", _VALUE))
                self._style_layouts[name] = _Layout.of(style).over(base)
        return self._style_layouts[name]


def _levels(numbering: Any) -> Iterator[tuple[tuple[str | None, str], _Layout]]:
    """The layout of each level of each list."""
    definitions = {
        definition.get(f"{_W}abstractNumId"): definition.findall(f"{_W}lvl")
        for definition in numbering.iterchildren(f"{_W}abstractNum")
    }
    for numbered in numbering.iterchildren(f"{_W}num"):
        for level in definitions.get(_attribute(numbered, f"{_W}abstractNumId", _VALUE), ()):
            yield (numbered.get(f"{_W}numId"), level.get(f"{_W}ilvl")), _Layout.of(level)
