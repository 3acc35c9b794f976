"""Cleaned text -> sentences. Layout and a few sure rules decide first, and then a learned score."""

import re
from collections.abc import Iterator, Sequence

from srl_plugin.annotation.sentence import Span
from srl_plugin.annotation.text import HAN
from srl_plugin.documents import boundaries, layout, titles, transcripts
from srl_plugin.documents.boundaries import Chunk
from srl_plugin.documents.markup import BREAK
from srl_plugin.language import abbreviations, learned
from srl_plugin.language.identifying import is_chinese
from srl_plugin.language.names import NO_NAMES, Names
from srl_plugin.language.table import Language

_CLOSERS = "\"')\\]}”’»」』）》"
_SPACED_CLOSER = r" (?:''|[\"”’)\]])(?!\S)"
_NOTE = r"\[(?:\d{1,4}(?:[,–-] ?\d{1,4})*|[a-z]|\^\w+|(?:note|nb) \d+|[a-z]+ needed|[注註] ?\d+)\]"
_CHUNK = re.compile(
    r"[A-Za-z]+(?= )"
    # Chinese has no space after a stop, and hurried English has none in "left.The".
    rf"|[^\s。！？]*?(?:[。！？][。！？!?…]*[{_CLOSERS}]*(?:{_NOTE})*"
    rf"|[.!?](?<![.…].)[{_CLOSERS}]{{0,3}}(?=[“「《【]?[{HAN}])"
    rf"|[.!?](?<=[{HAN}].)(?=(?:[A-Z][a-z'’]+|I|A),? ))"
    r"|(?<!\S)[A-Za-z'’]*[a-z]{2}[.!?](?=(?:[A-Z][a-z'’]+|I|A),?(?!\S))"
    # Citations and closing quotes go with the stop before them, even after a space.
    rf"|\S{{0,60}}[.!?][{_CLOSERS}]{{0,3}}(?: ?{_NOTE}|{_SPACED_CLOSER})+(?!\S)"
    r"|\S+"
)
# In "1932.[4]" and "loss.3", what follows the stop and its quotes.
_FOOTNOTE = re.compile(
    rf"(?:(?<=[.!?。！？])|(?<=[.!?。！？][{_CLOSERS}]))(?:(?: ?{_NOTE})+|[⁰¹²³⁴-⁹]+|[*†‡])\Z"
    r"|(?:(?<=[a-z)]{2}[.!?])|(?<=\d{4}\.)|(?<=[.!?][\"”’]))\d{1,3}(?:[,–-]\d{1,3})*\Z"
)
_CHINESE_STOP = re.compile(f"[。！？][!?…]*[{_CLOSERS}]*\\Z")
_LINE_BREAK = re.compile(r"\r\n|[\n\r\x85\u2028]")
_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = re.compile("[A-Za-z]+")
# A line, as far as its first stop.
_LINE_OPENING = re.compile(r"(?:[^\n\r。！？.!?]|[.!?](?=\w)){0,200}.?")
# As in "如下：1.买书".
_NUMBER_AND_STOP = re.compile(r"(?<![\dA-Za-z.])(\d\d?)\.\Z")
_SHORTEST_WRAPPED_LINE, _SHORTEST_WRAPPED_CHINESE = 45, 13
# In characters. A shorter name across the end of a heading is likely to be there by chance.
_SHORTEST_WRAPPED_NAME = 4
# The log odds that end a sentence: at a stop, and then at each kind of gap that has none.
_AT_STOP = -0.5
_NO_STOP, _INSIDE_A_NAME, _AFTER_HEADING = 0.0, 1.0, -4.5


def split_sentences(
    text: str, language: Language, names: Names = NO_NAMES
) -> list[transcripts.Piece]:
    """Between them, the sentences have every character but white space."""
    found = _Splitting(text, language).sentences()
    pieces = [piece for sentence in found for piece in transcripts.pieces(text, *sentence)]
    return _joined_over(names, pieces, text) if names and len(pieces) > 1 else pieces


def _joined_over(
    names: Names, pieces: Sequence[transcripts.Piece], text: str
) -> list[transcripts.Piece]:
    """No sentence ends inside a name such as "Yahoo! Finance", unless its paragraph does."""
    inner: set[int] = set()
    for start, end in names.find(text):
        name = text[start:end]
        line_breaks = len(_LINE_BREAK.findall(name))
        is_wrapped = line_breaks == 1 and len("".join(name.split())) >= _SHORTEST_WRAPPED_NAME
        if BREAK not in name and (is_wrapped or not line_breaks):
            inner.update(range(start + 1, end))
    joined = [pieces[0]]
    for piece in pieces[1:]:
        if piece.start in inner:
            piece = piece._replace(start=joined.pop().start)
        joined.append(piece)
    return joined


def ends_surely(line: str) -> bool:
    """Whether a line ends a sentence, whatever the next one starts with."""
    words = line[-100:].split()
    if not words or words[-1].endswith(("!", "?", "。", "！", "？")):
        return True
    last = boundaries.describe(words[-1])
    if last.after != ".":
        return False
    if last.word.isdigit():
        return len(words) > 1
    is_listed = learned.tag_of(last.word) == last.kind or last.kind.startswith("?")
    return (is_listed and len(last.word) > 1) or (len(last.word) > 6 and last.word.isalpha())


def without_footnote(text: str) -> str:
    """Without a citation or a footnote's mark that follows the text's last stop."""
    if not text or text[-1] in ".,!?" or text[-1].isalpha():
        return text
    footnote = _FOOTNOTE.search(text, max(len(text) - 100, 0))
    return text[: footnote.start()] if footnote else text


def _chunk_of(text: str) -> Chunk:
    if text.isalpha():
        return boundaries.describe(text)
    return boundaries.describe(without_footnote(text).replace(" ", ""))


class _Splitting:
    """One pass over the gaps between a text's chunks."""

    def __init__(self, text: str, language: Language) -> None:
        self._text, self._language = text, language
        self._spans = [chunk.span() for chunk in _CHUNK.finditer(text)]
        self._chunks = [_chunk_of(text[start:end]) for start, end in self._spans]
        # The chunks that began the present sentence and the present line.
        self._first = self._line_first = 0
        # Where the marker or the speaker's name at the start of the line ends.
        self._label_end = 0
        self._in_chat = False
        self._has_chinese = not text.isascii() and bool(_HAN.search(text))

    def sentences(self) -> Iterator[Span]:
        spans, chunks = self._spans, self._chunks
        if not spans:
            return
        self._begin_line(0)
        for gap in range(1, len(spans)):
            space = self._text[spans[gap - 1][1] : spans[gap][0]]
            if space == " " and not boundaries.is_candidate(chunks[gap - 1], chunks[gap]):
                continue
            if self._is_boundary(gap, space):
                yield spans[self._first][0], spans[gap - 1][1]
                self._first = gap
        yield spans[self._first][0], spans[-1][1]

    def _begin_line(self, first: int) -> bool:
        """Whether the line that begins at a chunk has a marker, a speaker or a number."""
        start = self._spans[first][0]
        self._line_first = first
        self._in_chat = layout.begins_turn(self._text, start, after_turn=self._in_chat)
        label_end = layout.turn_end if self._in_chat else layout.marker_end
        self._label_end = label_end(self._text, start) or layout.article_end(self._text, start) or 0
        return self._in_chat or self._label_end > 0

    def _is_boundary(self, gap: int, space: str) -> bool:
        line_breaks = 0 if space == " " else len(_LINE_BREAK.findall(space))
        if not line_breaks and BREAK not in space:
            return self._spans[gap - 1][1] > self._label_end and self._ends(gap, _NO_STOP)
        is_heading, was_chat = self._is_heading(gap), self._in_chat
        changes_language = self._has_chinese and self._changes_language(gap)
        is_bare_label = self._spans[gap - 1][1] <= self._label_end
        has_label = self._begin_line(gap)
        if line_breaks > 1 or BREAK in space:
            return True
        last = self._chunks[gap - 1]
        # "went to" wraps before "Paris: a city".
        hangs = not last.after and learned.tag_of(last.word) in ("CC", "DT", "IN", "TO", "PRP$")
        if has_label and (was_chat or not self._in_chat or not hangs):
            return True
        if changes_language and not is_bare_label:
            return True
        if is_bare_label or (hangs and last.case[0] == "x"):
            return False
        if is_heading and not last.after and _is_function_opening(self._chunks[gap]):
            return True
        return self._ends(gap, _AFTER_HEADING if is_heading else _NO_STOP)

    def _sentence_before(self, gap: int) -> str:
        """The present sentence so far, or the end of a long one."""
        end = self._spans[gap - 1][1]
        return self._text[max(self._spans[self._first][0], end - 200) : end]

    def _changes_language(self, gap: int) -> bool:
        """Whether a line of English and one of Chinese meet, and not two of a wrapped sentence."""
        if self._first > self._line_first and not self._chunks[gap - 1].has_stop:
            return False
        before = self._sentence_before(gap)
        [after, *_] = _LINE_OPENING.findall(self._text, start := self._spans[gap][0], start + 201)
        if is_chinese(before) == is_chinese(after):
            return False
        if is_chinese(after):
            # "She went to" wraps before "北京大学."
            return bool(_LATIN_WORD.search(before)) and not after.endswith(".")
        # 他毕业于 wraps before "Harvard University。", and 他买了一台 before "iPhone".
        words = _LATIN_WORD.findall(after)
        is_sentence = len(words) > 2 or after[0].isupper()
        return bool(words) and is_sentence and not after.endswith(("。", "！", "？", "，"))

    def _is_heading(self, gap: int) -> bool:
        """Whether the line before a gap is a short one, which did not end for lack of room."""
        length = self._spans[gap - 1][1] - self._spans[self._line_first][0]
        following = self._chunks[gap]
        line = self._chunks[self._line_first : gap]
        if self._first < self._line_first:
            return False
        if _HAN.match(line[-1].word[-1:]):
            is_bare = all(chunk.word.isalnum() and not chunk.after for chunk in line)
            return is_bare and 1 < length < _SHORTEST_WRAPPED_CHINESE
        if following.case[0] != "X":
            return False
        is_title = all(chunk.case[0] != "x" or len(chunk.word) < 5 for chunk in line)
        # A name can begin a wrapped line, and a word such as "The" cannot.
        if _is_function_opening(following):
            return True
        if length >= _SHORTEST_WRAPPED_LINE:
            return False
        return is_title if line[-1].case[0] != "x" else _opens_sentence(following)

    def _ends(self, gap: int, threshold: float) -> bool:
        """`threshold` is for a gap with no stop before it."""
        (start, end), (next_start, _) = self._spans[gap - 1], self._spans[gap]
        last, following = self._chunks[gap - 1], self._chunks[gap]
        if self._text[next_start] in ",;，；":
            return False
        if last.after and titles.holds_stop(self._text, self._spans[self._first][0], end):
            return False
        if not last.after.isascii() and _CHINESE_STOP.search(last.after):
            return True
        if not last.has_stop and not (last.word.isascii() and following.word.isascii()):
            return threshold == _AFTER_HEADING
        if last.after in (".", "!", "?") and _HAN.match(last.word[-1:]):
            return True
        if last.has_stop and _HAN.match(following.word):
            return self._ends_before_chinese(gap)
        if last.has_stop and gap > 1 and self._is_inline_marker(gap - 1):
            return False
        if not self._language.has_english_stops:
            return last.has_stop and self._ends_by_tokens(self._text[start:end], following)
        previous = self._chunks[gap - 2] if gap - 2 >= self._first else boundaries.NOTHING
        verdict = _by_rule(previous, last, following)
        if verdict is None and last.after == "." and last.kind in abbreviations.KINDS:
            if _ends_at_initials(self._chunks, gap, self._first):
                return True
            verdict = _after_closing_abbreviation(self._chunks, gap, self._first)
        if verdict is not None:
            return verdict
        # The items of an inline list stay with their stem.
        if not last.has_stop and (self._is_label(gap - 1) or self._is_label(gap)):
            return False
        is_inside_name = not last.after and last.case[0] == following.case[0] == "X"
        if is_inside_name and threshold != _AFTER_HEADING and not _opens_sentence(following):
            threshold = _INSIDE_A_NAME
        features = boundaries.prose_features(self._chunks, gap, self._first)
        return boundaries.score("prose", features) > (_AT_STOP if last.has_stop else threshold)

    def _ends_before_chinese(self, gap: int) -> bool:
        """Whether an English stop ends a sentence, where a Chinese word comes next."""
        last, before = self._chunks[gap - 1], self._sentence_before(gap)
        end = self._spans[gap - 1][1]
        if number := _NUMBER_AND_STOP.search(before):
            lead = before[: number.start()].rstrip()
            around = self._text[max(end - 200, 0) : end + 200]
            neighbours = rf"(?<![\d.])(?:{int(number[1]) - 1}|{int(number[1]) + 1})\. ?[{HAN}]"
            return lead[-1:].isalnum() and not re.search(neighbours, around)
        if is_chinese(before):
            # As in 他在Yahoo!工作, 他在Apple Inc.工作 and 他说"好!"就走了.
            is_abbreviation = last.kind in abbreviations.KINDS
            return not is_abbreviation and (last.after[-1] == "." or last.word[-1:].isdigit())
        is_name = last.after == "!" and last.case[0] == "X" and gap - self._first == 1
        if last.kind in abbreviations.KINDS:
            return last.kind not in ("title", "linking") and not before.istitle()
        return not is_name

    def _is_label(self, chunk: int) -> bool:
        """Whether a chunk is a list marker with a number or a letter."""
        start, end = self._spans[chunk]
        return bool(self._chunks[chunk].word) and layout.marker_end(self._text, start) == end

    def _is_inline_marker(self, chunk: int) -> bool:
        """As the "2." of "shall: 1. pay; 2. leave"."""
        is_parted = self._text.endswith((": ", "; ", "; and ", "; or "), 0, self._spans[chunk][0])
        return is_parted and self._is_label(chunk)

    def _ends_by_tokens(self, chunk: str, following: Chunk) -> bool:
        """A language's tokeniser keeps the full stops of its own abbreviations attached."""
        if chunk.endswith(".") and list(self._language.split(chunk[-100:]))[-1].strip("."):
            return False
        is_weak = not chunk.endswith((".", "!", "?")) or chunk.endswith("..")
        return not (is_weak and following.case[0] == "x")


def _by_rule(previous: Chunk, last: Chunk, following: Chunk) -> bool | None:
    """Whether a sentence ends after `last`, where that needs no score."""
    # An opening quote or bracket is no sentence.
    is_opening_quote = previous is boundaries.NOTHING and last.after in ('"', "'")
    if not last.word and (is_opening_quote or last.after in ("(", "[", "``", "$")):
        return False
    if last.after == "." and last.kind in abbreviations.KINDS:
        return _after_abbreviation(previous, last, following)
    if following.case[0] == "x":
        # As in `"Why?" she asked`, and `well... maybe`.
        is_weak = last.after.endswith(('?"', '!"', "..")) and not following.before
        return False if is_weak else None
    # As in `They staged "Hello!"`.
    is_bare_word = last.case[0] == "x" and last.word.isalpha() and not last.after
    if is_bare_word and following.before in ('"', "'"):
        return False
    is_plain_word = last.case[0] == "x" or (last.after != "!" and learned.is_common_word(last.word))
    if last.after in (".", '."', "?", "!") and following.case[0] == "X" and is_plain_word:
        return True if learned.tag_of(last.word) == last.kind else None
    # A speaker broke off, and began again.
    if last.after == "--" and not last.word and _opens_sentence(following):
        return True
    return None


def _after_abbreviation(previous: Chunk, last: Chunk, following: Chunk) -> bool | None:
    is_small, is_number = following.case[0] == "x", following.case[0] == "0"
    if last.kind == "linking" or (last.word == "al" and following.before in ("(", "[")):
        return False
    if last.kind == "title":
        return _is_function_opening(following)
    if last.kind == "numbering":
        if is_number or following.word == "of":
            return False
        return True if len(following.word) > 2 and last.case[0] == "x" else None
    if is_small or is_number:
        return False
    if _is_function_opening(following):
        return True
    if last.kind == "letter" and following.kind != "letter" and following.case[0] == "X":
        is_after_noun = _opens_sentence(following) and previous.case[:1] == "x"
        return True if is_after_noun or previous.word in abbreviations.LETTERED else None
    return None


def _ends_at_initials(chunks: Sequence[Chunk], gap: int, first: int) -> bool:
    """As in "He flew to the U.S. Officials objected", where the plural is no part of a name."""
    if gap - first < 4 or gap + 1 == len(chunks):
        return False
    article, last, following, second = chunks[gap - 2 : gap + 2]
    is_plural = following.kind == "NNS" and following.case in ("X0", "X1") and not following.before
    has_verb = any(chunk.kind.startswith("VB") for chunk in chunks[max(first, gap - 50) : gap])
    is_predicate = second.kind.startswith(("VB", "MD", "RB")) or second.word.endswith("ed")
    is_subject = is_plural and second.case[0] == "x" and is_predicate
    return article.word == "the" and last.kind == "letters" and has_verb and is_subject


def _after_closing_abbreviation(chunks: Sequence[Chunk], gap: int, first: int) -> bool | None:
    """Whether a capital begins a sentence after "5 p.m." or "Ltd.", which lead on to no name."""
    last, following = chunks[gap - 1], chunks[gap]
    if last.word not in abbreviations.CLOSING or following.case[0] != "X" or following.before:
        return None
    second = chunks[gap + 1] if gap + 1 < len(chunks) else boundaries.NOTHING
    # "At 5 p.m." is not yet a sentence.
    is_opening_phrase = gap - first <= 5 and learned.tag_of(chunks[first].word) in ("IN", "RB")
    names_a_zone = any(chunk.word == "time" for chunk in chunks[gap + 1 : gap + 3]) or (
        following.case.startswith("XX") and following.word.endswith("t")
    )
    if is_opening_phrase or names_a_zone or following.word in abbreviations.OF_A_TIME:
        return False
    # As in "Acme Corp. Chairman Ana Lee".
    return True if last.word in ("a.m", "p.m") or second.case[:1] == "x" else None


def _opens_sentence(chunk: Chunk) -> bool:
    """Whether a word has a capital that it would hardly have inside a sentence."""
    is_word = chunk.case in ("X0", "X1", "X2") and chunk.kind != "letter"
    return is_word and not chunk.before.startswith("(")


def _is_function_opening(chunk: Chunk) -> bool:
    """As "The" and "She" are."""
    return _opens_sentence(chunk) and learned.is_function_word(chunk.word)
