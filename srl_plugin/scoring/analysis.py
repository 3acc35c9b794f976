"""The error analysis of He et al. (2017), over the gold predicates."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from srl_plugin.annotation.roles import long_spelling
from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence
from srl_plugin.decoding.constraints import RoleSpan, violations
from srl_plugin.decoding.tag_set import TagSet
from srl_plugin.scoring import oracle
from srl_plugin.scoring.oracle import Labelled, Spans
from srl_plugin.scoring.spans import joined
from srl_plugin.scoring.tally import Tally

DISTANCES = {"0": (0, 0), "1-2": (1, 2), "3-6": (3, 6), "7+": (7, float("inf"))}
RULES = ("unique_core", "continuation", "reference", "syntax")
ORIGINAL, OTHER, MISSED, WRONG_SENSE = "as predicted", "other", "predicate missed", "wrong sense"

_tag_set = lru_cache(maxsize=1024)(TagSet)


class Mistake(NamedTuple):
    """A predicate that is not wholly right."""

    sentence: Sentence
    # The sentence's place in the gold data, from 1.
    number: int
    gold: Predicate
    predicted: Predicate | None
    # Each (kind of error, role) that it has.
    errors: frozenset[tuple[str, str]]
    # The (gold, predicted) roles of each span whose boundaries alone are right.
    confusions: frozenset[tuple[str, str]]


class Analysis:
    """Sorts a system's errors by their kind, role and distance from the predicate.

    by_heads: compare each argument's head words, and not its span.
    most_mistakes: how many of the wrong predicates to keep, from the first on.
    """

    def __init__(self, by_heads: bool = False, most_mistakes: int = 0) -> None:
        self._by_heads, self._most_mistakes = by_heads, most_mistakes
        self.curve = {name: Tally() for name in (ORIGINAL, *oracle.EDITS)}
        self.by_distance = {name: Tally() for name in DISTANCES}
        # Gold role -> predicted role -> spans with the right boundaries.
        self.confusion: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.violations = {side: Counter[str]() for side in ("gold", "predicted")}
        self.mistakes: list[Mistake] = []
        self.num_predicates = self.num_mistakes = 0
        # How many predicates have each kind of error.
        self.kinds = Counter[str]()
        self._has_trees = False

    def add(
        self, number: int, sentence: Sentence, gold: Predicate, predicted: Predicate | None
    ) -> None:
        self.num_predicates += 1
        wanted, given = self.spans(gold), self.spans(predicted)
        self._has_trees |= sentence.tree is not None and not self._by_heads
        for side, predicate in (("gold", gold), ("predicted", predicted)):
            self.violations[side].update(_violated_rules(predicate, sentence))
        for name, (least, most) in DISTANCES.items():
            self.by_distance[name].compare(
                (span for span in wanted if least <= _distance(span, gold) <= most),
                (span for span in given if least <= _distance(span, gold) <= most),
            )
        confusions = set()
        for span in given:
            same = [other for other in wanted if other[:2] == span[:2]]
            if same:
                self.confusion[span.role if span in same else same[0].role][span.role] += 1
            if same and span not in same:
                confusions.add((same[0].role, span.role))

        errors = set()
        steps = [(ORIGINAL, given, []), *oracle.edited(given, wanted)]
        for name, spans, touched in steps:
            self.curve[name].compare(self._items(wanted), self._items(spans))
            errors |= {(name, span.role) for span in touched}
        errors |= {(OTHER, span.role) for span in set(steps[-1][1]) ^ set(wanted)}
        if predicted is None:
            errors |= {(MISSED, "V")}
        elif gold.sense and predicted.sense and self._sense(gold) != self._sense(predicted):
            errors |= {(WRONG_SENSE, "V")}
        if errors:
            self.num_mistakes += 1
            self.kinds.update(sorted({kind for kind, _ in errors}))
            if len(self.mistakes) < self._most_mistakes:
                self.mistakes.append(
                    Mistake(
                        sentence, number, gold, predicted, frozenset(errors), frozenset(confusions)
                    )
                )

    def spans(self, predicate: Predicate | None) -> Spans:
        arguments: Iterable[Argument] = predicate.arguments if predicate else ()
        if self._by_heads:
            places = [(head, head + 1, span.role) for span in arguments for head in span.heads]
        else:
            places = [(span.start, span.end, span.role) for span in arguments]
        return sorted(Labelled(start, end, long_spelling(role)) for start, end, role in places)

    def _sense(self, predicate: Predicate) -> str:
        """The part of a sense that is compared. For heads, as in CoNLL-2009, it is the number."""
        sense = predicate.sense or ""
        return split_sense(sense).number.lstrip("0") if self._by_heads else sense

    def _items(self, spans: Spans) -> list[Any]:
        return spans if self._by_heads else joined(spans)

    def figures(self) -> dict[str, Any]:
        rules = RULES if self._has_trees else RULES[:-1]
        return {
            "oracle-f1": {name: tally.f1 for name, tally in self.curve.items()},
            "f1-by-distance": {name: tally.f1 for name, tally in self.by_distance.items()},
            "confusion": {role: dict(row.most_common()) for role, row in self.confusion.items()},
            "violations": {
                side: {rule: counts[rule] for rule in rules}
                for side, counts in self.violations.items()
            },
        }


def _distance(span: Labelled, predicate: Predicate) -> int:
    """How many words lie between a span and its predicate."""
    return max(span.start - predicate.index - 1, predicate.index - span.end, 0)


def _violated_rules(predicate: Predicate | None, sentence: Sentence) -> list[str]:
    arguments = predicate.arguments if predicate else ()
    tag_set = _tag_set(frozenset(span.role for span in arguments))
    spans = [RoleSpan(tag_set.roles.index(span.role), span.start, span.end) for span in arguments]
    # C-V is among a predicate's pieces, and never among its arguments.
    return [rule for rule, _ in violations(spans, tag_set, sentence.constituents)]
