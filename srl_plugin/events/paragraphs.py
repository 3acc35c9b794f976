"""Where a sentence stands in its running text, as far as quotations depend on that."""

import re
from enum import IntEnum
from typing import NamedTuple

from srl_plugin.documents.passages import Passage
from srl_plugin.events.marks import OPENING_MARKS

# Between two sentences: markup that ends a block, or a break that is not counted as a line's.
_BLOCK_END = re.compile(r"[^\s>]|\u2029|\r\r")
# In sentences. After so many, a stretch ends at a line's end, and after twice as many, anywhere.
_LONG_STRETCH = 1000


class Gap(IntEnum):
    """What parts a sentence from the one before it."""

    SPACE = 0
    # It ends a paragraph, unless the text is hard-wrapped.
    LINE = 1
    PARAGRAPH = 2


class Position(NamedTuple):
    """A sentence's place in a running text. It does not depend on how the text was cut up."""

    # Tells the text from the one before it in a stream.
    document: object
    first_line: int
    last_line: int
    follows_block: bool = False
    opens_with_mark: bool = False
    # Known where a parser read the text, whose own lines then say nothing.
    line_breaks: int | None = None

    @classmethod
    def of(cls, passage: Passage, document: object = None) -> "Position":
        return cls(
            document,
            passage.line,
            passage.line + passage.text.count("\n"),
            follows_block=not passage.is_parsed and bool(_BLOCK_END.search(passage.gap)),
            opens_with_mark=passage.cleaned.text.startswith(OPENING_MARKS),
            line_breaks=passage.line_breaks,
        )

    def gap_after(self, previous: "Position") -> Gap:
        lines = self.first_line - previous.last_line
        if self.line_breaks is not None:
            lines = self.line_breaks
        return Gap.PARAGRAPH if self.follows_block or lines > 1 else Gap(max(lines, 0))

    def is_fresh_after(self, previous: "Position | None") -> bool:
        """Whether no quotation or speaker can reach it from the sentences before."""
        if previous is None or previous.document != self.document:
            return True
        return self.gap_after(previous) is Gap.PARAGRAPH and not self.opens_with_mark


class Stretches:
    """Cuts a text into stretches of bounded length, whose sources depend on nothing outside."""

    def __init__(self) -> None:
        self._previous: Position | None = None
        self._length = 0

    def gap_before(self, position: Position | None) -> Gap | None:
        """Take the next sentence. None if a stretch begins with it."""
        previous, self._previous = self._previous, position
        self._length += 1
        if position and previous and not position.is_fresh_after(previous):
            gap = position.gap_after(previous)
            can_end = gap is not Gap.SPACE and not position.opens_with_mark
            if self._length < (_LONG_STRETCH if can_end else 2 * _LONG_STRETCH):
                return gap
        self._length = 0
        return None
