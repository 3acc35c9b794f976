"""`srl score --report`."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from srl_plugin.annotation import bio
from srl_plugin.annotation.roles import VERB
from srl_plugin.annotation.sentence import Argument, Predicate
from srl_plugin.pages.drawing import Row
from srl_plugin.pages.legend import Legend
from srl_plugin.pages.viewer import template
from srl_plugin.scoring.analysis import MISSED, OTHER, WRONG_SENSE, Analysis, Mistake
from srl_plugin.scoring.evaluation import Evaluation, task_of_scorer

# More would make a page that a browser is slow to open. The page says if there are more.
MOST_MISTAKES = 5000
_CONFUSED_ROLES = 12
# An oracle edit is named for the cure, and a reader looks for the error.
_KIND_NAMES = {
    "fix label": "wrong role",
    "move core argument": "misplaced argument",
    "merge spans": "argument cut in two",
    "split span": "two arguments as one",
    "fix boundary": "wrong boundaries",
    "drop span": "extra argument",
    "add span": "missed argument",
    OTHER: "other wrong span",
    WRONG_SENSE: "wrong sense",
    MISSED: "missed predicate",
}


def write(
    names: tuple[str, str], evaluation: Evaluation, figures: Mapping[str, Any]
) -> Iterator[str]:
    """The report's page, for the gold and the predicted file's names and what --json prints."""
    analysis = evaluation.analysis
    assert analysis is not None
    by_size = sorted(analysis.confusion, key=lambda role: -analysis.confusion[role].total())
    confused = sorted(by_size[:_CONFUSED_ROLES])
    mistakes = analysis.mistakes
    drawn = (predicate for mistake in mistakes for predicate in (mistake.gold, mistake.predicted))
    return template("report.html").generate(
        names=names,
        views=evaluation.scorer.views(),
        roles=sorted(evaluation.scorer.roles().items(), key=lambda item: -item[1].gold),
        figures=figures,
        scorer=evaluation.scorer,
        frames=evaluation.frame_analysis,
        # A system that only identifies frames has made no error of roles.
        has_roles=not evaluation.frame_analysis or evaluation.scorer.overall().predicted > 0,
        is_by_spans=task_of_scorer(evaluation.scorer) == "spans",
        analysis=analysis,
        confused=confused,
        confusions=_confusions(analysis, confused),
        confusion_name=_confusion_name,
        kinds={_KIND_NAMES[kind]: count for kind, count in analysis.kinds.most_common()},
        kind_names=_KIND_NAMES,
        wrong_roles=sorted({role for mistake in mistakes for _, role in mistake.errors}),
        roles_drawn=Legend(filter(None, drawn)),
        mistakes=(
            (mistake, _rows(mistake, analysis), _errors(mistake, confused)) for mistake in mistakes
        ),
    )


def _confusion_name(gold: str, predicted: str | None) -> str:
    return f"{gold} → {predicted or '(missed)'}"


def _names_of_confusion(gold: str, predicted: str, confused: Collection[str]) -> list[str]:
    """Its own name, and that of its cell if the matrix counts it among the "others"."""
    is_in_others = gold in confused and predicted not in confused
    columns = [predicted, "others"] if is_in_others else [predicted]
    return [_confusion_name(gold, column) for column in columns]


def _confusions(analysis: Analysis, confused: Collection[str]) -> Counter[str]:
    counts = Counter[str]()
    for gold, row in analysis.confusion.items():
        for predicted in sorted(row.keys() - {gold}):
            for name in _names_of_confusion(gold, predicted, confused):
                counts[name] += row[predicted]
    return counts


def _errors(mistake: Mistake, confused: Collection[str]) -> list[dict[str, object]]:
    """What the page's filters choose among. The keys are the ids of their controls."""
    return [
        {
            "kind": _KIND_NAMES[kind],
            "role": role,
            "confusion": [
                name
                for roles in sorted(mistake.confusions)
                if role in roles
                for name in _names_of_confusion(*roles, confused)
            ],
        }
        for kind, role in sorted(mistake.errors)
    ]


def _rows(mistake: Mistake, analysis: Analysis) -> list[Row]:
    def marked(shown: Predicate | None, other: Predicate | None) -> list[Argument]:
        right = set(analysis.spans(other))
        wrong = [
            argument
            for argument in (shown.arguments if shown else ())
            if not right.issuperset(analysis.spans(Predicate(0, (argument,))))
        ]
        if shown and (WRONG_SENSE, VERB) in mistake.errors:
            wrong += bio.verb_spans(shown)
        return wrong

    gold, predicted = mistake.gold, mistake.predicted
    return [
        Row("gold", gold, marked(gold, predicted)),
        Row("predicted", predicted, marked(predicted, gold)),
    ]
