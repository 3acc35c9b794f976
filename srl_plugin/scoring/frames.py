"""Frame accuracy beside its baseline, and the three scores of the CCL evaluation.

Targets and spans are compared by characters, since two files may split the words differently.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.scoring.tally import Tally
from srl_plugin.senses.inventory import SenseInventory

GROUPS = {"all": "", "ambiguous": "-ambiguous", "unseen": "-unseen"}
_CCL_WEIGHTS = (0.3, 0.3, 0.4)


class FrameScorer:
    """Without an `inventory`, the groups and baseline come from the predictions' `known_senses`."""

    def __init__(self, inventory: SenseInventory | None = None, scores_roles: bool = True) -> None:
        self._inventory, self._scores_roles = inventory, scores_roles
        self.frames: defaultdict[str, Tally] = defaultdict(Tally)
        self.baseline: defaultdict[str, Tally] = defaultdict(Tally)
        self.spans, self.roles = Tally(), Tally()
        self.by_role: defaultdict[str, Tally] = defaultdict(Tally)

    @property
    def has_baseline(self) -> bool:
        return self.baseline["all"].gold == self.frames["all"].gold

    def add(self, gold: Sentence, *predicted: Sentence) -> None:
        """`predicted` is any number of labellings of the same text."""
        for target in gold.predicates:
            if target.sense is None:
                continue
            sentence, answer = answer_to(target, gold, predicted) or (gold, Predicate(target.index))
            self._add_frame(gold, target, answer)
            wanted, given = set(_elements(gold, target)), set(_elements(sentence, answer))
            self.roles.compare(wanted, given)
            for role in {each[2] for each in wanted | given}:
                self.by_role[role].compare(
                    *({e for e in s if e[2] == role} for s in (wanted, given))
                )
            self.spans.compare(
                *(
                    {at for start, end, _ in each for at in range(start, end)}
                    for each in (wanted, given)
                )
            )

    def _add_frame(self, gold: Sentence, target: Predicate, answer: Predicate) -> None:
        known = answer.known_senses
        if self._inventory:
            known = tuple(self._inventory.counts(self._inventory.unit_of(gold, target)))
        groups = {"all": True, "ambiguous": known and len(known) > 1, "unseen": known == ()}
        for group in filter(groups.get, groups):
            self.frames[group] += Tally(answer.sense == target.sense, 1, 1)
            if known is not None:
                self.baseline[group] += Tally(known[:1] == (target.sense,), 1, 1)

    def ccl(self) -> dict[str, float]:
        tasks = (self.frames["all"].recall, self.spans.f1, self.roles.f1)
        total = sum(weight * score for weight, score in zip(_CCL_WEIGHTS, tasks, strict=True))
        return dict(
            zip(("ccl-task1", "ccl-task2", "ccl-task3", "ccl-total"), (*tasks, total), strict=True)
        )

    def summary(self) -> dict[str, float]:
        figures = {"accuracy": self.frames["all"].recall}
        for group, ending in GROUPS.items() if self.has_baseline else ():
            figures["accuracy" + ending] = self.frames[group].recall
            figures["baseline-accuracy" + ending] = self.baseline[group].recall
            figures["targets" + ending] = self.frames[group].gold
        return figures

    def details(self) -> dict[str, float]:
        return self.ccl() if self._scores_roles else {}


class FrameParseScorer(FrameScorer):
    """Also the views of a `RoleScorer`, for a system that finds targets and frame elements."""

    def __init__(self, inventory: SenseInventory) -> None:
        super().__init__(inventory)
        self.targets, self.pipeline = Tally(), Tally()

    def add(self, gold: Sentence, *predicted: Sentence) -> None:
        """`predicted` labels the gold targets, and then the system's own."""
        answer, found = predicted
        super().add(gold, answer)
        if gold.complete:
            self.targets.compare(*({each.pieces for each in s.predicates} for s in (gold, found)))
            self.pipeline.compare(_framed_elements(gold), _framed_elements(found))

    def summary(self) -> dict[str, float]:
        figures = {**super().summary(), **self.roles.metrics("overall")}
        if self.targets.gold:
            figures |= self.targets.metrics("predicates") | self.pipeline.metrics("pipeline")
        return figures


def answer_to(
    target: Predicate, gold: Sentence, predicted: Sequence[Sentence]
) -> tuple[Sentence, Predicate] | None:
    characters = gold.target_characters(target)
    answers = ((sentence, each) for sentence in predicted for each in sentence.predicates)
    matches = [pair for pair in answers if pair[0].target_characters(pair[1]) == characters]
    # Two records can annotate one target, and then the id tells them apart.
    return min(matches, key=lambda pair: pair[1].id != target.id, default=None)


def _framed_elements(sentence: Sentence) -> set[object]:
    return {
        (target.pieces, target.sense, element)
        for target in sentence.predicates
        for element in _elements(sentence, target)
    }


def _elements(sentence: Sentence, target: Predicate) -> Iterator[tuple[int, int, str]]:
    return ((*sentence.characters(each.start, each.end), each.role) for each in target.arguments)
