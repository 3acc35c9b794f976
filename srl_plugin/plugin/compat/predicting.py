"""Keeps `allennlp predict` and `allennlp evaluate` from harming files.

Both empty their output before they read, and `predict` writes in the locale's encoding.
"""

import argparse
import codecs
import inspect
import json
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Optional

from allennlp.commands import evaluate, predict
from allennlp.common.file_utils import cached_path

from srl_plugin.errors import SrlError
from srl_plugin.storage import files, outputs

# For our own predictor, where the user gives none and the input is not typed line by line.
BATCH_SIZE = 2048

_stock_get_predictor = predict._get_predictor
_stock_evaluate = evaluate.evaluate_from_archive

# Each output of `evaluate`: its option, and the --auto-names choice and ending that replace it.
_EVALUATION_OUTPUTS = (
    ("metrics_output_file", "METRICS", ".outputs"),
    ("predictions_output_file", "PREDS", ".preds"),
)


def get_predictor(options: argparse.Namespace) -> Any:
    inputs = [options.input_file, options.archive_file, options.weights_file or ""]
    if options.output_file:
        outputs.check(options.output_file, inputs)
    outputs.check(files.STANDARD_STREAM, inputs)
    predictor = _stock_get_predictor(options)
    # AllenNLP has parsed its options before it loads any plugin, so its default cannot be changed.
    is_default = options.batch_size == 1 and not any(word.startswith("--b") for word in sys.argv)
    if (
        is_default
        and hasattr(predictor, "read_lines")
        and (files.is_on_disk(options.input_file) or options.use_dataset_reader)
    ):
        options.batch_size = BATCH_SIZE
    return predictor


class _Output:
    """Text for a stream that stays open when AllenNLP closes its output."""

    def __init__(self, stream: Any) -> None:
        self.write = codecs.getwriter("utf-8")(stream, "backslashreplace").write
        self.close = stream.flush


class PredictManager(predict._PredictManager):
    """Writes predictions as UTF-8, to a file that appears only when it is whole."""

    def __init__(self, predictor: Any, input_file: str, output_file: Optional[str], *rest: Any):
        super().__init__(predictor, input_file, None, *rest)
        self._output_path = output_file

    def _get_json_data(self) -> Iterator[Any]:
        if not hasattr(self._predictor, "read_lines"):
            return super()._get_json_data()
        is_url = "://" in self._input_file
        return self._predictor.read_lines(
            cached_path(self._input_file) if is_url else self._input_file
        )

    def run(self) -> None:
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        with ExitStack() as stack:
            if self._output_path is not None:
                stream = stack.enter_context(outputs.open_output(self._output_path))
                self._output_file = _Output(stream)
            super().run()
        if getattr(self._predictor, "has_only_failed", False):
            print("no line could be labelled", file=sys.stderr)
            sys.exit(1)


def evaluate_from_archive(*arguments: Any, **named: Any) -> Any:
    """Evaluate into scratch files, and replace each output once all are whole."""
    options = inspect.signature(_stock_evaluate).bind(*arguments, **named).arguments
    corpora = _corpora(options["input_file"])
    inputs = [str(options["archive_file"]), options.get("weights_file") or "", *corpora]
    auto_names = options.pop("auto_names", "NONE")
    with tempfile.TemporaryDirectory() as folder:
        scratch_of: dict[str, Path] = {}
        for option, choice, ending in _EVALUATION_OUTPUTS:
            if options.get(option) is None:
                continue
            paths = str(options[option]).split(",")
            if auto_names in (choice, "ALL"):
                paths = [str(Path(corpus).with_suffix(ending)) for corpus in corpora]
            for path in paths:
                outputs.check(path, inputs)
                if path in scratch_of:
                    raise SrlError(f"{path}: this is named for two outputs; name another file")
                scratch_of[path] = Path(folder, str(len(scratch_of)))
            options[option] = ",".join(str(scratch_of[path]) for path in paths)
        metrics = _stock_evaluate(**options)
        for path, scratch in scratch_of.items():
            with scratch.open("rb") as lines:
                outputs.write_chunks(lines, path)
    return metrics


def _corpora(input_file: str) -> list[str]:
    """The corpora to evaluate on, given as JSON values or as names with commas between them."""
    try:
        return list(map(str, json.loads(f"[{input_file}]")))
    except json.JSONDecodeError:
        return str(input_file).split(",")


def patch() -> None:
    predict._get_predictor = get_predictor
    predict._PredictManager = PredictManager
    evaluate.evaluate_from_archive = evaluate_from_archive
