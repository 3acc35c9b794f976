"""Gives every sentence of a quotation its speaker, which a model sees only in one of them.

Which marks enclose a word is a rule, and who speaks comes from the model. A quotation's speaker is
the first of these that it has:

1. one in a sentence that it has a part in, or in another paragraph of the same quotation;
2. one in the sentence before or after it;
3. its opening mark.
"""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar, cast

from srl_plugin.annotation.sentence import Predicate, Sentence, Span
from srl_plugin.events import speakers
from srl_plugin.events.marks import MAYBE_MARK, Mark, Side, is_title, marks_of
from srl_plugin.events.paragraphs import Gap, Position, Stretches
from srl_plugin.events.wording import Wording

S = TypeVar("S", bound=Sentence)

# How many quotations can be open at once, and how many one sentence can have a part in.
_DEEPEST, _MOST_IN_A_SENTENCE = 4, 50
_STOPS = (".", "!", "?", "…", "。", "！", "？", "—", "--")
_COMMAS, _COLONS, _QUESTION_MARKS = (",", "，"), (":", "："), ("?", "？")
_LETTER = re.compile(r"\w")


@dataclass(eq=False)
class _Quotation:
    """The words from an opening mark to its closing one, or to the end of its paragraph."""

    mark: Mark
    # Whom the sentence before it would make its speaker.
    speaker_before: str | None = None
    # Whether that is sure, and outweighs a speaker in the sentence after.
    is_introduced: bool = False
    # The paragraph before, if the quotation runs on from there.
    earlier: "_Quotation | None" = None
    speaker: str | None = None
    # False for scare quotes and titles.
    is_speech: bool = True
    is_question: bool = False
    num_sentences: int = 0
    # How many of its sentences come before a line break, which may have ended its paragraph.
    num_on_first_line: int | None = None
    is_settled: bool = False

    def settle(self, speaker: str | None) -> None:
        """Give it, and its earlier paragraphs, this speaker if they have none of their own."""
        quotation: _Quotation | None = self
        while quotation and not quotation.is_settled:
            speaker = quotation.speaker = quotation.speaker or speaker
            quotation.is_settled = True
            quotation = quotation.earlier


class _Part(NamedTuple):
    """What one sentence has of a quotation."""

    quotation: _Quotation
    # How many of the quotation's sentences come before this one.
    number: int
    # In the clean text, between the marks.
    extent: Span
    opener: Mark | None
    closer: Mark | None

    @property
    def is_speech(self) -> bool:
        return self.quotation.is_speech and self.number < self.quotation.num_sentences


@dataclass
class _Entry:
    """A sentence with its parts of quotations, an inner one before the one that holds it."""

    sentence: Sentence
    parts: list[_Part] = field(default_factory=list)
    # The speaker that this sentence itself names for each quotation.
    named: dict[_Quotation, str | None] = field(default_factory=dict)

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.sentence)

    @property
    def text(self) -> str:
        return self.wording.cleaned.text

    @property
    def is_settled(self) -> bool:
        has_status = any(predicate.status for predicate in self.sentence.predicates)
        return not has_status or all(part.quotation.is_settled for part in self.parts)

    def with_sources(self) -> Sentence:
        predicates = self.sentence.predicates
        if not self.parts and not any(predicate.source_words for predicate in predicates):
            return self.sentence
        sourced = list(map(self._with_source, predicates))
        is_unchanged = all(new is old for new, old in zip(sourced, predicates, strict=True))
        return self.sentence if is_unchanged else self.sentence.with_predicates(sourced)

    def _with_source(self, predicate: Predicate) -> Predicate:
        if predicate.status is None:
            return predicate
        wording, words = self.wording, predicate.source_words
        source = found = speakers.source_of(wording, predicate)
        is_elsewhere = False
        for part in self.parts:
            if part.is_speech and speakers.is_within(wording, predicate.index, part.extent):
                if not (words and source and speakers.is_within(wording, words[0], part.extent)):
                    source = part.quotation.speaker or part.quotation.mark.text
                    is_elsewhere = not self._has_source_of(part)
                break
        if source == predicate.source and not is_elsewhere:
            return predicate
        source_words = words if source == found and not is_elsewhere else None
        return predicate.changed(
            source=source, source_words=source_words, source_elsewhere=is_elsewhere
        )

    def _has_source_of(self, part: _Part) -> bool:
        """Whether the quotation's speaker, or else its opening mark, is in this sentence."""
        if part.quotation.speaker:
            return self.named.get(part.quotation) == part.quotation.speaker
        return part.opener is not None and part.opener.start < part.opener.end


class SourceFollower(Generic[S]):
    """Takes a text's sentences in order, and gives each back once its sources are certain."""

    def __init__(self) -> None:
        self._stretches = Stretches()
        self._held: deque[_Entry] = deque()
        self._begin_stretch()

    def _begin_stretch(self) -> None:
        self._previous: _Entry | None = None
        # Outermost first.
        self._open: list[_Quotation] = []
        # Closed at the end of the last sentence, with no speaker so far.
        self._waiting: _Quotation | None = None
        # The two latest quotations, if no other sentence has come since.
        self._turns: deque[_Quotation] = deque(maxlen=2)
        # The speaker of the last sentence, if that was only a tag such as "Ana said."
        self._tag: str | None = None
        # A straight mark that was split off with the stop before it.
        self._stray: Mark | None = None
        self._is_wrapped = False

    def add(self, sentence: S, position: Position | None) -> list[S]:
        """Take a sentence, which stands alone if it has no position."""
        gap = self._stretches.gap_before(position)
        if gap is None:
            self._end_stretch()
        entry = _Entry(sentence)
        marks = marks_of(entry.text) if MAYBE_MARK.search(sentence.text) else []
        if self._stray and gap is Gap.SPACE:
            marks.insert(0, Mark(self._stray.text, 0, 0, Side.OPENS))
        self._stray = None
        if marks or self._open or self._waiting:
            self._follow(entry, marks, gap or Gap.SPACE)
        else:
            self._tag = None
            self._turns.clear()
        self._is_wrapped = "\n" in sentence.text or (self._is_wrapped and gap is not Gap.PARAGRAPH)
        self._previous = entry
        self._held.append(entry)
        return self._settled()

    def finish(self) -> list[S]:
        """End the text, and give back the sentences that are still held."""
        self._stretches = Stretches()
        self._end_stretch()
        return self._settled()

    def _settled(self) -> list[S]:
        sentences = []
        while self._held and self._held[0].is_settled:
            sentences.append(cast(S, self._held.popleft().with_sources()))
        return sentences

    def _end_stretch(self) -> None:
        if self._waiting:
            self._waiting.settle(self._waiting.speaker_before)
        self._abandon(0)
        self._begin_stretch()

    def _abandon(self, depth: int) -> None:
        """End the open quotations from a depth on, which were never closed."""
        for quotation in self._open[depth:]:
            # It may have been an apostrophe.
            quotation.is_speech &= quotation.mark.family != "'" or quotation.earlier is not None
            if not self._is_wrapped and quotation.num_on_first_line is not None:
                quotation.num_sentences = quotation.num_on_first_line
            quotation.settle(quotation.speaker_before)
        del self._open[depth:]

    def _follow(self, entry: _Entry, marks: Sequence[Mark], gap: Gap) -> None:
        tag = self._settle_waiting(entry, marks, gap)
        earlier = self._cross_gap(entry, marks, gap)
        self._pair(entry, marks)
        for part in entry.parts:
            if part.opener and earlier and part.opener == marks[0]:
                part.quotation.earlier = earlier
            self._read(entry, part, gap)
        self._tag = tag
        if not entry.parts and not tag:
            self._turns.clear()

    def _settle_waiting(self, entry: _Entry, marks: Sequence[Mark], gap: Gap) -> str | None:
        """Decide on the quotation that ended the last sentence. Gives this one's tag, if it is."""
        quotation, self._waiting = self._waiting, None
        if quotation is None or self._previous is None:
            return None
        # Chinese is split after the closing mark, and English may be after a question.
        touches = self._previous.sentence.char_end == entry.sentence.char_start
        end = marks[0].start if marks else len(entry.text)
        leads_on = entry.text[:end].rstrip().endswith(_COLONS) or (marks and not touches)
        is_same_paragraph = gap is Gap.SPACE or (gap is Gap.LINE and self._is_wrapped)
        may_have_tag = touches or quotation.is_question or not quotation.is_introduced
        tag = None
        if is_same_paragraph and may_have_tag and not leads_on:
            tag = speakers.tag_speaker(entry.wording, end)
        quotation.settle(tag or quotation.speaker_before)
        self._turns.append(quotation)
        return tag

    def _cross_gap(self, entry: _Entry, marks: Sequence[Mark], gap: Gap) -> _Quotation | None:
        """Carry the open quotations to a new sentence. Gives the one that it reopens, if any."""
        if not self._open:
            return None
        outer = self._open[0]
        is_marked = marks and marks[0].side is Side.OPENS and not entry.text[: marks[0].start]
        has_lapsed = outer.num_on_first_line is not None and not self._is_wrapped
        if is_marked and marks[0].family == outer.mark.family and not has_lapsed:
            self._abandon(1)
            if outer.speaker:
                outer.settle(outer.speaker)
            return self._open.pop()
        if gap is Gap.PARAGRAPH or (is_marked and marks[0].family == outer.mark.family):
            self._abandon(0)
        for quotation in self._open:
            if gap is Gap.LINE and quotation.num_on_first_line is None:
                quotation.num_on_first_line = quotation.num_sentences
        return None

    def _pair(self, entry: _Entry, marks: Sequence[Mark]) -> None:
        """Pair the marks with each other, and with those of earlier sentences."""
        text, carried = entry.text, set(self._open)

        def add_part(quotation: _Quotation, closer: Mark | None) -> None:
            opener = None if quotation in carried else quotation.mark
            extent = opener.end if opener else 0, closer.start if closer else len(text)
            entry.parts.append(_Part(quotation, quotation.num_sentences, extent, opener, closer))
            quotation.num_sentences += 1

        for number, mark in enumerate(marks):
            families = [quotation.mark.family for quotation in self._open]
            has_room = len(families) < _DEEPEST and len(entry.parts) < _MOST_IN_A_SENTENCE
            if mark.side is not Side.OPENS and mark.family in families:
                depth = max(at for at, family in enumerate(families) if family == mark.family)
                opener = None if self._open[depth] in carried else self._open[depth].mark
                if mark.side is not Side.DOUBTFUL or _closes(text, opener, marks, number):
                    self._abandon(depth + 1)
                    add_part(self._open.pop(), mark)
            elif mark.side is Side.EITHER and mark.end == len(text):
                self._stray = mark
            elif mark.side in (Side.OPENS, Side.EITHER) and has_room:
                self._open.append(_Quotation(mark))
        for quotation in reversed(self._open):
            add_part(quotation, None)

    def _read(self, entry: _Entry, part: _Part, gap: Gap) -> None:
        """Learn what a sentence says of a quotation: whether it is speech, and whose."""
        quotation, (start, end) = part.quotation, part.extent
        beside = [
            other.extent
            for other in entry.parts
            if other.extent[1] < start or other.extent[0] > end
        ]
        lead = entry.text[: part.opener.start] if part.opener else ""
        rest = entry.text[part.closer.end :] if part.closer else ""
        is_alone = not _LETTER.search(lead + rest)
        speaker = None if is_alone else speakers.speaker_of(entry.wording, part.extent, beside)
        if part.opener and part.closer and not quotation.earlier:
            quotation.is_speech = _is_speech(lead, entry.text[start:end], rest, speaker)
        if not quotation.is_speech:
            quotation.settle(None)
            return
        if not is_alone and not speaker and (part.closer or _sets_off(lead)):
            speaker = speakers.nearest_agent(entry.wording, part.extent, beside)
        entry.named[quotation] = speaker
        quotation.speaker = quotation.speaker or speaker
        quotation.is_question = entry.text[start:end].rstrip().endswith(_QUESTION_MARKS)
        if part.opener and quotation.earlier:
            quotation.speaker_before = quotation.earlier.speaker or quotation.earlier.speaker_before
            quotation.is_introduced = bool(quotation.speaker_before)
        elif part.opener and not speaker and not _LETTER.search(lead):
            quotation.speaker_before, quotation.is_introduced = self._speaker_before(gap)
        if part.closer and is_alone and not quotation.speaker and part is entry.parts[-1]:
            self._waiting = quotation
        elif part.closer:
            quotation.settle(quotation.speaker_before)
            self._turns.append(quotation)

    def _speaker_before(self, gap: Gap) -> tuple[str | None, bool]:
        """Who goes on speaking from the last sentence, and whether that is sure."""
        previous = self._previous
        if previous is None:
            return None, False
        if previous.text.endswith(_COLONS):
            return speakers.nearest_agent(previous.wording, (len(previous.text),) * 2), True
        spoken = [part for part in previous.parts if part.is_speech]
        if not spoken and not self._tag:
            return speakers.reported_speaker(previous.wording), False
        is_new_paragraph = gap is Gap.PARAGRAPH or (gap is Gap.LINE and not self._is_wrapped)
        # News goes on with one speaker in a new paragraph, where a dialogue changes to the other.
        is_answer = bool(self._turns) and self._turns[-1].is_question
        is_dialogue = is_answer or len({turn.speaker for turn in self._turns}) > 1
        ends_in_mark = spoken and not _LETTER.search(previous.text, spoken[-1].extent[1])
        if is_new_paragraph and (is_dialogue or ends_in_mark):
            return None, False
        return self._tag or spoken[-1].quotation.speaker, not is_new_paragraph


def _sets_off(lead: str) -> bool:
    """Whether what follows these words stands apart from them, as direct speech does."""
    return not _LETTER.search(lead) or lead.rstrip().endswith((*_COMMAS, *_COLONS))


def _closes(text: str, opener: Mark | None, marks: Sequence[Mark], number: int) -> bool:
    """Whether a doubtful mark closes a short quotation, and is no apostrophe or inch mark."""
    mark = marks[number]
    later = (other for other in marks[number + 1 : number + 9] if other.family == mark.family)
    if opener is None or next(later, mark).side is Side.CLOSES:
        return False
    return not _sets_off(text[: opener.start]) or is_title(text[opener.end : mark.start])


def _is_speech(lead: str, quoted: str, rest: str, speaker: str | None) -> bool:
    """Whether words between marks in one sentence are said, and are no title or scare quote."""
    if not _sets_off(lead) or (is_title(quoted) and len(quoted.split()) > 2):
        return False
    quoted = quoted.rstrip()
    if quoted.endswith(_STOPS) or (quoted.endswith(_COMMAS) and not _LETTER.search(lead)):
        return True
    is_whole_sentence = not _LETTER.search(lead + rest) and rest.endswith(_STOPS)
    ends_a_clause = quoted.endswith(_COMMAS) or rest.startswith((*_COMMAS, *_STOPS))
    return is_whole_sentence or (ends_a_clause and speaker is not None)


def with_sources(placed: Iterable[tuple[S, Position | None]]) -> list[S]:
    """The sentences of a whole text, with the sources of their quotations."""
    follower = SourceFollower[S]()
    sentences = [done for sentence, position in placed for done in follower.add(sentence, position)]
    return sentences + follower.finish()
