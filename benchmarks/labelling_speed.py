"""The rate of `srl label`, for the other benchmarks."""

import subprocess
import time
from collections.abc import Sequence

from benchmarks.reporting import CORPORA, ROOT, RUNS, SRL
from srl_plugin import formats


def raw_sentences() -> list[str]:
    return [
        sentence.text for sentence in formats.read(CORPORA / "ewt/conllu/test.conllu", "conllu_srl")
    ]


def command_rate(texts: Sequence[str]) -> float:
    """Sentences a second from a file to JSON lines, from the first answer to the last."""
    path = RUNS / "speed-input.txt"
    path.write_text("".join(text + "\n" for text in texts), "utf-8")
    command = [*SRL, "label", str(path), "--from", "lines"]
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        times = [time.perf_counter() for _ in process.stdout]
    return (len(times) - 1) / (times[-1] - times[0])
