"""A file of running text -> sections, which can be split into sentences apart from each other."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.documents import passages
from srl_plugin.documents.blocks import Block, Start
from srl_plugin.documents.cleaned import Edit
from srl_plugin.documents.passages import Passage
from srl_plugin.events.paragraphs import Position
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.labelling.queries import Query, prepare_parts
from srl_plugin.language import Language
from srl_plugin.language.names import NO_NAMES, Names
from srl_plugin.results import Failure
from srl_plugin.storage import files
from srl_plugin.streaming.chunks import Unread, size_of

# In characters. A section ends at the first safe place after the shortest length.
_SHORTEST_SECTION, _LONGEST_SECTION = 2000, 100_000


class Document(NamedTuple):
    # For messages.
    name: str
    encoding: str = files.UTF_8
    # The "id" of each of its sentences.
    id: str | None = None
    # Each offset at which the page changes, with the new page's number.
    pages: Sequence[tuple[int, int]] = ()

    def page_at(self, offset: int) -> int | None:
        change = bisect_right(self.pages, offset, key=lambda change: change[0])
        return self.pages[change - 1][1] if change else None


def sections(
    source: Iterable[Block],
    document: Document,
    language: Language,
    watched: Callable[[Iterable[Any]], Iterator[Any]] = iter,
    names: Names = NO_NAMES,
) -> Iterator[Unread | None]:
    """Cut a text where its sentences can be found without what comes before or after.

    watched: `chunks.with_pauses`, for a source that may be slow.
    """
    blocks: Iterator[Block | None] = watched(source)
    held: list[Block] = []
    start, length = Start(), 0
    for block in blocks:
        if held and _can_end(held, length, block, language):
            size = size_of("".join(earlier.readable_text for earlier in held))
            yield Unread(_read_section, (document, held, start), size)
            for earlier in held:
                start = (earlier.start or start).after(earlier.text)
            held, length = [], 0
        if block is None:
            yield None
            continue
        held.append(block)
        length += len(block.readable_text)
        if length > _LONGEST_SECTION:
            # This text has no safe places, so its sentences are found here, one after another.
            rest = passages.of_blocks(chain(held, filter(None, blocks)), language, start, names)
            yield from watched(
                Unread(_read_passage, (document, passage), size_of(passage.text))
                for passage in rest
            )
            return
    yield Unread(_read_section, (document, held, start), length)


def _can_end(
    held: Sequence[Block], length: int, following: Block | None, language: Language
) -> bool:
    """Whether a section can end here. Only a list reaches across a line that ends a sentence."""
    if not held[-1].ends_a_sentence:
        return False
    if following is None:
        return not passages.may_await_items(held, language)
    return length >= _SHORTEST_SECTION and passages.is_no_item(following, language)


def _read_section(
    labeller: Labeller, document: Document, blocks: Sequence[Block], start: Start
) -> Iterator[Query]:
    router = labeller.router
    for passage in passages.of_blocks(blocks, router.default.language, start, router.names):
        yield from _read_passage(labeller, document, passage)


def _read_passage(labeller: Labeller, document: Document, passage: Passage) -> Iterator[Query]:
    if files.is_text(passage.text):
        parts = prepare_parts(passage, labeller.router)
    else:
        parts = [Failure(files.not_text(document.encoding), (passage.start, passage.end))]
    fields = {} if document.id is None else {"id": document.id}
    position = Position.of(passage, document.name)
    edits = list(passage.cleaned.edits_of(passage.text, passage.start)) if passage.is_parsed else []
    for part in parts:
        start = passage.start if isinstance(part, Failure) else part.sentence.origin or 0
        page = document.page_at(start)
        place = f"{document.name}: page {page}" if page else f"{document.name}:{passage.line}"
        if passage.is_parsed and not isinstance(part, Failure):
            markup = tuple(_within(part.sentence, edits, passage.start))
            part = part._replace(sentence=replace(part.sentence, page=page, markup=markup))
        yield Query([part], place, fields, position=position)


def _within(sentence: Sentence, edits: Sequence[Edit], origin: int) -> Iterator[Edit]:
    """A passage's edits, for a sentence that may be only its stems and some of its items."""
    size = 0
    for first, last in (*sentence.stems, (sentence.origin or 0, sentence.char_end)):
        for start, end, new in edits:
            start, end = max(origin + start, first), min(origin + end, last)
            if start < end:
                yield size + start - first, size + end - first, new
        size += last - first
