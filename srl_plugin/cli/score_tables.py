"""What `srl score` prints on a terminal."""

from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from srl_plugin.scoring.frames import GROUPS, FrameScorer
from srl_plugin.scoring.roles import RoleScorer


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


def print_roles(scorer: RoleScorer, task: str) -> None:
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


def print_frames(scorer: FrameScorer) -> None:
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


def print_comparison(figures: Mapping[str, float]) -> None:
    ours, other, difference, low, high = map(_percent, figures.values())
    print(f"F1 {ours} against {other}: a difference of {difference}, 95% interval {low} to {high}")
