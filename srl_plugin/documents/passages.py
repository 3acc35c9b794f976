"""Running text of any length -> its sentences, with only a few of them in memory.

A whole text goes the same way as one that comes in parts, so the two are split alike.
"""

import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from srl_plugin.documents import cleaning, layout, lists, markup, segmenting
from srl_plugin.documents.blocks import Block, Nesting, Parsed, Start, of_paragraphs
from srl_plugin.documents.cleaned import Cleaned
from srl_plugin.language import Language
from srl_plugin.language.names import NO_NAMES, Names

# The longest sentence.
MAX_CHARACTERS = 100_000
# A paragraph is split once this many more of its characters have come.
_STRIDE = 20_000
# A script or a comment is held for this long, to see whether it is closed.
_LONGEST_MARKUP = 1_000_000
# The best places to cut a long line, best first: each is outside any word and any markup.
_LINE_CUTS = [
    re.compile(rf".*{place}", re.DOTALL)
    for place in (r"(?:</(?:p|div|li|tr)>|[a-z]\. (?=[A-Z])|。(?=\w))", r"\w (?=\w)", r"\s")
]
# How many sentences an item may have after its first.
_MOST_WAITING = 8
_NOTHING = Cleaned.of("")


class Passage(NamedTuple):
    """The text of one sentence, which may be a stem with its items."""

    start: int
    end: int
    line: int
    # Both are empty if the sentence is over the limit, since its text was let go.
    text: str
    cleaned: Cleaned
    # The user's text between the sentence before and this one, up to the limit.
    gap: str = ""
    # Whether its start or its end was guessed, as a transcript's are.
    is_cut: bool = False
    nesting: Nesting = Nesting()
    # Where a parser read the text: how many it saw in the gap, with two for a paragraph's edge.
    line_breaks: int | None = None

    @property
    def is_parsed(self) -> bool:
        return self.line_breaks is not None


def blocks_of(parts: Iterable[str]) -> Iterator[Block]:
    """The blocks of a text that comes as lines with their breaks, a long one perhaps in parts."""
    return _blocks(_lines(parts))


def blocks_in(document: Parsed) -> Iterator[Block]:
    if document.paragraphs is not None:
        return of_paragraphs(document.text, document.paragraphs)
    return blocks_of(iter(partial(io.StringIO(document.text).readline, _STRIDE), ""))


def of_blocks(
    blocks: Iterable[Block], language: Language, start: Start, names: Names = NO_NAMES
) -> Iterator[Passage]:
    return _with_lists(_sentences(blocks, language, start, names))


def of_text(text: str, language: Language, names: Names = NO_NAMES) -> Iterator[Passage]:
    return of_blocks(blocks_in(Parsed(text)), language, Start(), names)


def is_no_item(block: Block, language: Language) -> bool:
    """Whether a block opens with a sentence that no list before it can take."""
    if block.paragraph:
        content, nesting = block.paragraph
        return not nesting.depth and layout.marker_end(content.text.lstrip()) is None
    first = next(_sentences([block._replace(ends_a_sentence=True)], language, Start()), None)
    if first is None or first.nesting != Nesting():
        return False
    return layout.marker_end(first.cleaned.text) is None


def may_await_items(blocks: Iterable[Block], language: Language) -> bool:
    """Whether a list's stem is among the blocks, with nothing after it that has ended the list."""
    asked = []

    def then_asked() -> Iterator[Block]:
        yield from blocks
        asked.append(True)

    # A passage that comes only once the blocks have run out was being held.
    return any(asked for _ in of_blocks(then_asked(), language, Start()))


def _lines(parts: Iterable[str]) -> Iterator[str]:
    """Lines, with a long one cut at places that do not depend on how it came."""
    line = ""
    for part in parts:
        line += part
        while len(line) > _STRIDE:
            matches = (cut.match(line, _STRIDE // 2, _STRIDE) for cut in _LINE_CUTS)
            end = next((match.end() for match in matches if match), _STRIDE)
            yield line[:end]
            line = line[end:]
        if line.endswith("\n"):
            yield line
            line = ""
    if line:
        yield line


def _blocks(lines: Iterable[str]) -> Iterator[Block]:
    held: list[str] = []
    size, closer, is_whole_line = 0, None, True
    for line in lines:
        held.append(line)
        size += len(line)
        closer = markup.still_open(line, closer)
        is_settled = line.endswith("\n") and segmenting.ends_surely(line)
        is_settled &= is_whole_line or not line.isspace()
        is_whole_line = line.endswith("\n")
        # The next line may have the rest of a word, or the times of a cue.
        is_full = size >= _STRIDE and not line.rstrip().endswith(("-", "\u00ad", *"0123456789"))
        if size >= _LONGEST_MARKUP or (closer is None and (is_settled or is_full)):
            yield Block("".join(held), is_settled)
            held, size, closer = [], 0, None
    yield Block("".join(held), ends_a_sentence=True)


class _Source:
    """The user's text, from the end of the last sentence that was taken."""

    def __init__(self, start: Start) -> None:
        self._text, self._origin, self._line = "", start.character, start.line
        self.start = self.end = start.character

    def add(self, text: str) -> None:
        self._text = self._text[self.start - self._origin :] + text
        self._origin, self.end = self.start, self.end + len(text)

    def take(self, end: int) -> tuple[str, int]:
        """The text up to a character, and the number of the line that it starts on."""
        text, line = self._text[self.start - self._origin : end - self._origin], self._line
        self.start, self._line = end, line + text.count("\n")
        return text, line


def _sentences(
    blocks: Iterable[Block], language: Language, origin: Start, names: Names = NO_NAMES
) -> Iterator[Passage]:
    source, held, gap = _Source(origin), _NOTHING, ""
    nesting = Nesting()
    for block in blocks:
        if block.start:
            source = _Source(block.start)
        if block.paragraph:
            cleaned = cleaning.with_plain_letters(block.paragraph.content, language.is_one_word)
        else:
            cleaned = cleaning.clean(block.text, language.is_one_word, source.end)
        held = Cleaned.joined([held, cleaned])
        source.add(block.text)
        spans = segmenting.split_sentences(held.text, language, names)
        # What comes next could still change where the last two sentences end.
        unsettled = [] if block.ends_a_sentence else spans[-2:]
        while unsettled and source.end - held.starts[unsettled[0][0]] > MAX_CHARACTERS + _STRIDE:
            del unsettled[0]
        previous_end = None
        for start, end, is_cut in spans[: len(spans) - len(unsettled)]:
            last = held.starts[end] if end < len(held.text) else source.end
            gap += source.take(_outer_start(held, start, source))[0]
            text, line = source.take(max(last, held.ends[end - 1]))
            extent = source.start - len(text), source.start
            if block.paragraph is None:
                nesting, breaks = markup.nesting_after(gap, nesting), None
            elif previous_end is None:
                nesting, breaks = block.paragraph.nesting, 2
            else:
                nesting, breaks = Nesting(nesting.depth), held.text.count("\n", previous_end, start)
            yield Passage(*extent, line, text, held.part(start, end), gap, is_cut, nesting, breaks)
            gap, previous_end = "", end
        if unsettled:
            start = unsettled[0][0]
            gap += source.take(_outer_start(held, start, source))[0]
            held = held.part(start)
        else:
            gap, held = (gap + source.take(source.end)[0])[: MAX_CHARACTERS + 1], _NOTHING


def _outer_start(held: Cleaned, start: int, source: _Source) -> int:
    """Where a sentence starts, with any markup that touches it, as in "**Go!**"."""
    before = held.ends[start - 1] if start else 0
    return max(min(before, held.starts[start]), source.start)


def _with_lists(sentences: Iterable[Passage]) -> Iterator[Passage]:
    """Join each stem with its items. It is held until it is certain where they end."""
    held: _List | None = None
    for sentence in sentences:
        stem = lists.stem_of(sentence.cleaned.text)
        if held and held.takes(sentence):
            held.add(sentence)
        elif held and stem is None and held.may_take_later(sentence):
            held.waiting.append(sentence)
        else:
            yield from held.finished() if held else ()
            held = _List(stem, sentence) if stem else None
            if held is None:
                yield _within_limit(sentence)
        if held and held.is_complete:
            yield from held.finished()
            held = None
    yield from held.finished() if held else ()


def _within_limit(passage: Passage) -> Passage:
    is_too_long = passage.end - passage.start > MAX_CHARACTERS
    return passage._replace(text="", cleaned=_NOTHING) if is_too_long else passage


def _margin(passage: Passage) -> str:
    """The white space before a sentence that begins a line."""
    _, line_break, margin = passage.gap.rpartition("\n")
    return margin.expandtabs(4) if line_break and margin.isspace() else ""


def _marked(passage: Passage) -> Cleaned:
    """A sentence's cleaned text. If markup makes it an item, a bullet stands for that markup."""
    markup_before = passage.gap.rstrip()
    has_marker = layout.marker_end(passage.cleaned.text) is not None
    if has_marker or not (passage.nesting.opens_item and markup_before):
        return passage.cleaned
    end = passage.start - len(passage.gap) + len(markup_before)
    start = end - len(markup_before.rsplit(maxsplit=1)[-1])
    bullet = Cleaned.standing_for(f" {passage.nesting.bullet} ", start, end)
    return Cleaned.joined([bullet, passage.cleaned])


class _List:
    """A stem, and the items that have come so far."""

    def __init__(self, stem: str, first: Passage) -> None:
        self._stem, self._first, self._last = stem, first, first
        self._texts, self._parts = [first.text], [first.cleaned]
        # Later sentences on an item's line. They are part of it only if another item follows.
        self.waiting: list[Passage] = []
        self.is_complete = False
        # With its indent.
        self._first_item = ""

    def takes(self, sentence: Passage) -> bool:
        # The two languages of subtitles overlap.
        if sentence.start < self._last.end:
            return False
        if sentence.nesting.opens_item:
            return self._takes_marked_up(sentence)
        line, last = (_margin(item) + item.cleaned.text for item in (sentence, self._last))
        if "\n" in sentence.gap and lists.is_outdented(line, self._first_item):
            return False
        # After an inner list, the outer one goes on.
        last = self._first_item if lists.is_outdented(line, last) and self._first_item else last
        return lists.takes(self._stem, last.lstrip(), sentence.cleaned.text)

    def may_take_later(self, sentence: Passage) -> bool:
        if self._last is self._first or len(self.waiting) >= _MOST_WAITING:
            return False
        if self._last.nesting.opens_item:
            return sentence.nesting.depth > self._first.nesting.depth
        return "\n" not in sentence.gap and not sentence.line_breaks

    def add(self, item: Passage) -> None:
        # Markup says where its list ends.
        if not item.nesting.opens_item:
            self.is_complete = lists.is_complete(self._last.cleaned.text, item.cleaned.text)
        self._first_item = self._first_item or _margin(item) + item.cleaned.text
        if item.end - self._first.start <= MAX_CHARACTERS:
            for passage in [*self.waiting, item]:
                margin = "" if passage.nesting.opens_item else _margin(passage)
                line_break = Cleaned.standing_for(f" \n{margin}", passage.start, passage.start)
                self._texts += [passage.gap, passage.text]
                self._parts += [line_break, _marked(passage)]
        self._last, self.waiting = item, []

    def _takes_marked_up(self, item: Passage) -> bool:
        """Markup says whose item it is. What is left to ask is whether it goes on from the stem."""
        if item.nesting.depth < self._first.nesting.depth:
            return False
        # People often leave an inner list unindented, and it then follows the stem's own.
        if item.nesting.depth == self._first.nesting.depth:
            is_first = self._last is self._first
            is_level = self._last.nesting.depth == item.nesting.depth
            if not is_level or item.nesting.opens_list != is_first:
                return False
        stem = self._stem
        if self._last is not self._first and item.nesting.depth > self._last.nesting.depth:
            stem = lists.stem_of(self._last.cleaned.text) or stem
        return lists.takes(stem, f"{stem}:", _marked(item).text.lstrip())

    def finished(self) -> list[Passage]:
        """The list as one sentence, and the sentences that turned out to come after it."""
        text, cleaned = "".join(self._texts), Cleaned.joined(self._parts)
        whole = self._first._replace(end=self._last.end, text=text, cleaned=cleaned)
        return list(map(_within_limit, [whole, *self.waiting]))
