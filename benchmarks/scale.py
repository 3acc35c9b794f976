"""Time and peak memory of `srl convert` and `srl score` on EWT, and on ten copies of it."""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.reporting import CORPORA, RUNS, print_table


def cost(*arguments: object) -> list[str]:
    command = [Path(sys.executable).parent / "srl", *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    return [f"{usage.ru_utime + usage.ru_stime:.0f}", f"{usage.ru_maxrss // 1024}"]


def main() -> None:
    gold, converted, rows = RUNS / "scale.gold_conll", RUNS / "scale.jsonl", []
    for copies in (1, 10):
        with open(gold, "wb") as stream:
            for path in sorted((CORPORA / "ewt/conll2012").iterdir()) * copies:
                stream.write(path.read_bytes())
        rows.append(
            [copies, *cost("convert", gold, converted, "--force"), *cost("score", gold, converted)]
        )
    print_table(("copies", "convert, CPU seconds", "MB", "score, CPU seconds", "MB"), rows)


if __name__ == "__main__":
    main()
