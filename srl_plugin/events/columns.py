"""Which column of an event each of a predicate's arguments goes to."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from srl_plugin.annotation.roles import MODIFIER_MEANINGS, base_role, long_spelling
from srl_plugin.annotation.sentence import Argument
from srl_plugin.events import chinese, english
from srl_plugin.events.clause import Clause
from srl_plugin.language import learned

NUMBERED = ("arg0", "arg1", "arg2", "arg3", "arg4")
OTHER = "other"
# By PropBank's roles, FrameNet's elements and those of Chinese FrameNet.
_MODIFIERS = {
    "time": ("ARGM-TMP", "Time", "时间"),
    "place": ("ARGM-LOC", "Place", "处所", "地点"),
    "manner": ("ARGM-MNR", "Manner", "方式"),
    "cause": ("ARGM-CAU", "Explanation", "原因"),
    "purpose": ("ARGM-PRP", "ARGM-PNC", "Purpose", "目的"),
}
_COLUMN_OF = {
    **{column.upper(): column for column in NUMBERED},
    **{role: column for column, roles in _MODIFIERS.items() for role in roles},
}
# A row shows these as `negated`, as `modal`, and as its own predicate.
_SHOWN_OTHERWISE = ("ARGM-NEG", "ARGM-MOD", "ARGM-PRR")
_AGENT_MARKERS = (*english.AGENT_MARKERS, *chinese.AGENT_MARKERS)


class Filler(NamedTuple):
    """An argument with its later pieces."""

    role: str
    meaning: str | None
    pieces: list[Argument]


def fillers_by_column(clause: Clause) -> dict[str, list[Filler]]:
    by_column: dict[str, list[Filler]] = {}
    fillers = _fillers(clause)
    if clause.is_frame:
        columns = _columns_of_elements(clause, fillers)
    else:
        columns = [_COLUMN_OF.get(filler.role, OTHER) for filler in fillers]
    for column, filler in zip(columns, fillers, strict=True):
        by_column.setdefault(column, []).append(filler)
    return by_column


def label_of(filler: Filler) -> str:
    """What stands before its text in the column of other modifiers."""
    return MODIFIER_MEANINGS.get(filler.role) or filler.meaning or filler.role


@lru_cache(maxsize=4096)
def _parsed(role: str) -> tuple[str, str]:
    """Its prefix, C- or R- or none, and the rest."""
    base = base_role(role)
    return long_spelling(role).removesuffix(base), base


def _fillers(clause: Clause) -> list[Filler]:
    """A word such as "who" counts only where what it stands for is unknown."""
    fillers: list[Filler] = []
    latest: dict[str, Filler] = {}
    references = []
    for span in clause.predicate.arguments:
        prefix, role = _parsed(span.role)
        if role in _SHOWN_OTHERWISE or _is_stranded(clause, span):
            continue
        if clause.is_frame and clause.is_own_word(span):
            continue
        if role == "ARG0":
            span = _without_marker(clause, span)
        filler = Filler(role, role if clause.is_frame else span.meaning, [span])
        if "R" in prefix:
            references.append(filler)
        elif role in latest and (prefix or not role.startswith("ARGM")):
            latest[role].pieces.append(span)
        else:
            latest[role] = filler
            fillers.append(filler)
    return fillers + [filler for filler in references if filler.role not in latest]


def _is_stranded(clause: Clause, span: Argument) -> bool:
    """Whether it is the "for" of "the keys were looked for", whose object stands earlier."""
    if span.end - span.start > 1 or span.start < clause.index:
        return False
    word, (prefix, role) = clause.word_at(span.start), _parsed(span.role)
    earlier = (other for other in clause.predicate.arguments if other.start < span.start)
    if not prefix and all(base_role(other.role) != role for other in earlier):
        return False
    return learned.tag_of(word) in ("IN", "TO", "RP") and word not in english.NOT_PREPOSITIONS


def _without_marker(clause: Clause, span: Argument) -> Argument:
    start = span.start + 1
    if clause.word_at(span.start) not in _AGENT_MARKERS or start == span.end:
        return span
    if clause.word_at(start) == "far":
        return span
    return replace(span, start=start, heads=tuple(head for head in span.heads if head >= start))


def _columns_of_elements(clause: Clause, fillers: list[Filler]) -> list[str]:
    """A core element's column is its number. In a corpus, which has none, it is the next free."""
    predicates = clause.sentence.predicates
    spans = (span for predicate in predicates for span in predicate.arguments)
    is_numbered = any(span.core_number is not None for span in spans)
    free, columns = iter(() if is_numbered else NUMBERED), []
    for filler in fillers:
        number = filler.pieces[0].core_number
        if number is not None and number < len(NUMBERED):
            columns.append(NUMBERED[number])
        else:
            columns.append(_COLUMN_OF.get(filler.role) or next(free, OTHER))
    return columns
