"""Speed and memory of the dependency-path model on parsed sentences. Needs an idle machine."""

import itertools
import resource
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
from more_itertools import chunked

from benchmarks import harness
from benchmarks.dependency_path import DATA, model
from benchmarks.reporting import print_table
from srl_plugin import formats
from srl_plugin.plugin.models.dependency_path.path_encoder import PathEncoder
from srl_plugin.storage.records import Record
from tests.plugin.models.dependency_path.per_pair_paths import last_states

BATCH = 256
LONG_RUN = 100_000


def lines_of(split: str) -> list[Record]:
    return [
        {name: list(getattr(sentence, name)) for name in ("words", "pos", "heads", "deps")}
        for sentence in formats.read(DATA["english"][split], "conll2009")
    ]


def labelled(predictor: Any, lines: Iterable[Record]) -> Iterator[str]:
    for batch in chunked(lines, BATCH):
        yield from map(predictor.dump_line, predictor.predict_batch_json(batch))


def rate(predictor: Any, lines: list[Record]) -> float:
    start = time.perf_counter()
    count = sum(1 for _ in labelled(predictor, lines))
    return count / (time.perf_counter() - start)


def per_pair(
    encoder: PathEncoder, words: Any, relations: Any, forest: Any, starts: Any, steps: Any
) -> Any:
    paths = (
        forest.climbs([start]).words[: up + 1] for start, up in zip(starts, steps, strict=True)
    )
    return torch.stack([last_states(encoder, words, relations, path) for path in paths])


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def main() -> None:
    predictor, test = harness.predictor_of(model("english")), lines_of("test")
    rate(predictor, test[:BATCH])
    speed, sample = rate(predictor, test), test[::16]
    batched = rate(predictor, sample)
    with patch.object(PathEncoder, "forward", per_pair):
        ratio = batched / rate(predictor, sample)

    # Each sentence ends in a word of its own, so that any cache of strings keeps growing.
    stream = (
        {**line, "words": [*line["words"][:-1], f"word{number}"]}
        for number, line in zip(range(LONG_RUN), itertools.cycle(lines_of("train")))
    )
    memory = [
        (count, f"{resident_megabytes():.0f}")
        for count, _ in enumerate(labelled(predictor, stream), 1)
        if count % 20_000 == 0
    ]
    print_table(("sentences", "resident MB"), memory)
    print(f"Batched paths are {ratio:.0f} times as fast as one LSTM call per pair")
    print(f"Sentences a second: {speed:.0f}")


if __name__ == "__main__":
    main()
