"""Scores of frames: accuracy beside its baseline, F1, and those of Chinese FrameNet's CCL.

Targets and spans are compared by characters, since two files may split the words differently.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from srl_plugin.annotation.sentence import Predicate, Sentence, Span, runs
from srl_plugin.annotation.text import Script, script_of
from srl_plugin.scoring.scorer import Scorer
from srl_plugin.scoring.tally import Tally
from srl_plugin.senses.inventory import SenseInventory

GROUPS = {"all": "", "ambiguous": "-ambiguous", "unseen": "-unseen"}
_CCL_WEIGHTS = (0.3, 0.3, 0.4)
NO_ANSWER = Predicate(0)

# A frame element's first character, the one after its last, and its role.
ElementKey = tuple[int, int, str]


class FrameScorer(Scorer):
    """Counts the frames and frame elements of the gold targets.

    Without an `inventory`, the groups and baseline come from the predictions' `known_senses`.
    """

    def __init__(self, inventory: SenseInventory | None = None, scores_roles: bool = True) -> None:
        self._inventory, self._scores_roles = inventory, scores_roles
        self.frames: defaultdict[str, Tally] = defaultdict(Tally)
        self.baseline: defaultdict[str, Tally] = defaultdict(Tally)
        self.spans, self.elements = Tally(), Tally()
        self.by_role: defaultdict[str, Tally] = defaultdict(Tally)
        self._by_word: defaultdict[str, Tally] = defaultdict(Tally)
        # The CCL evaluation is of Chinese FrameNet alone.
        self.is_chinese = False

    @property
    def has_baseline(self) -> bool:
        return self.baseline["all"].gold == self.frames["all"].gold

    def add(self, gold: Sentence, predicted: Sentence, found: Sentence | None = None) -> None:
        self.add_labellings(gold, [predicted])

    def add_labellings(self, gold: Sentence, labellings: Sequence[Sentence]) -> None:
        self.is_chinese = self.is_chinese or script_of(gold.text) is Script.HAN
        for target, sentence, answer in answered_targets(gold, labellings):
            self._add_frame(gold, target, answer)
            self._add_elements(set(_elements(gold, target)), set(_elements(sentence, answer)))

    def _add_elements(self, wanted: set[ElementKey], given: set[ElementKey]) -> None:
        self.elements.compare(wanted, given)
        self.spans.compare(_characters(wanted), _characters(given))
        for role in sorted({role for _, _, role in wanted | given}):
            self.by_role[role].compare(_with_role(wanted, role), _with_role(given, role))

    def _add_frame(self, gold: Sentence, target: Predicate, answer: Predicate) -> None:
        known = known_frames(gold, target, answer, self._inventory)
        outcome = Tally(answer.sense == target.sense, 1, 1)
        self._by_word[target_word(gold, target)] += outcome
        for group in filter(None, ("all", group_of(known))):
            self.frames[group] += outcome
            if known is not None:
                self.baseline[group] += Tally(known[:1] == (target.sense,), 1, 1)

    def accuracy_by_word(self) -> float:
        """The mean of each target word's own accuracy, so that a rare word counts in full."""
        return sum(tally.recall for tally in self._by_word.values()) / max(len(self._by_word), 1)

    def overall(self) -> Tally:
        return self.elements

    def views(self) -> dict[str, Tally]:
        return {"frames": self.frames["all"], "elements": self.elements}

    def roles(self) -> dict[str, Tally]:
        return dict(self.by_role)

    def ccl(self) -> dict[str, float]:
        tasks = (self.frames["all"].recall, self.spans.f1, self.elements.f1)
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
        by_word = {"accuracy-by-word": self.accuracy_by_word()}
        return by_word | self.ccl() if self._scores_roles else by_word


class FrameParseScorer(FrameScorer):
    """Also counts the targets that a system finds, and their frames and frame elements.

    Those are counted only in sentences that have all their targets annotated.
    """

    def __init__(self, inventory: SenseInventory | None = None) -> None:
        super().__init__(inventory)
        self.targets, self.pipeline = Tally(), Tally()

    def add(self, gold: Sentence, predicted: Sentence, found: Sentence | None = None) -> None:
        super().add_labellings(gold, [predicted])
        self._add_found(gold, [predicted if found is None else found])

    def add_labellings(self, gold: Sentence, labellings: Sequence[Sentence]) -> None:
        super().add_labellings(gold, labellings)
        # A corpus can have one text twice, and then the id tells which labelling is whose.
        same_id = [sentence for sentence in labellings if sentence.id == gold.id]
        self._add_found(gold, same_id or labellings)

    def _add_found(self, gold: Sentence, found: Sequence[Sentence]) -> None:
        if gold.complete:
            self.targets.compare(_targets([gold]), _targets(found))
            self.pipeline.compare(_framed_elements([gold]), _framed_elements(found))

    def views(self) -> dict[str, Tally]:
        if not self.targets.gold:
            return super().views()
        return {"targets": self.targets, **super().views(), "pipeline": self.pipeline}

    def summary(self) -> dict[str, float]:
        figures = {**super().summary(), **self.elements.metrics("overall")}
        if self.targets.gold:
            figures |= self.targets.metrics("predicates") | self.pipeline.metrics("pipeline")
        return figures


def known_frames(
    gold: Sentence, target: Predicate, answer: Predicate, inventory: SenseInventory | None
) -> tuple[str, ...] | None:
    """The target's frames in training and the lexicon, commonest first. None if nothing says."""
    if inventory:
        return tuple(inventory.counts(inventory.unit_of(gold, target)))
    return answer.known_senses


def group_of(known: Sequence[str] | None) -> str:
    """A target's group, from its known frames: "ambiguous", "unseen", or else empty."""
    if known is None or len(known) == 1:
        return ""
    return "ambiguous" if known else "unseen"


def target_word(sentence: Sentence, target: Predicate) -> str:
    words = (sentence.words[index].lower() for index in target.word_indices)
    return target.lexical_unit or " ".join(words)


def answered_targets(
    gold: Sentence, labellings: Sequence[Sentence]
) -> Iterator[tuple[Predicate, Sentence, Predicate]]:
    """Each target that has a frame, its answer's sentence, and that answer or `NO_ANSWER`."""
    answers = defaultdict(list)
    for sentence in labellings:
        for answer in sentence.predicates:
            answers[_extent(sentence, answer)].append((sentence, answer))
    for target in gold.predicates:
        if target.sense is not None:
            matches = answers.get(_extent(gold, target), [(gold, NO_ANSWER)])
            # Two records can annotate one target, and then the id tells them apart.
            yield target, *min(matches, key=lambda match: match[1].id != target.id)


def _characters(elements: set[ElementKey]) -> set[int]:
    return {character for start, end, _ in elements for character in range(start, end)}


def _with_role(elements: set[ElementKey], wanted_role: str) -> list[tuple[int, int]]:
    return [(start, end) for start, end, role in elements if role == wanted_role]


def _extent(sentence: Sentence, target: Predicate) -> tuple[Span, ...]:
    """A target's characters. "Pick up" is the same target as one piece and as two."""
    pieces = target.pieces if len(target.pieces) == 1 else runs(target.word_indices)
    return tuple(sentence.characters(*piece) for piece in pieces)


def _targets(sentences: Sequence[Sentence]) -> set[tuple[Span, ...]]:
    return {_extent(sentence, target) for sentence in sentences for target in sentence.predicates}


def _framed_elements(sentences: Sequence[Sentence]) -> set[object]:
    return {
        (_extent(sentence, target), target.sense, element)
        for sentence in sentences
        for target in sentence.predicates
        for element in _elements(sentence, target)
    }


def _elements(sentence: Sentence, target: Predicate) -> Iterator[ElementKey]:
    return ((*sentence.characters(span.start, span.end), span.role) for span in target.arguments)
