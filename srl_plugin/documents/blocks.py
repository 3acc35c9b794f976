"""What a file's parser hands on: paragraphs, and the blocks in which they reach the splitter."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from srl_plugin.documents.cleaned import Cleaned

# The marker of a list's item at each depth. Items with the same one are siblings.
_BULLETS = "•◦▪‣·●■"


class Nesting(NamedTuple):
    """Where markup puts some text among lists."""

    # How many lists it is inside.
    depth: int = 0
    opens_item: bool = False
    # Whether that item is the first of its list.
    opens_list: bool = False

    @property
    def bullet(self) -> str:
        return _BULLETS[(self.depth - 1) % len(_BULLETS)]


class Paragraph(NamedTuple):
    """Text without its markup, which no sentence runs into or out of."""

    content: Cleaned
    nesting: Nesting = Nesting()


class Start(NamedTuple):
    """Where some blocks start in their whole text."""

    character: int = 0
    line: int = 1

    def after(self, text: str) -> "Start":
        return Start(self.character + len(text), self.line + text.count("\n"))


class Block(NamedTuple):
    """Lines that can be cleaned without their neighbours."""

    text: str
    ends_a_sentence: bool
    # What a parser read in the text. None for plain text.
    paragraph: Paragraph | None = None
    # Given where it overlaps the block before, as the two languages of subtitles do.
    start: Start | None = None

    @property
    def readable_text(self) -> str:
        return self.paragraph.content.text if self.paragraph else self.text


class Parsed(NamedTuple):
    """A whole document."""

    # What offsets count in.
    text: str
    # In the order of their starts. None for plain text.
    paragraphs: Iterable[Paragraph] | None = None
    # Each offset at which the page changes, with the new page's number.
    pages: Sequence[tuple[int, int]] = ()


def of_paragraphs(text: str, paragraphs: Iterable[Paragraph]) -> Iterator[Block]:
    """A block for each paragraph, with the markup that comes before it."""
    position = Start()
    for content, nesting in paragraphs:
        first, last = content.source(0, len(content.text))
        start = None
        if first < position.character:
            lines_back = text.count("\n", first, position.character)
            start = position = Start(first, position.line - lines_back)
        # The space keeps the markup before a paragraph out of its first sentence.
        paragraph = Paragraph(Cleaned.joined([Cleaned.space(first), content]), nesting)
        block = Block(text[position.character : last], True, paragraph, start)
        yield block
        position = position.after(block.text)


def typed_out(paragraphs: Iterable[tuple[str, Nesting]]) -> Parsed:
    """The document that some paragraphs make, with a blank line after each and bullets on items."""
    texts, placed, size = [], [], 0
    for text, nesting in paragraphs:
        if text := text.strip():
            indent = "  " * (nesting.depth - 1) + f"{nesting.bullet} " * nesting.opens_item
            texts.append(f"{indent}{text}\n\n")
            placed.append(Paragraph(Cleaned.of(text, size + len(indent)), nesting))
            size += len(texts[-1])
    return Parsed("".join(texts), placed)
