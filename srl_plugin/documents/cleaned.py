"""Text that has been edited, and knows which of the user's characters each of its own came from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

# The characters from a start to an end, and the text that takes their place.
Edit = tuple[int, int, str]


@dataclass(frozen=True)
class Cleaned:
    """`text[i]` stands for the user's characters from `starts[i]` to `ends[i]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str, origin: int = 0) -> Cleaned:
        """Text with no edits yet, which starts at `origin` in the user's whole text."""
        end = origin + len(text)
        return cls(text, range(origin, end), range(origin + 1, end + 1))

    @classmethod
    def standing_for(cls, text: str, start: int, end: int) -> Cleaned:
        """Text that takes the place of the user's characters from `start` to `end`."""
        return cls(text, [start] * len(text), [end] * len(text))

    @classmethod
    def space(cls, position: int) -> Cleaned:
        """A space that the user did not type."""
        return cls.standing_for(" ", position, position)

    @classmethod
    def joined(cls, parts: Sequence[Cleaned]) -> Cleaned:
        filled = [part for part in parts if part.text]
        if len(filled) == 1:
            return filled[0]
        starts: list[int] = []
        ends: list[int] = []
        for part in filled:
            starts += part.starts
            ends += part.ends
        return cls("".join(part.text for part in filled), starts, ends)

    def source(self, start: int, end: int) -> tuple[int, int]:
        """The user's characters behind `text[start:end]`, which is not empty."""
        return self.starts[start], self.ends[end - 1]

    def part(self, start: int, end: int | None = None) -> Cleaned:
        return Cleaned(self.text[start:end], self.starts[start:end], self.ends[start:end])

    def edits_of(self, text: str, origin: int) -> Iterator[Edit]:
        """The edits that make this of the user's `text`, which starts at `origin`."""
        if text == self.text:
            return
        position, added = 0, ""
        sourced = zip(self.text, self.starts, self.ends, strict=True)
        for (start, end), group in groupby(sourced, key=itemgetter(1, 2)):
            start, end, new = start - origin, end - origin, "".join(map(itemgetter(0), group))
            # Only a space can stand for none of the user's characters.
            if start >= end or start < position:
                added = " "
                continue
            if start > position:
                yield position, start, added
            if new != text[start:end]:
                yield start, end, new
            position, added = end, ""
        if position < len(text):
            yield position, len(text), ""

    def edited(self, edits: Iterable[Edit]) -> Cleaned:
        """The edits are in order, and each covers at least one character."""
        texts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        position = 0
        for start, end, replacement in edits:
            texts += [self.text[position:start], replacement]
            starts += [*self.starts[position:start], *[self.starts[start]] * len(replacement)]
            ends += [*self.ends[position:start], *[self.ends[end - 1]] * len(replacement)]
            position = end
        if not texts:
            return self
        return Cleaned.joined([Cleaned("".join(texts), starts, ends), self.part(position)])

    def replaced(
        self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]
    ) -> Cleaned:
        """As `pattern.sub`, but that a string is taken literally."""
        edits = []
        for match in pattern.finditer(self.text):
            new = replacement if isinstance(replacement, str) else replacement(match)
            if new != match[0]:
                edits.append((match.start(), match.end(), new))
        return self.edited(edits)
