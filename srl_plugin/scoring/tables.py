"""Scores as tables for a terminal."""

from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from srl_plugin.scoring.evaluation import task_of_scorer
from srl_plugin.scoring.frames import GROUPS, FrameParseScorer, FrameScorer
from srl_plugin.scoring.roles import RoleScorer
from srl_plugin.scoring.scorer import Scorer
from srl_plugin.scoring.tally import Tally


def percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}"


def print_table(headers: Sequence[str], *sections: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for number, header in enumerate(headers):
        table.add_column(header, justify="right" if number else "left", overflow="fold")
    for rows in sections:
        for row in rows:
            # A role is the user's text, and never rich's markup.
            table.add_row(*(Text(str(cell)) for cell in row))
        table.add_section()
    Console().print(table)


def print_scores(scorer: Scorer) -> None:
    if isinstance(scorer, FrameScorer):
        _print_frames(scorer)
    elif isinstance(scorer, RoleScorer):
        _print_roles(scorer)
    else:
        print_metrics(scorer.summary() | scorer.details())


def print_metrics(metrics: Mapping[str, object]) -> None:
    print_table(("metric", "value"), metrics.items())


def _print_tallies(heading: str, *sections: Mapping[str, Tally]) -> None:
    rows = (
        [
            (name, tally.correct, tally.predicted, tally.gold)
            + tuple(map(percent, (tally.precision, tally.recall, tally.f1)))
            for name, tally in tallies.items()
        ]
        for tallies in sections
    )
    print_table((heading, "correct", "predicted", "gold", "precision", "recall", "F1"), *rows)


def _print_roles(scorer: RoleScorer) -> None:
    task = task_of_scorer(scorer)
    _print_tallies(task, scorer.views(), scorer.roles())
    counted = "all their roles" if task == "spans" else "their sense and all their roles"
    print(f"Predicates with {counted} right: {percent(scorer.perfect.recall)}%")
    if events := scorer.events.views():
        _print_tallies("events", events)


def _print_frames(scorer: FrameScorer) -> None:
    rows = [
        (
            group,
            scorer.frames[group].gold,
            percent(scorer.frames[group].recall),
            percent(scorer.baseline[group].recall) if scorer.has_baseline else "-",
        )
        for group in (GROUPS if scorer.has_baseline else ["all"])
    ]
    print_table(("targets", "count", "accuracy", "commonest frame"), rows)
    print(f"Accuracy, averaged over target words: {percent(scorer.accuracy_by_word())}%")
    if scorer.is_chinese:
        names = ("task 1, frames", "task 2, spans", "task 3, roles", "weighted total")
        print_table(("CCL", "score"), zip(names, map(percent, scorer.ccl().values()), strict=True))
    elif isinstance(scorer, FrameParseScorer):
        views = {name: tally for name, tally in scorer.views().items() if name != "frames"}
        _print_tallies("FrameNet", views)
    if not scorer.has_baseline:
        print("For the baseline, and ambiguous and unseen targets, give --train and any --lexicon.")


def print_comparison(figures: Mapping[str, float]) -> None:
    ours, other, difference, low, high = map(percent, figures.values())
    print(f"F1 {ours} against {other}: a difference of {difference}, 95% interval {low} to {high}")
