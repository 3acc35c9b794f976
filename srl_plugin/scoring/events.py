"""Scores of what a predicate has beside its roles: status, negation, source, entities and frame."""

from collections import defaultdict

from srl_plugin.annotation.roles import long_spelling
from srl_plugin.annotation.sentence import STATUSES, Argument, Predicate
from srl_plugin.annotation.text import characters_of
from srl_plugin.scoring.tally import Tally

_BY_STATUS = {status: f"status-{status}" for status in STATUSES}
# The tallies of each field, which are reported only if both sides have that field.
_TALLIES = {
    "status": ("status", *_BY_STATUS.values(), "facts", "source", "source-text"),
    "negation": ("negation",),
    "entities": ("entities",),
    "frames": ("frames", "elements"),
}


def sources_overlap(gold: str, predicted: str) -> bool:
    """Whether over half of the shorter one's words, or Chinese characters, are in the other."""
    wanted, given = (set(characters_of(text.casefold())) for text in (gold, predicted))
    return 2 * len(wanted & given) > min(len(wanted), len(given))


class EventScorer:
    """Counts only what the gold data has judged. A predicate that was not found counts as wrong."""

    def __init__(self) -> None:
        self._tallies: defaultdict[str, Tally] = defaultdict(Tally)
        self._fields_of_both: set[str] = set()

    def add(self, gold: Predicate, answer: Predicate | None) -> None:
        if gold.status:
            self._add_status(gold, answer or Predicate(gold.index))
        if gold.negated is not None:
            negated = answer.negated if answer else None
            self._count("negation", gold.negated, bool(negated))
            self._note("negation", negated)
        if gold.frame:
            frame = answer.frame if answer else None
            self._tallies["frames"].count(frame == gold.frame, bool(frame), 1)
            self._note("frames", frame)
        if answer:
            self._add_arguments(gold, answer)

    def _note(self, field: str, predicted: object) -> None:
        if predicted is not None:
            self._fields_of_both.add(field)

    def _count(self, name: str, is_gold: bool, is_predicted: bool) -> None:
        self._tallies[name].count(is_gold and is_predicted, is_predicted, is_gold)

    def _add_status(self, gold: Predicate, answer: Predicate) -> None:
        self._note("status", answer.status)
        self._tallies["status"].count(answer.status == gold.status, bool(answer.status), 1)
        for status in filter(None, {gold.status, answer.status}):
            self._count(_BY_STATUS[status], gold.status == status, answer.status == status)
        self._count("facts", _is_fact(gold), _is_fact(answer))
        self._count("source", bool(gold.source), bool(answer.source))
        is_same = bool(
            gold.source and answer.source and sources_overlap(gold.source, answer.source)
        )
        self._tallies["source-text"].count(is_same, bool(answer.source), bool(gold.source))

    def _add_arguments(self, gold: Predicate, answer: Predicate) -> None:
        """Entities and elements are scored on the arguments whose role and span are right."""
        judged = {
            _key(span): span for span in gold.arguments if span.entities is not None or span.element
        }
        for given in answer.arguments if judged else ():
            wanted = judged.get(_key(given))
            if wanted and wanted.entities is not None:
                self._tallies["entities"].compare(wanted.entities, given.entities or ())
                self._note("entities", given.entities)
            if wanted and wanted.element:
                is_right = given.element == wanted.element and answer.frame == gold.frame
                self._tallies["elements"].count(is_right, bool(given.element), 1)

    def views(self) -> dict[str, Tally]:
        fields = (field for field in _TALLIES if field in self._fields_of_both)
        names = (name for field in fields for name in _TALLIES[field])
        return {name: self._tallies[name] for name in names if name in self._tallies}


def _is_fact(predicate: Predicate) -> bool:
    """Whether the writer states it as fact."""
    return predicate.status == "happened" and not predicate.source


def _key(argument: Argument) -> tuple[str, int, int]:
    return long_spelling(argument.role), argument.start, argument.end
