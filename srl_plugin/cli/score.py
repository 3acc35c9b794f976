"""`srl score`."""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from srl_plugin import formats
from srl_plugin.annotation import Sentence
from srl_plugin.formats import lexicon
from srl_plugin.scoring import comparison
from srl_plugin.scoring.frames import GROUPS, FrameScorer
from srl_plugin.scoring.heads import HeadScorer
from srl_plugin.scoring.roles import RoleScorer
from srl_plugin.scoring.spans import SpanScorer
from srl_plugin.senses import SenseInventory, lookup_keys


def add_to(commands: Any) -> None:
    parser = commands.add_parser("score", help="compare predictions with gold annotation")
    parser.add_argument("gold", metavar="GOLD", help="a file, folder or glob")
    parser.add_argument("predicted", metavar="PREDICTED", help="the same sentences, labelled")
    parser.add_argument("--from", dest="source", choices=formats.READABLE, help="GOLD's format")
    parser.add_argument(
        "--predicted-from",
        choices=formats.READABLE,
        help="by default as its name tells, else GOLD's",
    )
    parser.add_argument(
        "--task", choices=("spans", "heads", "frames"), help="by default, what GOLD annotates"
    )
    parser.add_argument("--train", help="for the frame baseline: the training data")
    parser.add_argument("--lexicon", help="for the frame baseline: the lexicon")
    parser.add_argument("--json", action="store_true", help="print the metrics as fractions")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    source = options.source or formats.format_of(options.gold, "--from", formats.READABLE)
    predicted_source = options.predicted_from or formats.told_format(options.predicted) or source
    task, gold = _task_of(formats.read(options.gold, source))
    task = options.task or task
    predicted = formats.read(options.predicted, predicted_source)
    scorer: FrameScorer | RoleScorer
    if task == "frames":
        scorer = FrameScorer(_inventory(options.train, options.lexicon, source))
        comparison.score_frames(scorer, gold, predicted)
    else:
        scorer = HeadScorer() if task == "heads" else SpanScorer()
        comparison.score_roles(scorer, gold, predicted)

    if options.json:
        print(json.dumps({**scorer.summary(), **scorer.details()}, indent=2))
    elif isinstance(scorer, FrameScorer):
        _print_frames(scorer)
    else:
        _print_roles(scorer, task)


def _task_of(sentences: Iterator[Sentence]) -> tuple[str, Iterable[Sentence]]:
    """What the first annotation is of, and the sentences again from their start."""
    seen = []
    for sentence in sentences:
        seen.append(sentence)
        for predicate in sentence.predicates:
            if predicate.lexical_unit:
                return "frames", chain(seen, sentences)
            if predicate.arguments:
                return "heads" if predicate.arguments[0].heads else "spans", chain(seen, sentences)
    return "frames" if any(each.sense for one in seen for each in one.predicates) else "spans", seen


def _inventory(train: str | None, lexicon_path: str | None, source: str) -> SenseInventory | None:
    if not train and not lexicon_path:
        return None
    counts = Counter(
        (key, predicate.sense)
        for sentence in (formats.read(train, formats.told_format(train) or source) if train else ())
        for predicate in sentence.predicates
        if predicate.sense
        for key in lookup_keys(sentence, predicate)
    )
    units = lexicon.read(lexicon_path).units if lexicon_path else ()
    counted = [(unit, frame, count) for (unit, frame), count in sorted(counts.items())]
    return SenseInventory(counted + [(unit, frame, 0) for unit, frame in units])


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}"


def _print_table(headers: Sequence[str], *sections: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for number, header in enumerate(headers):
        table.add_column(header, justify="right" if number else "left", overflow="fold")
    for rows in sections:
        for row in rows:
            # A role is the user's text, and never rich's markup.
            table.add_row(*(Text(str(cell)) for cell in row))
        table.add_section()
    Console().print(table)


def _print_roles(scorer: RoleScorer, task: str) -> None:
    sections = (
        [
            (name, each.correct, each.predicted, each.gold)
            + tuple(map(_percent, (each.precision, each.recall, each.f1)))
            for name, each in tallies.items()
        ]
        for tallies in (scorer.views(), scorer.roles())
    )
    _print_table((task, "correct", "predicted", "gold", "precision", "recall", "F1"), *sections)
    print(f"Predicates that are wholly right: {_percent(scorer.perfect.recall)}%")


def _print_frames(scorer: FrameScorer) -> None:
    rows = [
        (
            group,
            scorer.frames[group].gold,
            _percent(scorer.frames[group].recall),
            _percent(scorer.baseline[group].recall) if scorer.has_baseline else "-",
        )
        for group in (GROUPS if scorer.has_baseline else ["all"])
    ]
    _print_table(("targets", "count", "accuracy", "commonest frame"), rows)
    names = ("task 1, frames", "task 2, spans", "task 3, roles", "weighted total")
    _print_table(("CCL", "score"), zip(names, map(_percent, scorer.ccl().values()), strict=True))
    if not scorer.has_baseline:
        print("For the baseline, and ambiguous and unseen targets, give --train and any --lexicon.")
