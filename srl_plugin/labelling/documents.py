"""Running text of any length -> its sentences, with only a few of them in memory."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.labelling.queries import Query, text_requests
from srl_plugin.labelling.requests import MAX_CHARACTERS, MAX_WORDS, Request
from srl_plugin.language.tokenizing import Splitter
from srl_plugin.results import Failure
from srl_plugin.storage import files

# A paragraph is split once this many more of its characters have come.
_STRIDE = 20_000
# How much of an endless sentence is kept, to see where it ends.
_TAIL = 100
# How much of a line is looked at, to see whether it ends a sentence.
_LINE_END = 30
_STOPPED_LINES = tuple(stop + "\n" for stop in ".!?。！？")
_TOO_LONG = (
    f"the sentence is over the limit of {MAX_WORDS:,} words or {MAX_CHARACTERS:,} characters: "
    "split it, or give --from lines if each line is a sentence"
)


def queries_of(
    parts: Iterable[str], split: Splitter, name: str, encoding: str = files.UTF_8
) -> Iterator[Query]:
    """`parts` are the text's lines with their line breaks; a long one may come in several."""
    document = _Document(split, name, encoding)
    for part in parts:
        yield from document.add(part)
    yield from document.take_all()


class _Position(NamedTuple):
    line: int
    character: int


class _Document:
    """Holds the text that has been read, until it is certain where its sentences end."""

    def __init__(self, split: Splitter, name: str, encoding: str) -> None:
        self._split, self._name, self._encoding = split, name, encoding
        self._held = ""
        # Where the held text starts in the whole text.
        self._start = _Position(line=1, character=0)
        # The length at which the held text is split, even if no sentence has clearly ended.
        self._due = _STRIDE
        # Where a sentence began that is already over the limit, and whose text was let go.
        self._endless: _Position | None = None

    def add(self, part: str) -> list[Query]:
        """The sentences that are settled once `part` has come."""
        at_line_start = not self._held or self._held.endswith("\n")
        is_blank_line = at_line_start and part.isspace() and part.endswith("\n")
        self._held += part
        if is_blank_line or self._ends_a_sentence():
            return self.take_all()
        if len(self._held) >= self._due:
            return self._take_settled()
        return []

    def take_all(self) -> list[Query]:
        queries = [self._query(request) for request in self._held_requests()]
        self._drop_before(self._start.character + len(self._held))
        return queries

    def _take_settled(self) -> list[Query]:
        requests = self._held_requests()
        if not requests:
            return self.take_all()
        last = requests[-1].sentence
        # No sentence within the limit could reach across so much white space.
        if self._start.character + len(self._held) - last.char_end > MAX_CHARACTERS:
            return self.take_all()
        if _is_too_long(last):
            queries = [self._query(request) for request in requests[:-1]]
            self._keep_only_the_tail(last)
            return queries
        # What comes next could still change where the last two sentences end.
        settled, unsettled = requests[:-2], requests[-2:]
        queries = [self._query(request) for request in settled]
        self._drop_before(unsettled[0].sentence.char_start)
        return queries

    def _keep_only_the_tail(self, endless: Sentence) -> None:
        self._drop_before(endless.char_start)
        self._endless = self._endless or self._start
        last_word_start = endless.char_start + endless.offsets[-1][0]
        self._drop_before(max(last_word_start, endless.char_end - _TAIL))

    def _query(self, request: Request) -> Query:
        sentence = request.sentence
        self._drop_before(sentence.char_start)
        is_too_long = self._endless is not None or _is_too_long(sentence)
        if not is_too_long and files.is_text(sentence.text):
            return Query([request], place=f"{self._name}:{self._start.line}")
        start = self._endless or self._start
        self._endless = None
        extent = {"char_start": start.character, "char_end": sentence.char_end}
        failure = Failure(_TOO_LONG if is_too_long else files.not_text(self._encoding))
        return Query([failure], place=f"{self._name}:{start.line}", fields=extent)

    def _held_requests(self) -> list[Request]:
        return text_requests(self._held, self._split, origin=self._start.character)

    def _drop_before(self, character: int) -> None:
        """Let go of the text before a character, which is counted in the whole text."""
        count = character - self._start.character
        self._start = _Position(self._start.line + self._held.count("\n", 0, count), character)
        self._held = self._held[count:]
        self._due = len(self._held) + _STRIDE

    def _ends_a_sentence(self) -> bool:
        """Whether the last line ends a sentence, whatever the next one starts with."""
        if not self._held.endswith(_STOPPED_LINES):
            return False
        line_end = self._held[-_LINE_END:]
        return all(
            text_requests(line_end + next_word, self._split)[-1].sentence.text == next_word
            for next_word in ("a", "1")
        )


def _is_too_long(sentence: Sentence) -> bool:
    return len(sentence.words) > MAX_WORDS or len(sentence.text) > MAX_CHARACTERS
