"""Lines on pages -> paragraphs, which run over page breaks and leave out running headers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from srl_plugin.documents import layout
from srl_plugin.documents.blocks import Nesting, Paragraph, Parsed
from srl_plugin.documents.cleaned import Cleaned

_NUMBER = re.compile(r"\d{1,5}")
_PAGE_NUMBER = re.compile(
    r"[-–—(\[ ]*(?:page |p\. ?|第 ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?"
    r"(?: ?[页頁])?[-–—)\] ]*",
    re.IGNORECASE,
)
_STOP = re.compile(r"[.!?:;。！？：；][\"'”’)）」]*\d{0,3}\Z")
# Word's bullets, in its symbol fonts.
_SYMBOL_BULLET = re.compile("\\A[\uf000-\uf0ff○◆➢✓](?= )|\\Ao(?= [A-Za-z]{2})")
_MOST_HEADER_LINES = 3
# A gap of this many times the usual one parts paragraphs. Type is of another size past this ratio.
_WIDE_GAP, _OTHER_SIZE = 1.25, 1.08
# One of this many times may follow a header, and is more than a blank line.
_HEADER_GAP = 2.1
# Type of this many times the body's size is a heading's.
_LARGEST_HEADER = 1.25


class Line(NamedTuple):
    text: str
    page: int
    # In points: the origins of its first and last characters, its height up the page, and its type.
    left: float
    right: float
    baseline: float
    size: float


class _Body(NamedTuple):
    """How most of a document is set."""

    size: float
    # From one baseline to the next, as a multiple of the type's size.
    leading: float

    @classmethod
    def of(cls, lines: Sequence[Line]) -> "_Body":
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[round(line.size, 1)] += len(line.text)
        steps = [(_step(*pair), pair[0].text) for pair in pairwise(lines)]
        # A line that ends in no stop is most likely wrapped.
        leadings = sorted(step for step, text in steps if 0.8 < step < 3 and not _STOP.search(text))
        leading = leadings[len(leadings) // 3] if leadings else 1.2
        return cls(max(sizes, key=sizes.__getitem__, default=0.0), leading)

    def has_gap(self, upper: Line, lower: Line) -> bool:
        return _step(upper, lower) > _WIDE_GAP * self.leading


def parse(pages: Sequence[Sequence[Line]]) -> Parsed:
    body = _Body.of([line for page in pages for line in page])
    texts, paragraphs, size = [], [], 0
    page_changes: list[tuple[int, int]] = []
    for lines, nesting in _with_nesting(_paragraphs(_without_margins(pages, body), body)):
        start = size
        typed = [_typed(line) for line in lines]
        bullet = f"{nesting.bullet} " * nesting.opens_item
        typed[0] = bullet + typed[0]
        for line, text in zip(lines, typed, strict=True):
            if not page_changes or page_changes[-1][1] != line.page:
                page_changes.append((size, line.page))
            size += len(text) + 1
        texts.append("\n".join(typed))
        content = Cleaned.of(texts[-1], start).part(len(bullet))
        paragraphs.append(Paragraph(content, nesting))
        size += 1
    return Parsed("".join(f"{text}\n\n" for text in texts), paragraphs, page_changes)


def _step(upper: Line, lower: Line) -> float:
    return (upper.baseline - lower.baseline) / max(min(upper.size, lower.size), 1)


def _typed(line: Line) -> str:
    """A line's text. One with a marker is indented as on the page, which tells its list's depth."""
    text = _SYMBOL_BULLET.sub("•", line.text)
    if layout.marker_end(text) is None:
        return text
    return " " * min(max(round((line.left - 72) / 8), 0), 60) + text


def _without_margins(pages: Sequence[Sequence[Line]], body: _Body) -> list[list[Line]]:
    """Without running headers and footers, and page numbers."""
    downwards = [sorted(page, key=lambda line: -line.baseline) for page in pages]
    upwards = [page[::-1] for page in downwards]
    margins = {*_running_lines(downwards, body), *_running_lines(upwards, body)}
    margins.update(_interrupting_headers(downwards, body))
    return [[line for line in page if line not in margins] for page in pages]


def _running_lines(pages: Sequence[Sequence[Line]], body: _Body) -> Iterator[Line]:
    """The lines at one edge of the pages that belong to no page's text. Each is from that edge."""
    pages_with: defaultdict[tuple[object, ...], set[int]] = defaultdict(set)
    for page in pages:
        for line in page[: _MOST_HEADER_LINES + 1]:
            for key in _keys(line):
                pages_with[key].add(line.page)

    def num_pages(line: Line) -> int:
        return max(len(pages_with[key]) for key in _keys(line))

    def is_set_off(page: Sequence[Line], count: int) -> bool:
        """Whether a gap follows the first so many lines."""
        if count >= len(page):
            return False
        lower, upper = sorted(page[count - 1 : count + 1], key=lambda line: line.baseline)
        return body.has_gap(upper, lower)

    heights: Counter[int] = Counter()
    plain_pages = []
    for page in filter(None, pages):
        repeated = 0
        for line in page[: _MOST_HEADER_LINES + 1]:
            if num_pages(line) < 2 and not _PAGE_NUMBER.fullmatch(line.text):
                break
            repeated += 1
        counts = range(min(repeated, _MOST_HEADER_LINES), 0, -1)
        count = next((count for count in counts if is_set_off(page, count)), 0)
        if not count and 0 < repeated <= min(_MOST_HEADER_LINES, len(page)):
            # With no gap to show it, a header must be on most pages, and be no sentence.
            is_running = all(
                2 * num_pages(line) > len(pages) > 1 and not _STOP.search(line.text)
                for line in page[:repeated]
            )
            count = repeated * is_running
        yield from page[:count]
        heights.update({round(line.baseline) for line in page[:count]})
        if not count:
            plain_pages.append(page)
    # The header of a short chapter is on one page only, but stands where the others do.
    for page in plain_pages:
        is_in_margin = 2 * heights[round(page[0].baseline)] > len(pages)
        is_small = page[0].size < _OTHER_SIZE * body.size
        if is_in_margin and is_small and is_set_off(page, 1) and not _STOP.search(page[0].text):
            yield page[0]


def _interrupting_headers(pages: Sequence[Sequence[Line]], body: _Body) -> list[Line]:
    """Headers that never repeat, as in a PDF of two pages: a sentence runs on below one of them."""
    tops = [
        (top, below)
        for top, below, *_ in (page for page in pages if len(page) > 1)
        if _step(top, below) > _HEADER_GAP * body.leading
        and top.size < _LARGEST_HEADER * body.size
        and not _STOP.search(top.text)
    ]
    candidates = {top for top, _ in tops}
    # The first page may have a title there.
    lines = (line for page in pages[1:] for line in page if line not in candidates)
    body_top = max((line.baseline for line in lines), default=0.0)
    tops = [(top, below) for top, below in tops if top.baseline > body_top + body.size]
    heights = {
        round(top.baseline)
        for top, below in tops
        if top.page > 1 and below.text[0].islower() and layout.marker_end(below.text) is None
    }
    return [top for top, _ in tops if round(top.baseline) in heights]


def _keys(line: Line) -> Iterator[tuple[object, ...]]:
    """What a line shares with its repeats: its height and text, but for a page's number."""
    height = round(line.baseline / 3)
    yield height, line.text
    for number in _NUMBER.finditer(line.text):
        around = line.text[: number.start()], line.text[number.end() :]
        yield height, *around, int(number[0]) - line.page


def _paragraphs(pages: Sequence[Sequence[Line]], body: _Body) -> Iterator[list[Line]]:
    """Footnotes wait for the end of the paragraph that they interrupt."""
    held: list[Line] = []
    notes: list[list[Line]] = []
    for page in pages:
        end = _footnotes_start(page, body)
        for line in page[:end]:
            if held and _are_apart(held[-1], line, body):
                yield from [held, *notes]
                held, notes = [], []
            held.append(line)
        if page[end:]:
            notes.append(list(page[end:]))
    yield from filter(None, [held, *notes])


def _footnotes_start(page: Sequence[Line], body: _Body) -> int:
    """Where the small type at the foot of a page begins."""
    end = len(page)
    while end and page[end - 1].size * _OTHER_SIZE < body.size:
        end -= 1
    return end if 0 < end < len(page) and body.has_gap(page[end - 1], page[end]) else len(page)


def _are_apart(last: Line, line: Line, body: _Body) -> bool:
    if line.text[0].islower() and not _STOP.search(last.text):
        return False
    is_other_size = max(last.size, line.size) > _OTHER_SIZE * min(last.size, line.size)
    is_larger = max(last.size, line.size) > _OTHER_SIZE * body.size
    if is_other_size and (is_larger or _STOP.search(last.text)):
        return True
    return last.page == line.page and body.has_gap(last, line)


def _with_nesting(paragraphs: Iterator[list[Line]]) -> Iterator[tuple[list[Line], Nesting]]:
    """Find the lists whose bullets are drawn, as a browser's are: lines indented under a colon."""
    # The indents of the stem and of each list that is open under it.
    indents: list[float] = []
    last: Line | None = None
    for lines in paragraphs:
        margin = max(line.right for line in lines)
        start, nesting = 0, Nesting()
        for number, line in enumerate(lines):
            depth = len(indents)
            while indents and line.left < indents[-1] - 1:
                indents.pop()
            is_under_colon = last and last.text.endswith((":", "："))
            is_indented = last and line.size < line.left - last.left < 6 * line.size
            is_bare = layout.marker_end(_typed(line).lstrip()) is None
            # A paragraph may have only its first line indented.
            wraps_back = any(
                following.left < line.left - 1 and not _ends_short(line, following, margin)
                for following in lines[number + 1 : number + 2]
            )
            if is_under_colon and is_indented and is_bare and not wraps_back:
                indents.append(line.left)
            is_new = number == 0 or len(indents) > depth or _ends_short(last, line, margin)
            is_new |= len(indents) < depth and bool(last and _STOP.search(last.text))
            if (depth or indents) and is_new:
                if number:
                    yield lines[start:number], nesting
                start, nesting = number, Nesting(len(indents), bool(indents) and is_bare)
            last = line
        yield lines[start:], nesting


def _ends_short(last: Line | None, line: Line, margin: float) -> bool:
    """Whether a line ended though the next one's first word would have fitted on it."""
    if last is None or last.text.endswith((";", "；")):
        return True
    word = line.text.split()[0] if line.text.isascii() else line.text[:2]
    return last.right + 0.6 * line.size * (len(word) + 2) < margin
