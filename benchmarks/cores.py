"""`srl label` on one core and on all. Needs an idle Linux machine."""

import os
import subprocess
import time
from pathlib import Path

from benchmarks.labelling_speed import raw_sentences
from benchmarks.reporting import RUNS, SRL, print_table


def own_cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def scaling(copies: int) -> None:
    """On running text, over its last `copies` repeats, by when the workers have taken over."""
    texts, path = raw_sentences(), RUNS / "speed-input.txt"
    paragraphs = "".join(" ".join(texts[at : at + 4]) + "\n\n" for at in range(0, len(texts), 4))
    cores, rows = sorted(os.sched_getaffinity(0)), []
    for name, options, used, repeats in (
        ("one core", ["--threads", "1"], cores[:1], 1),
        ("threads", ["--workers", "1"], cores, 1),
        ("workers", [], cores, 8),
    ):
        path.write_text(paragraphs * (repeats + copies), "utf-8")
        command = ["taskset", "-c", ",".join(map(str, used)), *SRL, "label", str(path), *options]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process:
            marks = [
                (number, time.perf_counter(), own_cpu_seconds(process.pid))
                for number, _ in enumerate(process.stdout)
                if number % 100 == 0
            ]
        first, last = marks[len(marks) * repeats // (repeats + copies)], marks[-1]
        count, wall, cpu = (end - start for start, end in zip(first, last, strict=True))
        rows.append([name, count / wall, cpu / (wall * len(used))])
    print_table(
        ("", "sentences a second", "of one core", "the main process's share of the cores"),
        (
            [name, f"{speed:.0f}", f"{speed / rows[0][1]:.2f}", f"{share:.1%}"]
            for name, speed, share in rows
        ),
    )


def main() -> None:
    RUNS.mkdir(exist_ok=True)
    scaling(copies=4)


if __name__ == "__main__":
    main()
