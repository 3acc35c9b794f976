"""The commands beside an earlier checkout's, and on one core. Needs an idle Linux machine."""

import argparse
import compileall
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import scale
from benchmarks.labelling_speed import command_rate, first_answer_seconds, raw_sentences
from benchmarks.reporting import CORPORA, ROOT, RUNS, SRL, print_table
from srl_plugin import formats

# This and `SRL` run the package of the folder that they are started in.
_WITH_PYTORCH = [sys.executable, "-c", "import sys, srl_plugin.cli.main as m; sys.exit(m.main())"]


def genres() -> Iterator[tuple[str, Sequence[str]]]:
    yield "web text (EWT)", raw_sentences() * 2
    masc = formats.read(CORPORA / "masc/half.gold_conll", "conll2012")
    yield "letters, guides, debate (MASC)", [sentence.text for sentence in masc][::2][:3000]
    [gum] = (CORPORA / "segmentation").glob("*.conllu")
    yield "many genres (GUM)", [sentence.text for sentence in formats.read(gum, "conllu_srl")]
    whole = formats.read(CORPORA / "ewt/conllu", "conllu_srl")
    yield "all of EWT", [sentence.text for sentence in whole]


def cpu_seconds(arguments: Sequence[str], folder: Path) -> float:
    return scale.cost(arguments, folder).cpu_seconds


def against(checkout: Path, num_rounds: int) -> None:
    # As `pip install` does.
    for folder in (checkout, ROOT):
        compileall.compile_dir(folder / "srl_plugin", quiet=1)
    gold, converted = str(CORPORA / "ewt/conll2012"), RUNS / "speed-converted.jsonl"
    formats.write(formats.read(gold, "conll2012"), converted, "srl_jsonl")
    measures = {
        **{f"sentences a second, {name}": partial(command_rate, texts) for name, texts in genres()},
        "seconds to the first answer": partial(first_answer_seconds, SRL),
        "the same, with PyTorch installed": partial(first_answer_seconds, _WITH_PYTORCH),
        "CPU seconds of srl convert": partial(
            cpu_seconds, ["convert", gold, "-", "--from=conll2012", "--to=srl_jsonl"]
        ),
        "CPU seconds of srl score": partial(
            cpu_seconds, ["score", gold, str(converted), "--from=conll2012"]
        ),
    }
    rows = []
    for name, measure in measures.items():
        # In turns, since the machine's speed drifts.
        rounds = [(measure(checkout), measure(ROOT)) for _ in range(num_rounds)]
        earlier, now = map(statistics.median, zip(*rounds, strict=True))
        rows.append([name, f"{earlier:.3g}", f"{now:.3g}", f"{now / earlier:.2f}"])
    print_table(("", "earlier", "now", "ratio"), rows)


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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, nargs="?", help="without it, one core and all")
    parser.add_argument("--rounds", type=int, default=3, help="the median of this many counts")
    options = parser.parse_args()
    RUNS.mkdir(exist_ok=True)
    against(options.checkout, options.rounds) if options.checkout else scaling(copies=4)


if __name__ == "__main__":
    main()
