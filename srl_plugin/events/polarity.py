"""A predicate's modal, and its negation where no model has judged that."""

from collections.abc import Sequence

from srl_plugin.annotation.roles import base_role, is_core
from srl_plugin.annotation.sentence import Argument
from srl_plugin.events import chinese, english
from srl_plugin.events.clause import Clause

_ADVERBIALS = ("ARGM-MOD", "ARGM-ADV", "ARGM-TMP", "ARGM-DIS")
# What parts a reported clause from the verb of saying after it.
_SEPARATORS = (",", '"', "”", "，")
# In words, as in "could not possibly have been".
_LONGEST_NEGATION = 6


def modal_of(clause: Clause) -> str | None:
    if not (spans := clause.spans("ARGM-MOD")):
        return None
    modals = [clause.text_of(span.start, span.end) for span in spans]
    typed = (modal.lower().replace("’", "'") for modal in modals)
    return " ".join(english.MODAL_LEMMAS.get(modal, modal) for modal in typed) or None


def is_negated(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """Whether its roles have a negation. In Chinese, two cancel out."""
    count = sum(_negates(span, clause, clauses) for span in clause.predicate.arguments)
    if clause.is_chinese:
        return (count + (clause.lemma in chinese.NEGATIVE_VERBS)) % 2 == 1
    return count > 0 or (clause.is_frame and _follows_negation(clause))


def _follows_negation(clause: Clause) -> bool:
    """FrameNet has no element for "not", so it is looked for before the target."""
    start = max(clause.index - _LONGEST_NEGATION, 0)
    before = clause.text_of(start, clause.index) if clause.index else ""
    return bool(english.NEGATION_BEFORE.search(before))


def _negates(span: Argument, clause: Clause, clauses: Sequence[Clause]) -> bool:
    role, words = base_role(span.role), chinese if clause.is_chinese else english
    if role == "ARGM-NEG" or role in _ADVERBIALS:
        around = clause.text_of(
            max(span.start - 1, 0), min(span.end + 1, len(clause.sentence.words))
        )
        if words.AFFIRMATION.search(around.replace(" ", "") if clause.is_chinese else around):
            return False
        text = clause.text_of(span.start, span.end)
        if clause.is_chinese:
            return role == "ARGM-NEG" or bool(chinese.NEGATIVE_MODIFIER.fullmatch(text))
        return role == "ARGM-NEG" or bool(english.NEGATIVE.match(text))
    is_participant = is_core(role) or span.core_number is not None
    if not is_participant or not words.NEGATIVE.match(clause.text_of(span.start, span.end)):
        return False
    # In "nobody who paid" and "nothing to pay", the negation is of another clause.
    if span.end <= clause.index and (clause.references or clause.word_at(span.end) == "to"):
        return False
    return not _is_clause(span, clause, clauses)


def _is_clause(span: Argument, holder: Clause, clauses: Sequence[Clause]) -> bool:
    """Whether an argument's first word belongs to a verb inside it: "said nobody came"."""
    if span.end <= holder.index and holder.word_at(span.end) in _SEPARATORS:
        return True
    inner = (clause for clause in clauses if span.start <= clause.index < span.end)
    return any(
        span.start in (clause.index, *(argument.start for argument in clause.predicate.arguments))
        for clause in inner
        if clause.predicate.pos != "noun" and not clause.references
    )
