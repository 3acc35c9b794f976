"""What span and head scores share: three views of the same sentences, and figures by role."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Hashable

from srl_plugin.annotation.roles import AUXILIARY_SENSES, long_spelling
from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.scoring.events import EventScorer
from srl_plugin.scoring.scorer import Scorer
from srl_plugin.scoring.tally import Tally, common

# One thing to get right: a role, and whatever locates it.
Item = tuple[str, Hashable]

_AUXILIARY_LEMMAS = {split_sense(sense).lemma for sense in AUXILIARY_SENSES}


class RoleScorer(Scorer):
    """Counts the roles of predicates that are matched by their word.

    The views are `overall` (roles given gold predicates), `predicates` and `pipeline`.
    """

    # Whether the official script counts the arguments of a predicate that the gold data lacks.
    counts_false_predicates = False

    def __init__(self) -> None:
        self.by_role: defaultdict[str, Tally] = defaultdict(Tally)
        self.predicates = Tally()
        self.pipeline = Tally()
        self.perfect = Tally()
        self.senses = Tally()
        self.events = EventScorer()
        # The gold data's roles as it spells them, in order of appearance.
        self._spellings: dict[str, None] = {}

    @abstractmethod
    def items(self, predicate: Predicate) -> list[Item]:
        """What is counted for one predicate, with roles in their long spelling."""

    def add(self, gold: Sentence, predicted: Sentence, found: Sentence | None = None) -> None:
        pairs = self._with_items(gold, predicted)
        for predicate, answer, wanted, given in pairs:
            if predicate is None and not (self.counts_false_predicates and gold.complete):
                continue
            for role, _ in wanted:
                self.by_role[role].gold += 1
            for role, _ in given:
                self.by_role[role].predicted += 1
            for role, _ in common(wanted, given):
                self.by_role[role].correct += 1
            if predicate:
                self._spellings.update(dict.fromkeys([span.role for span in predicate.arguments]))
                self.perfect.count(set(wanted) == set(given), 1, 1)
                self.events.add(predicate, answer)
            if predicate and predicate.sense:
                chosen = answer.sense if answer else None
                self.senses.count(chosen == predicate.sense, bool(chosen), 1)

        for predicate, answer, wanted, given in (
            pairs if found is None else self._with_items(gold, found)
        ):
            # Where only some predicates are annotated, one more is not known to be wrong.
            if predicate or gold.complete:
                self.predicates.count(bool(predicate and answer), bool(answer), bool(predicate))
                self.pipeline.compare(wanted, given)

    def _with_items(
        self, gold: Sentence, predicted: Sentence
    ) -> list[tuple[Predicate | None, Predicate | None, list[Item], list[Item]]]:
        return [
            (predicate, answer, self._items(predicate), self._items(answer))
            for predicate, answer in paired(gold, predicted)
        ]

    def _items(self, predicate: Predicate | None) -> list[Item]:
        return self.items(predicate) if predicate else []

    def overall(self) -> Tally:
        return sum(self.by_role.values(), Tally())

    def views(self) -> dict[str, Tally]:
        return {"overall": self.overall(), "predicates": self.predicates, "pipeline": self.pipeline}

    def roles(self) -> dict[str, Tally]:
        spelling = {long_spelling(role): role for role in reversed(self._spellings)}
        return {spelling.get(role, role): tally for role, tally in sorted(self.by_role.items())}

    def summary(self) -> dict[str, float]:
        figures = _metrics(self.views())
        if self.senses.predicted:
            figures["sense-accuracy"] = self.senses.recall
        if statuses := self.events.views().get("status"):
            figures["status-accuracy"] = statuses.recall
        return {**figures, "perfect-predicates": self.perfect.recall}

    def details(self) -> dict[str, float]:
        return _metrics(self.roles() | self.events.views())


def _metrics(tallies: dict[str, Tally]) -> dict[str, float]:
    return dict(item for name, tally in tallies.items() for item in tally.metrics(name).items())


def paired(gold: Sentence, predicted: Sentence) -> list[tuple[Predicate | None, Predicate | None]]:
    """Pair gold and predicted predicates by their word. One with no partner is paired with None.

    Where one side left a word out on purpose, the other's predicate there is in no pair.
    """
    unmatched = list(predicted.predicates)
    pairs: list[tuple[Predicate | None, Predicate | None]] = []
    for predicate in gold.predicates:
        indices = [answer.index for answer in unmatched]
        is_found = predicate.index in indices
        pairs.append(
            (predicate, unmatched.pop(indices.index(predicate.index)) if is_found else None)
        )
    pairs += [(None, answer) for answer in unmatched if not _is_left_out(answer, gold)]
    if not predicted.left_out:
        return pairs
    return [
        (predicate, answer)
        for predicate, answer in pairs
        if answer or not (predicate and _is_left_out(predicate, predicted))
    ]


def _is_left_out(predicate: Predicate, other: Sentence) -> bool:
    """Whether the other side rightly left it out. The "has" of "has a bike" is no auxiliary."""
    if predicate.index not in other.left_out:
        return False
    lemma = split_sense(predicate.sense).lemma
    return predicate.sense in AUXILIARY_SENSES or lemma not in _AUXILIARY_LEMMAS
