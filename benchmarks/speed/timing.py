"""Times a command, a call or the server of the package in some folder."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from benchmarks import serving
from benchmarks.reporting import SRL
from benchmarks.speed import calls

Key = TypeVar("Key", bound=Hashable)


class Timing(NamedTuple):
    """In seconds. The time for all sentences leaves out starting and loading the model."""

    one: float
    all: float
    cpu_of_all: float


class Run(NamedTuple):
    first_line: float
    seconds: float
    cpu_seconds: float


def _environment(folder: Path) -> dict[str, str]:
    return {**os.environ, "PYTHONPATH": str(folder)}


def run(arguments: Sequence[str | Path], folder: Path, program: Sequence[str] = SRL) -> Run:
    start, cpu_start = time.perf_counter(), sum(os.times()[2:4])
    with subprocess.Popen(
        [*program, *arguments],
        cwd=folder,
        env=_environment(folder),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        process.stdout.readline()
        first_line = time.perf_counter() - start
        process.stdout.read()
    if process.returncode:
        sys.exit(f"in {folder}, this failed: srl {' '.join(map(str, arguments))}")
    return Run(first_line, time.perf_counter() - start, sum(os.times()[2:4]) - cpu_start)


def of_command(inputs: Sequence[Path], options: Sequence[str | Path], folder: Path) -> Timing:
    """Of `srl label` on a file of one sentence, and on one of all."""
    one, many = (run(["label", path, *options], folder) for path in inputs)
    return Timing(one.seconds, many.seconds - one.seconds, many.cpu_seconds - one.cpu_seconds)


def of_call(way: str, language: str, texts: Path, folder: Path) -> Timing:
    command = [sys.executable, calls.__file__, way, language, texts]
    return Timing(*json.loads(subprocess.check_output(command, env=_environment(folder))))


def of_server(texts: Sequence[str], folder: Path) -> Timing:
    """With 32 clients."""
    with serving.server(folder) as server:
        ask = partial(serving.latencies_of, server.port)
        ask(texts[:1], 1)
        cpu_start, seconds = server.cpu_seconds(), calls.seconds_of(ask, texts, 32)
        cpu_seconds = server.cpu_seconds() - cpu_start
        singles = ask(texts[:: len(texts) // calls.NUM_SINGLES], 1)
    return Timing(statistics.median(singles), seconds, cpu_seconds)


def medians(
    measures: Mapping[Key, Callable[[], Sequence[float]]], num_rounds: int
) -> dict[Key, list[float]]:
    """Of each of a measure's figures. The measures take turns, since a machine's speed drifts."""
    rounds = [{key: measure() for key, measure in measures.items()} for _ in range(num_rounds)]
    by_key = {key: zip(*(figures[key] for figures in rounds), strict=True) for key in measures}
    return {key: list(map(statistics.median, columns)) for key, columns in by_key.items()}
