"""Which frames a system confuses, on which targets, and how near it came."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.scoring.frames import answered_targets, group_of, known_frames, target_word
from srl_plugin.senses.inventory import SenseInventory


class WrongFrame(NamedTuple):
    sentence: Sentence
    # The sentence's place in the gold data, from 1.
    number: int
    gold: Predicate
    # It has no sense if the system missed the target.
    predicted: Predicate
    # "ambiguous", "unseen", or "" for any other target.
    group: str

    def text_parts(self) -> list[str]:
        """The sentence, cut so that every second part is a piece of the target."""
        edges = [edge for piece in self.sentence.target_characters(self.gold) for edge in piece]
        bounds = zip([0, *edges], [*edges, None], strict=True)
        return [self.sentence.text[start:end] for start, end in bounds]


class Confusion(NamedTuple):
    gold: str
    predicted: str | None
    # How often each target word had it.
    words: Counter[str]


class FrameAnalysis:
    """Counts all wrong frames, and keeps the first `most_mistakes` of them."""

    def __init__(self, inventory: SenseInventory | None, most_mistakes: int) -> None:
        self._inventory, self._most_mistakes = inventory, most_mistakes
        self._words: defaultdict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)
        # How often the gold frame was the system's first choice, its second, and so on.
        self._ranks = Counter[int]()
        self._num_targets, self._most_choices = 0, 1
        self.mistakes: list[WrongFrame] = []

    def add(self, number: int, gold: Sentence, labellings: Sequence[Sentence]) -> None:
        for target, _, answer in answered_targets(gold, labellings):
            self._add_target(number, gold, target, answer)

    def _add_target(
        self, number: int, gold: Sentence, target: Predicate, answer: Predicate
    ) -> None:
        frame = target.sense
        assert frame is not None
        choices = [answer.sense, *(runner_up for runner_up, _ in answer.next_senses)]
        self._num_targets += 1
        self._most_choices = max(self._most_choices, len(choices))
        if frame in choices:
            self._ranks[choices.index(frame) + 1] += 1
        if answer.sense == frame:
            return
        self._words[frame, answer.sense][target_word(gold, target)] += 1
        if len(self.mistakes) < self._most_mistakes:
            group = group_of(known_frames(gold, target, answer, self._inventory))
            self.mistakes.append(WrongFrame(gold, number, target, answer, group))

    @property
    def num_mistakes(self) -> int:
        return self._num_targets - self._ranks[1]

    def confusions(self) -> list[Confusion]:
        """Each pair of a gold frame and a wrong one, commonest first."""
        found = (Confusion(*frames, words) for frames, words in self._words.items())
        return sorted(found, key=lambda confusion: -confusion.words.total())

    def top_k_accuracy(self) -> dict[int, float]:
        """For each k, the share of targets whose gold frame is among the first k choices."""
        return {
            k: sum(self._ranks[rank] for rank in range(1, k + 1)) / max(self._num_targets, 1)
            for k in range(1, self._most_choices + 1)
        }

    def figures(self) -> dict[str, Any]:
        return {
            "frame-confusion": [
                {"gold": gold, "predicted": predicted, "count": words.total()}
                for gold, predicted, words in self.confusions()
            ],
            "top-k-accuracy": self.top_k_accuracy(),
        }
