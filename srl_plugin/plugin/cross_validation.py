"""`srl cross-validate`: each sentence is labelled by a model that never saw it."""

import os
import shlex
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from allennlp.common import Params
from allennlp.data import DatasetReader
from allennlp.models import load_archive

from srl_plugin import formats
from srl_plugin.annotation.folds import Fold
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.errors import SrlError
from srl_plugin.plugin import fold_runs
from srl_plugin.plugin.models.base import SrlModel
from srl_plugin.plugin.predictors.model_backend import ModelBackend
from srl_plugin.plugin.terminal.quiet import quietly
from srl_plugin.scoring import tables
from srl_plugin.scoring.evaluation import Evaluation, task_of_scorer
from srl_plugin.scoring.frames import FrameScorer
from srl_plugin.scoring.scorer import Scorer
from srl_plugin.streaming.labeller import StreamingLabeller

_VALIDATION_DATA = "SRL_VALIDATION_DATA_PATH"
GOLD, PREDICTIONS = "gold.jsonl", "predictions.jsonl"


class HeldOut(NamedTuple):
    """One fold's sentences, or those of all folds."""

    task: str
    gold: list[Sentence]
    predicted: list[Sentence]

    def scorer(self) -> Scorer:
        evaluation = Evaluation(self.task)
        evaluation.run(self.gold, self.predicted)
        return evaluation.scorer


def run(config: str, folder: str, num_folds: int, overrides: str, packages: Sequence[str]) -> None:
    folds = []
    for number in range(num_folds):
        fold = (number, num_folds)
        params = _fold_config(config, overrides, fold)
        model = fold_runs.trained(params, folder, fold, packages)
        with quietly(shows_bars=False):
            folds.append(_held_out(model, fold))
    pooled = HeldOut(
        folds[0].task,
        [sentence for fold in folds for sentence in fold.gold],
        [sentence for fold in folds for sentence in fold.predicted],
    )
    gold, predictions = os.path.join(folder, GOLD), os.path.join(folder, PREDICTIONS)
    formats.write(pooled.gold, gold, "srl_jsonl")
    formats.write(pooled.predicted, predictions, "srl_jsonl")
    print()
    _print_folds(folds)
    print("\nAll folds, pooled:")
    tables.print_scores(pooled.scorer())
    command = ["srl", "score", gold, predictions, "--task", pooled.task, "--report", "errors.html"]
    print(f"\nNext: {shlex.join(command)}")


def _fold_config(config: str, overrides: str, fold: Fold) -> Params:
    """The config, with the fold left out of training, the vocabulary and validation."""
    variables = {_VALIDATION_DATA: os.environ.get(_VALIDATION_DATA, "")}
    params = Params.from_file(config, overrides, variables)
    for reader in ("dataset_reader", "validation_dataset_reader"):
        if params.get(reader):
            params[reader]["leave_out"] = list(fold)
    if not params.get("validation_data_path"):
        params.pop("validation_data_path", None)
    return params


def _held_out(model_folder: str, fold: Fold) -> HeldOut:
    archive = load_archive(model_folder)
    model, config = archive.model.eval(), archive.config
    if not isinstance(model, SrlModel):
        raise SrlError(f"{model_folder}: this is no model of srl_plugin")
    settings = (config.get("validation_dataset_reader") or config["dataset_reader"]).duplicate()
    settings.update(only=list(fold), held_out=True)
    reader = DatasetReader.from_params(settings)
    instances = reader.read(config["train_data_path"])
    sentences = (instance["examples"].metadata.sentence for instance in instances)
    gold = [sentence for sentence in sentences if sentence.is_annotated and sentence.words]
    if not any(sentence.predicates for sentence in gold):
        raise SrlError(f"fold {fold[0] + 1} has no predicates to score; give fewer --folds")

    labeller = StreamingLabeller(ModelBackend(model, reader, model.constraints), auxiliaries=True)
    predicted: list[Sentence] = []
    for result in labeller.stream(map(labeller.read_sentence, gold)):
        if result.errors:
            raise SrlError(result.errors[0])
        predicted += result.sentences
    return HeldOut(task_of_scorer(model.new_scorer()), gold, predicted)


def _print_folds(folds: Sequence[HeldOut]) -> None:
    rows = [_main_scores(fold.scorer()) for fold in folds]
    columns = list(zip(*(row.values() for row in rows), strict=True))
    tables.print_table(
        ("fold", *rows[0]),
        [(number, *map(tables.percent, row.values())) for number, row in enumerate(rows, 1)],
        [
            (name, *(tables.percent(summary(column)) for column in columns))
            for name, summary in (("mean", statistics.mean), ("std. dev.", statistics.stdev))
        ],
    )


def _main_scores(scorer: Scorer) -> dict[str, float]:
    if isinstance(scorer, FrameScorer):
        pooled, by_word = scorer.frames["all"].recall, scorer.accuracy_by_word()
        return {"accuracy": pooled, "averaged over target words": by_word}
    overall = scorer.overall()
    return {"precision": overall.precision, "recall": overall.recall, "F1": overall.f1}
