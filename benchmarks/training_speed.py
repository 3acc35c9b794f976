"""Training speed and memory at the paper's size, beside AllenNLP's `srl`. Needs an idle machine."""

import multiprocessing
import resource
import time
from typing import Any

from allennlp.training import TrainerCallback

from benchmarks import harness, stock
from benchmarks.reporting import CORPORA, RUNS, print_table
from srl_plugin import formats

TRAIN = CORPORA / "ewt/conll2012/train.gold_conll"
WARM_UP = 3


class Clock(TrainerCallback):
    """The time at the end of each batch, and its words, counted once for each predicate."""

    def __init__(self) -> None:
        super().__init__("")
        self.batches: list[tuple[float, int]] = []

    def on_batch(self, trainer: Any, batch_inputs: Any, *_: Any, **__: Any) -> None:
        [batch] = batch_inputs
        if "examples" in batch:
            sentences = [example.sentence for example in batch["examples"]]
            words = sum(len(sentence.words) * len(sentence.predicates) for sentence in sentences)
        else:
            words = sum(
                len(instance["words"]) for instance in batch["metadata"] if instance["verb"]
            )
        self.batches.append((time.perf_counter(), words))


def measure(system: str, batches: int) -> tuple[float, float]:
    """Words a second over random batches of the real training loop, and peak megabytes."""
    overrides = {"trainer.num_epochs": 1, "data_loader.batches_per_epoch": WARM_UP + batches}
    if system == "stock":
        params = stock.config(8, 300, 80, overrides)
    else:
        overrides["model.bfloat16"] = system == "ours"
        params = harness.config("deep_bilstm", TRAIN, None, overrides)
    loop, clock = harness.training_loop(params, RUNS / "speed"), Clock()
    loop.trainer._callbacks.append(clock)
    loop.run()
    seconds = clock.batches[-1][0] - clock.batches[WARM_UP - 1][0]
    words = sum(words for _, words in clock.batches[WARM_UP:])
    return words / seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    lengths = [len(s.words) for s in formats.read(TRAIN, "conll2012") for _ in s.predicates]
    results = {}
    for system, batches in (("stock", 25), ("ours", 60), ("ours in float32", 25)):
        # A process each, so that peak memory is that system's own.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            words, megabytes = pool.apply(measure, (system, batches))
        # Random batches differ in length, so scale to the corpus's mean.
        results[system] = (words * len(lengths) / sum(lengths), megabytes)
    speed, memory = results["stock"]
    print_table(
        ("system", "predicates a second", "ratio", "peak memory, MB"),
        ((name, f"{s:.0f}", f"{s / speed:.1f}", f"{m:.0f}") for name, (s, m) in results.items()),
    )


if __name__ == "__main__":
    main()
