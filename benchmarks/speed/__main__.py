"""Times the commands, the ways in, the features and the editor. Needs an idle machine.

The English text is MASC's, and the Chinese is that of the test sets. Each sentence is a paragraph.
"""

import argparse
import compileall
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

from benchmarks import chinese
from benchmarks.reporting import CORPORA, ROOT, print_table
from benchmarks.speed import file_types, timing
from benchmarks.speed.calls import ONE, seconds_of
from benchmarks.speed.timing import Run, Timing
from recipes.chinese.data import corpus
from srl_plugin import formats
from srl_plugin.editor.session import Session

_WITH_PYTORCH = [sys.executable, "-c", "import sys, srl_plugin.cli.main as m; sys.exit(m.main())"]
_BASELINE = "srl label"
_SENTENCES = 2000


class Benchmark:
    def __init__(self, earlier: Path, language: str, folder: Path, num_rounds: int) -> None:
        self._versions, self._language = (earlier, ROOT), language
        self._texts, self._folder, self._num_rounds = _texts(language), folder, num_rounds
        self._plain = self._inputs(".txt", lambda texts: "\n\n".join(texts).encode())

    def _inputs(self, ending: str, content_of: Callable[[Sequence[str]], bytes]) -> list[Path]:
        """A file of one sentence, and one of all."""
        paths = [self._folder / f"{name}{ending}" for name in ("one", "all")]
        for path, texts in zip(paths, ([ONE[self._language]], self._texts), strict=True):
            path.write_bytes(content_of(texts))
        return paths

    def _command(
        self, *options: str | Path, to: str = ".jsonl", inputs: Sequence[Path] = ()
    ) -> Callable[[Path], Timing]:
        output = self._folder / f"output{to}"
        return partial(timing.of_command, inputs or self._plain, [*options, "-o", output])

    def commands(self) -> None:
        """The first answer, and converting and scoring."""
        gold, converted = CORPORA / "ewt/conll2012/train.gold_conll", self._folder / "gold.jsonl"
        formats.write(formats.read(gold, "conll2012"), converted, "srl_jsonl")
        label = partial(timing.run, ["label", self._plain[0]])
        measures = {
            "the first answer": label,
            "the same, with PyTorch installed": partial(label, program=_WITH_PYTORCH),
            "srl convert": partial(timing.run, ["convert", gold, converted, "--force"]),
            "srl score": partial(timing.run, ["score", gold, converted]),
        }
        rows = []
        for name, (earlier, now) in self._of_both(measures, Run).items():
            seconds = earlier.first_line, now.first_line
            ratios = earlier.first_line / now.first_line, earlier.cpu_seconds / now.cpu_seconds
            rows.append([name, *(f"{figure:.2f}" for figure in (*seconds, *ratios))])
        print_table(("seconds", "earlier", "now", "times as fast", "by CPU time"), rows)

    def ways(self) -> None:
        """Each way in, beside the earlier checkout's and beside `srl label`."""
        measures = {
            _BASELINE: self._command(),
            "srl label, to events": self._command("--to", "events", to=".csv"),
            **{
                way: partial(timing.of_call, way, self._language, self._plain[1])
                for way in ("pipe, to events", "nlp.pipe", "Predictor")
            },
            "the server, 32 clients": partial(timing.of_server, self._texts),
        }
        timings = self._of_both(measures, Timing)
        rows = (
            [name, *self._cells(now), *_ratios(earlier, now), *_ratios(timings[_BASELINE][1], now)]
            for name, (earlier, now) in timings.items()
        )
        ratios = ("of earlier", "by CPU time", f"of {_BASELINE}", "by CPU time")
        print_table(("", "ms for one", "sentences a second", *ratios), rows)

    def features(self) -> None:
        """What the earlier checkout lacks, beside `srl label` from plain text to JSON lines."""
        names = self._folder / "names.list"
        names.write_text("\n".join(_names_in(self._texts)), "utf-8")
        measures = {
            _BASELINE: self._command(),
            "--model frames": self._command("--model", "frames"),
            "--names": self._command("--names", names),
            "to triples": self._command("--to", "triples", to=".csv"),
            "to events in Parquet": self._command(to=".parquet"),
            "to HTML": self._command(to=".html"),
            "label.table": partial(timing.of_call, "label.table", self._language, self._plain[1]),
        }
        for ending, content_of in file_types.WRITERS.items():
            options = ("--text-column=text", "--to=srl_jsonl") * (ending in file_types.TABLES)
            inputs = self._inputs(ending, content_of)
            measures[f"from {ending}"] = self._command(*options, inputs=inputs)
        here = {name: partial(measure, ROOT) for name, measure in measures.items()}
        found = timing.medians(here, self._num_rounds)
        timings = {name: Timing(*figures) for name, figures in found.items()}
        rows = (
            [name, *self._cells(now), *_ratios(timings[_BASELINE], now)]
            for name, now in timings.items()
        )
        print_table(
            ("", "ms for one", "sentences a second", f"of {_BASELINE}", "by CPU time"), rows
        )

    def editor(self) -> None:
        """What `srl edit` does for its page, once its model is loaded."""
        rows = []
        for path, count in zip(self._plain, (1, len(self._texts)), strict=True):
            labels = self._folder / f"labels-{count}.jsonl"
            timing.run(["label", path, "-o", labels], ROOT)
            session = Session(str(labels), None)
            # The first loads the model.
            _, *rounds = (_editor_seconds(session) for _ in range(self._num_rounds + 1))
            columns = zip(*rounds, strict=True)
            rows.append([count, *(f"{1000 * statistics.median(times):.1f}" for times in columns)])
        print_table(("sentences", "ms to open", "to show a sentence", "to edit", "to save"), rows)

    def _of_both(self, measures: dict[str, Callable], kind: type) -> dict[str, list]:
        """Each measure's medians for the earlier checkout, and for this one."""
        turns = {
            (name, version): partial(measure, version)
            for name, measure in measures.items()
            for version in self._versions
        }
        found = timing.medians(turns, self._num_rounds)
        return {
            name: [kind(*found[name, version]) for version in self._versions] for name in measures
        }

    def _cells(self, figures: Timing) -> list[str]:
        return [f"{1000 * figures.one:.1f}", f"{len(self._texts) / figures.all:,.0f}"]


def _texts(language: str) -> list[str]:
    if language == "zh":
        sentences = [*chinese.news(), *corpus(CORPORA / "zh-roles", "test"), *chinese.srl4il()]
        return [sentence.text for sentence in sentences]
    masc = list(formats.read(CORPORA / "masc/half.gold_conll", "conll2012"))
    return [sentence.text for sentence in masc[:: len(masc) // _SENTENCES][:_SENTENCES]]


def _ratios(baseline: Timing, other: Timing) -> list[str]:
    """Of the rates, so that more is faster."""
    return [f"{baseline.all / other.all:.2f}", f"{baseline.cpu_of_all / other.cpu_of_all:.2f}"]


def _names_in(texts: Sequence[str]) -> list[str]:
    pairs = (pair for text in texts for pair in pairwise(text.split()[1:]))
    return sorted({" ".join(pair) for pair in pairs if all(map(str.istitle, pair))})


def _editor_seconds(session: Session) -> list[float]:
    opening, showing = seconds_of(Session, session.file.path, None), seconds_of(session.go, {})
    view = session.go({})
    editing = seconds_of(session.edit, {**view, "kind": "accept", "value": not view["accepted"]})
    return [opening, showing, editing, seconds_of(session.save, {})]


def main() -> None:
    parts = ("commands", "ways", "features", "editor")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="the folder of an earlier version")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--rounds", type=int, default=3, help="a figure is the median of so many")
    parser.add_argument("--language", choices=list(ONE), default="en")
    options = parser.parse_args()
    # As `pip install` does.
    for checkout in (options.checkout, ROOT):
        compileall.compile_dir(checkout / "srl_plugin", quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(
            options.checkout.absolute(), options.language, Path(folder), options.rounds
        )
        for part in options.parts:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
