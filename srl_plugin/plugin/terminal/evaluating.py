"""`srl evaluate`: AllenNLP's evaluation, with the table of `srl score` in place of its log."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

from allennlp.data import DataLoader
from allennlp.evaluation import SimpleEvaluator
from allennlp.models import Model

from srl_plugin.plugin.models.base import SrlModel
from srl_plugin.plugin.terminal.quiet import quietly
from srl_plugin.scoring import tables

_stock_evaluate = SimpleEvaluator.__call__


@contextmanager
def with_tables() -> Iterator[None]:
    """Make any evaluation inside print a table for each of its corpora."""
    with quietly(shows_bars=True), mock.patch.object(SimpleEvaluator, "__call__", _evaluate):
        yield


def _evaluate(
    evaluator: SimpleEvaluator, model: Model, loader: DataLoader, *more: Any, **options: Any
) -> dict[str, Any]:
    scorer = model.start_scoring() if isinstance(model, SrlModel) else None
    metrics = _stock_evaluate(evaluator, model, loader, *more, **options)
    print(getattr(loader, "data_path", ""))
    if scorer is None:
        tables.print_metrics(metrics)
    else:
        tables.print_scores(scorer)
    return metrics
