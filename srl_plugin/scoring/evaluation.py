"""One pass over gold data and a system's labels: scores, error analysis and a comparison."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import Any

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.errors import located
from srl_plugin.scoring import comparison
from srl_plugin.scoring.analysis import Analysis
from srl_plugin.scoring.bootstrap import PairedBootstrap
from srl_plugin.scoring.frame_analysis import FrameAnalysis
from srl_plugin.scoring.frames import FrameParseScorer, FrameScorer
from srl_plugin.scoring.heads import HeadScorer, by_heads
from srl_plugin.scoring.roles import paired
from srl_plugin.scoring.scorer import Scorer
from srl_plugin.scoring.spans import SpanScorer
from srl_plugin.scoring.tally import Tally
from srl_plugin.senses.inventory import SenseInventory


def task_of_scorer(scorer: Scorer) -> str:
    if isinstance(scorer, FrameScorer):
        return "frames"
    return "heads" if isinstance(scorer, HeadScorer) else "spans"


class Evaluation:
    """Scores a system's labels against gold data, by the `task` "spans", "heads" or "frames"."""

    def __init__(self, task: str, inventory: SenseInventory | None = None) -> None:
        self._task, self._inventory = task, inventory
        self.scorer = self._new_scorer()
        self.analysis: Analysis | None = None
        self.frame_analysis: FrameAnalysis | None = None
        self._bootstrap: PairedBootstrap | None = None
        # How many gold sentences have been read, with those that are not scored.
        self._num_read = 0

    def _new_scorer(self) -> Scorer:
        if self._task == "frames":
            return FrameParseScorer(self._inventory)
        return HeadScorer() if self._task == "heads" else SpanScorer()

    def analyse(self, most_mistakes: int) -> None:
        """Have `run` analyse the errors too."""
        self.analysis = Analysis(self._task == "heads", most_mistakes)
        if self._task == "frames":
            self.frame_analysis = FrameAnalysis(self._inventory, most_mistakes)

    def run(self, gold: Iterable[Sentence], *systems: Iterable[Sentence]) -> None:
        """Score the first system, and compare a second one with it."""
        align = comparison.by_text if self._task == "frames" else comparison.by_order
        self._bootstrap = PairedBootstrap() if len(systems) > 1 else None
        copies = tee(self._counted(gold), len(systems))
        for aligned in zip(*map(align, copies, systems), strict=True):
            sentence, predicted = aligned[0]
            with located(f"{sentence.place} and {predicted[0].place}"):
                self.scorer.add_labellings(sentence, predicted)
                if self.analysis:
                    self._analyse(self.analysis, sentence, predicted)
                if self._bootstrap:
                    self._bootstrap.add(*(self._counts(*pair) for pair in aligned))

    def _counted(self, gold: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in gold:
            self._num_read += 1
            yield sentence

    def _analyse(self, analysis: Analysis, gold: Sentence, predicted: Sequence[Sentence]) -> None:
        if self.frame_analysis:
            self.frame_analysis.add(self._num_read, gold, predicted)
            for pair in comparison.frame_pairs(gold, predicted):
                analysis.add(self._num_read, *pair)
        else:
            both = by_heads(gold, *predicted) if self._task == "heads" else (gold, *predicted)
            for predicate, answer in paired(*both):
                if predicate:
                    analysis.add(self._num_read, gold, predicate, answer)

    def _counts(self, gold: Sentence, predicted: Sequence[Sentence]) -> Tally:
        scorer = self._new_scorer()
        scorer.add_labellings(gold, predicted)
        return scorer.overall()

    def figures(self) -> dict[str, Any]:
        figures: dict[str, Any] = {**self.scorer.summary(), **self.scorer.details()}
        if self.analysis:
            figures["analysis"] = self.analysis.figures()
        if self.frame_analysis:
            figures["analysis"] |= self.frame_analysis.figures()
        if self._bootstrap:
            figures["comparison"] = self._bootstrap.figures()
        return figures
