"""Time and peak memory of `srl convert` and `srl score` on EWT, and on ten copies of it."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.reporting import CORPORA, ROOT, RUNS, SRL, print_table


class Cost(NamedTuple):
    cpu_seconds: float
    megabytes: float


def cost(arguments: Sequence[str | Path], folder: Path = ROOT) -> Cost:
    """Of one command of the package in `folder`."""
    process = subprocess.Popen([*SRL, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024)


def main() -> None:
    gold, converted, rows = RUNS / "scale.gold_conll", RUNS / "scale.jsonl", []
    for copies in (1, 10):
        with open(gold, "wb") as stream:
            for path in sorted((CORPORA / "ewt/conll2012").iterdir()) * copies:
                stream.write(path.read_bytes())
        figures = *cost(["convert", gold, converted, "--force"]), *cost(["score", gold, converted])
        rows.append([copies, *map(round, figures)])
    print_table(("copies", "convert, CPU seconds", "MB", "score, CPU seconds", "MB"), rows)


if __name__ == "__main__":
    main()
