"""`srl score --report`."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

from srl_plugin.annotation.sentence import Argument, Predicate
from srl_plugin.pages.drawing import Row
from srl_plugin.pages.viewer import template
from srl_plugin.scoring import oracle
from srl_plugin.scoring.analysis import MISSED, OTHER, WRONG_SENSE, Analysis, Mistake
from srl_plugin.scoring.evaluation import Evaluation

# More would make a page that a browser is slow to open. The page says if there are more.
MOST_MISTAKES = 5000
_CONFUSED_ROLES = 12


def write(
    names: tuple[str, str], evaluation: Evaluation, figures: Mapping[str, Any]
) -> Iterator[str]:
    """The report's page, for the gold and the predicted file's names and what --json prints."""
    analysis = evaluation.analysis
    assert analysis is not None
    by_size = sorted(analysis.confusion, key=lambda role: -analysis.confusion[role].total())
    errors = {error for mistake in analysis.mistakes for error in mistake.errors}
    return template("report.html").generate(
        names=names,
        # A page is for sharing, so it names files and not the folders that they are in.
        basename=os.path.basename,
        views=evaluation.scorer.views(),
        roles=sorted(evaluation.scorer.roles().items(), key=lambda item: -item[1].gold),
        figures=figures,
        scorer=evaluation.scorer,
        frames=evaluation.frame_analysis,
        # A system that only identifies frames has made no error of roles.
        has_roles=not evaluation.frame_analysis or evaluation.scorer.overall().predicted > 0,
        analysis=analysis,
        confused=sorted(by_size[:_CONFUSED_ROLES]),
        kinds=[
            k
            for k in (*oracle.EDITS, OTHER, WRONG_SENSE, MISSED)
            if any(k == kind for kind, _ in errors)
        ],
        wrong_roles=sorted({role for _, role in errors}),
        mistakes=(
            (mistake, _rows(mistake, analysis), json.dumps(sorted(mistake.errors)))
            for mistake in analysis.mistakes
        ),
    )


def _rows(mistake: Mistake, analysis: Analysis) -> list[Row]:
    def marked(shown: Predicate | None, other: Predicate | None) -> list[Argument]:
        right = set(analysis.spans(other))
        return [
            argument
            for argument in (shown.arguments if shown else ())
            if not right.issuperset(analysis.spans(Predicate(0, (argument,))))
        ]

    gold, predicted = mistake.gold, mistake.predicted
    return [
        Row("gold", gold, marked(gold, predicted)),
        Row("predicted", predicted, marked(predicted, gold)),
    ]
