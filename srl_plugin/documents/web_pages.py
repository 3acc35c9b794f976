"""HTML -> the paragraphs that a reader of the page sees, without its navigation."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser

from srl_plugin.annotation.text import HAN
from srl_plugin.documents.blocks import Nesting, Paragraph, Parsed
from srl_plugin.documents.cleaned import Cleaned
from srl_plugin.documents.markup import BLOCK_TAGS, LIST_TAGS

Attributes = list[tuple[str, str | None]]

UNREAD_TAGS = frozenset(
    "annotation audio canvas datalist del iframe nav noscript object rp rt s script select strike "
    "style svg template textarea title video".split()
)
_VOID_TAGS = frozenset(
    "area base br col embed hr img input link meta param source track wbr".split()
)
# The open elements whose end tags may be left out before each of these.
_IMPLIED_ENDS = {
    "li": ("li",),
    "dt": ("dt", "dd"),
    "dd": ("dt", "dd"),
    "td": ("td", "th"),
    "th": ("td", "th"),
    "tr": ("td", "th", "tr"),
    "rt": ("rp", "rt"),
    "rp": ("rp", "rt"),
}
_FRAME_TAGS, _CONTENT_TAGS = ("header", "footer", "aside", "menu"), ("article", "h1", "h2", "h3")
_ITEM_TAGS = ("li", "dd")
_NAVIGATION_ROLES = frozenset(["navigation", "menu", "menubar", "search", "toolbar"])
_NAVIGATION_NAMES = frozenset(["nav", "navbar", "navigation", "breadcrumb", "breadcrumbs"])
# A class or an id such as "site-nav". It may hold prose too, so only its bare links are left out.
_FRAME_NAME = re.compile(
    r"(?<![a-z])(?<!has-)(?<!with-)(?:(?:top|main|side)?(?:nav|menu)|navbar|navigation|skip|footer)"
    r"(?![a-z])",
    re.IGNORECASE,
)
_UNREAD_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.I)
_ENTITY = re.compile(r"&#?\w{1,32};?")
# A line break is a space, but inside a broken word or Chinese, where cleaning knows it.
_LINE_BREAK = re.compile(rf"\n(?<![-\u00ad{HAN}]\n)\s*|\n\s+")
# In characters. A picture written out inside a sentence would put that over the length limit.
_LONGEST_INLINE_MARKUP = 10_000
_CHARACTERS_AT_ONCE = 1 << 18
# All up to the last end of a tag, and of a comment.
_TAG_END, _COMMENT_END = re.compile(".*>", re.DOTALL), re.compile(r".*--!?\s*>", re.DOTALL)


def parse(text: str) -> Parsed:
    return Parsed(text, paragraphs(Cleaned.of(text)))


def paragraphs(source: Cleaned, nesting: Nesting = Nesting()) -> Iterator[Paragraph]:  # noqa: B008
    """Those of a page or a fragment. `nesting` is that of the place where a fragment stands."""
    reader, text = _Reader(source, nesting), _without_unclosed_markup(source.text)
    for start in range(0, len(text), _CHARACTERS_AT_ONCE):
        reader.feed(text[start : start + _CHARACTERS_AT_ONCE])
        yield from reader.finished
        reader.finished.clear()
    reader.close()
    yield from reader.finished


def _without_unclosed_markup(text: str) -> str:
    """With another character for each "<" that nothing closes, so that the parser sees text.

    From each of them, it would search all the rest. The reader takes its text from the source.
    """
    for opening, closing in (("<", _TAG_END), ("<!--", _COMMENT_END)):
        end = closed.end() if (closed := closing.match(text)) else 0
        text = text[:end] + text[end:].replace(opening, opening.replace("<", "_"))
    return text


def _is_unread(tag: str, attributes: Attributes) -> bool:
    """Whether an element is hidden, struck out, navigation or no text."""
    if tag in UNREAD_TAGS:
        return True
    # A script shows a hidden body once it has loaded.
    if tag in ("html", "body", "main"):
        return False
    return any(
        (name == "hidden" and value != "until-found")
        or (name in ("class", "id") and not _NAVIGATION_NAMES.isdisjoint((value or "").split()))
        or (name == "role" and value in _NAVIGATION_ROLES)
        or (name == "style" and _UNREAD_STYLE.search(value or ""))
        for name, value in attributes
    )


def _is_frame(tag: str, attributes: Attributes) -> bool:
    """Whether an element is part of what a site puts around each of its pages."""
    names = " ".join(value or "" for name, value in attributes if name in ("class", "id"))
    return tag in _FRAME_TAGS or (tag not in ("html", "body") and bool(_FRAME_NAME.search(names)))


class _Reader(HTMLParser):
    """Follows the open elements, and gathers each paragraph's text with its offsets."""

    def __init__(self, source: Cleaned, nesting: Nesting) -> None:
        super().__init__()
        self.finished: list[Paragraph] = []
        self._source = source
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", source.text))]
        self._open: list[str] = []
        self._num_open: Counter[str] = Counter()
        self._outer_depth, self._opens_item, self._opens_list = nesting
        # The outermost unread element: its place among the open ones, and its offset.
        self._unread: tuple[int, int] | None = None
        self._is_unread_by_name = False
        # The place among the open elements of the outermost one that is of the page's frame.
        self._frame: int | None = None
        # Text ends where the next piece of markup starts, since the parser gives only starts.
        self._text_start: int | None = None
        self._pieces: list[Cleaned] = []
        self._has_text = self._has_prose = False
        # Where a sentence may start, so that it has the inline tags that touch its first word.
        self._edge = 0

    def handle_data(self, data: str) -> None:
        if self._text_start is None and not self._unread:
            self._text_start = self._position()

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        if tag in BLOCK_TAGS and self._num_open["p"]:
            self._close("p")
        while self._open and self._open[-1] in _IMPLIED_ENDS.get(tag, ()):
            self._close(self._open[-1])
        # What encloses the page's main part is no navigation, whatever it is called.
        if tag == "main" and not self._num_open["template"]:
            self._unread = self._frame = None
        if tag in ("article", "h1") and self._is_unread_by_name:
            self._unread = None
        if not self._unread:
            self._enter(tag, attrs)
        if tag not in _VOID_TAGS:
            if self._frame is None and _is_frame(tag, attrs):
                self._frame = len(self._open)
            self._open.append(tag)
            self._num_open[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if self._num_open[tag]:
            self._close(tag)
        elif tag in BLOCK_TAGS and not self._unread:
            start = self._take_text()
            self._end_paragraph(start)
            self._edge = self._source.text.find(">", start) + 1
        elif not self._unread:
            self._take_text()

    def handle_comment(self, data: str) -> None:
        if not self._unread:
            start = self._take_text()
            self._edge = self._source.text.find(">", start + len(data)) + 1

    handle_decl = handle_pi = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """As a browser reads Word's `<![if ...]>`. The inherited method raises on many."""
        return self.parse_bogus_comment(i)

    def close(self) -> None:
        super().close()
        self._end_paragraph(self._take_text(len(self._source.text)))

    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _enter(self, tag: str, attributes: Attributes) -> None:
        start = self._take_text()
        end = start + len(self.get_starttag_text() or "")
        if tag in BLOCK_TAGS:
            self._end_paragraph(start)
            self._edge = end
        # These are a footnote's mark, and a program's listing.
        is_aside = (tag == "a" and self._num_open["sup"]) or (
            tag == "code" and self._num_open["pre"]
        )
        if tag in _VOID_TAGS:
            if tag != "wbr":
                self._stand_in("\n" if tag == "br" else " ", start, end)
        elif is_aside or _is_unread(tag, attributes):
            self._unread = len(self._open), start
            unnamed = [pair for pair in attributes if pair[0] not in ("class", "id")]
            self._is_unread_by_name = not (is_aside or _is_unread(tag, unnamed))
        elif tag in _ITEM_TAGS:
            self._opens_item = True
        elif tag in LIST_TAGS:
            self._opens_list = True

    def _close(self, tag: str) -> None:
        """End the innermost open element of a name, and any that were left open inside it."""
        start = self._take_text()
        if tag in BLOCK_TAGS and not self._unread:
            self._end_paragraph(start)
        closed = None
        while closed != tag:
            closed = self._open.pop()
            self._num_open[closed] -= 1
        if self._frame is not None and len(self._open) <= self._frame:
            self._frame = None
        has_end_tag = self._source.text.startswith("</", start)
        end = self._source.text.find(">", start) + 1 if has_end_tag else start
        if self._unread and len(self._open) <= self._unread[0]:
            self._stand_in(" ", self._unread[1], max(end, self._unread[1] + 1))
            self._unread = None
            if tag in BLOCK_TAGS:
                self._end_paragraph(end)
        if tag in BLOCK_TAGS:
            self._edge = end
        if tag in _ITEM_TAGS:
            self._opens_item = False

    def _take_text(self, end: int | None = None) -> int:
        """Add any text before the present markup to the paragraph. Gives that markup's offset."""
        start, self._text_start = self._text_start, None
        end = self._position() if end is None else end
        if start is None:
            return end
        if not self._has_text and self._source.text[start:end].isspace():
            self._edge = end
            return end
        text = self._source.part(start, end)
        if "\n" in text.text and not self._num_open["pre"]:
            is_after_break = self._has_text and self._pieces[-1].text == "\n"
            text = text.replaced(_LINE_BREAK, " ")
            if is_after_break and text.text.isspace():
                return end
        if "&" in text.text:
            text = text.replaced(_ENTITY, lambda entity: html.unescape(entity[0]))
        if text.text:
            self._pieces += [self._lead_in(text), text]
            self._has_text = True
            self._has_prose |= not self._is_in_menu() and any(map(str.isalnum, text.text))
        return end

    def _is_in_menu(self) -> bool:
        """Whether this is a link in a page's frame. A paragraph of only those is navigation."""
        if not self._num_open["a"] or any(self._num_open[tag] for tag in _CONTENT_TAGS):
            return False
        return self._frame is not None

    def _lead_in(self, text: Cleaned) -> Cleaned:
        """What stands for the tags before some text. They may part two words, or lie inside one."""
        if not self._has_text:
            return Cleaned.space(min(self._source.starts[self._edge], text.starts[0]))
        before = self._pieces[-1]
        neighbours = before.text[-1] + text.text[0]
        if not (neighbours.isascii() and neighbours.isalnum()):
            return Cleaned.of("")
        gap = "\u200b" if neighbours.isalpha() else " " * (not neighbours.isdigit())
        return Cleaned.standing_for(gap, before.ends[-1], text.starts[0])

    def _stand_in(self, space: str, start: int, end: int) -> None:
        if end - start > _LONGEST_INLINE_MARKUP:
            self._end_paragraph(start)
        if self._has_text:
            self._pieces.append(Cleaned.standing_for(space, *self._source.source(start, end)))
        self._edge = end

    def _end_paragraph(self, end: int) -> None:
        if not self._has_text:
            return
        content = Cleaned.joined([*self._pieces, Cleaned.space(self._source.ends[end - 1])])
        is_navigation = not self._has_prose and any(map(str.isalnum, content.text))
        self._pieces, self._has_text, self._has_prose = [], False, False
        if not (content.text.isspace() or is_navigation):
            num_lists = sum(self._num_open[tag] for tag in LIST_TAGS) + self._num_open["dd"]
            depth = self._outer_depth + max(num_lists, min(self._num_open["li"], 1))
            nesting = Nesting(depth, self._opens_item, self._opens_list)
            self.finished.append(Paragraph(content, nesting))
            self._opens_item = self._opens_list = False
