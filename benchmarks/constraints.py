"""What each constraint does to dev F1, and what it costs. The times need an idle machine."""

import time
from collections import Counter
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks import harness
from benchmarks.deep_bilstm import EWT, small_model
from benchmarks.reporting import percent, print_table
from srl_plugin import Predicate, formats
from srl_plugin.decoding import Constraints, Decoded, Decoder, Problem, TagSet
from srl_plugin.decoding.constraints import violations
from srl_plugin.scoring.comparison import score_roles
from srl_plugin.scoring.spans import SpanScorer

RULES = ("bio", "unique_core", "continuation", "reference", "syntax")
NONE = dict.fromkeys((*RULES, "predicate"), "off")
SETTINGS: dict[str, dict[str, Any]] = {
    "none": NONE,
    "BIO": {**NONE, "bio": "hard"},
    "default": {},
    "default, reference": {"reference": "hard"},
    "default, gold syntax (20)": {"syntax": 20},
}


class Recorder:
    """Notes what the decoder does inside the real predictor."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.answers: list[tuple[Problem, Decoded]] = []

    def recording(self) -> Any:
        decode = Decoder.decode

        def recorded(decoder: Decoder, problems: list[Problem]) -> list[Decoded]:
            start = time.perf_counter()
            answers = decode(decoder, problems)
            self.seconds += time.perf_counter() - start
            self.answers += zip(problems, answers, strict=True)
            return answers

        return patch.object(Decoder, "decode", recorded)


def accuracy() -> None:
    gold, rows = list(formats.read(EWT["dev"], "conll2012")), []
    for name, settings in SETTINGS.items():
        # A vanishing penalty changes no answer, and has the trees handed to the decoder.
        counted = {**settings, "syntax": settings.get("syntax") if "syntax" in name else 1e-9}
        predictor, recorder = harness.predictor_of(small_model(), constraints=counted), Recorder()
        scorer = SpanScorer()
        with recorder.recording():
            score_roles(scorer, gold, harness.predictions(predictor, EWT["dev"]))
        broken = Counter(
            rule
            for problem, answer in recorder.answers
            for rule, _ in violations(answer.spans, predictor._model.tag_set, problem.constituents)
        )
        inexact = sum(not answer.exact for _, answer in recorder.answers)
        f1 = percent(scorer.views()["overall"].f1)
        rows.append((name, f1, *(broken[rule] for rule in RULES), inexact))
    print_table(("constraints", "dev F1", *RULES, "inexact"), rows)


def cost() -> None:
    lines = [{"sentence": sentence.text} for sentence in formats.read(EWT["dev"], "conll2012")]
    predictor, rows = harness.predictor_of(small_model()), []
    predictor.predict_batch_json(lines[:64])
    for size, sample in ((1, lines[::4]), (64, lines)):
        recorder, start = Recorder(), time.perf_counter()
        with recorder.recording():
            for first in range(0, len(sample), size):
                "".join(
                    map(
                        predictor.dump_line,
                        predictor.predict_batch_json(sample[first : first + size]),
                    )
                )
        seconds = time.perf_counter() - start
        rows.append((size, f"{len(sample) / seconds:.0f}", percent(recorder.seconds / seconds)))
    print_table(("batch size", "raw sentences a second", "% of time in the decoder"), rows)
    worst_case(predictor._model.tag_set)


def worst_case(tag_set: TagSet) -> None:
    times = []
    for noise in (0, 0.001, 0.1, 1):
        scores = np.random.default_rng(0).normal(size=(200, len(tag_set))) * noise
        for settings in ({}, {"bio": 1, "reference": "hard", "syntax": 1}):
            decoder, start = Decoder(tag_set, Constraints().updated(settings)), time.perf_counter()
            decoder.decode([Problem(scores, Predicate(100), {(0, 200), (3, 9)})])
            times.append(time.perf_counter() - start)
    print(f"200 words of flat or random scores take at most {max(times):.2f} seconds")


if __name__ == "__main__":
    accuracy()
    cost()
