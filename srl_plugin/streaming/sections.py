"""A file of running text -> sections, which can be split into sentences apart from each other."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from srl_plugin.documents import passages
from srl_plugin.documents.passages import Block, Passage, Start
from srl_plugin.events.paragraphs import Position
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.labelling.queries import Query, prepare_passage
from srl_plugin.language import Language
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


def sections(
    parts: Iterable[str],
    document: Document,
    language: Language,
    watched: Callable[[Iterable[Any]], Iterator[Any]] = iter,
) -> Iterator[Unread | None]:
    """Cut a text where its sentences can be found without what comes before or after.

    parts: its lines with their line breaks; a long one may come in several.
    watched: `chunks.with_pauses`, for a source that may be slow.
    """
    blocks: Iterator[Block | None] = watched(passages.blocks_of(parts))
    held: list[Block] = []
    start, length = Start(), 0
    for block in blocks:
        if held and _can_end(held, length, block, language):
            text = "".join(earlier.text for earlier in held)
            yield Unread(_read_section, (document, held, start), size_of(text))
            held, start, length = [], start.after(text), 0
        if block is None:
            yield None
            continue
        held.append(block)
        length += len(block.text)
        if length > _LONGEST_SECTION:
            # This text has no safe places, so its sentences are found here, one after another.
            rest = passages.of_blocks(chain(held, filter(None, blocks)), language, start)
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
    for passage in passages.of_blocks(blocks, labeller.router.default.language, start):
        yield _read_passage(labeller, document, passage)


def _read_passage(labeller: Labeller, document: Document, passage: Passage) -> Query:
    if files.is_text(passage.text):
        part = prepare_passage(passage, labeller.router)
    else:
        part = Failure(files.not_text(document.encoding), (passage.start, passage.end))
    fields = {} if document.id is None else {"id": document.id}
    position = Position.of(passage, document.name)
    return Query([part], f"{document.name}:{passage.line}", fields, position=position)
