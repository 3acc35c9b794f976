"""`srl_plugin.load()`: a model as a function from text to roles."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from srl_plugin import extras
from srl_plugin.errors import SrlError
from srl_plugin.joint.exported import MODEL_TYPE, ExportedModel
from srl_plugin.labelling import streaming
from srl_plugin.labelling.labeler import Answer, Backend, Labeler, Query
from srl_plugin.results import Result
from srl_plugin.storage import archives

BUNDLED = Path(__file__).parent / "pretrained" / "english.tar.gz"
# About a fifth of the work is Python's, which runs on one thread at a time.
_MOST_THREADS = 6

# Running text, one sentence's words, or a record of the JSON input.
Input = str | Sequence[str] | Mapping[str, Any]


def load(
    path: str | os.PathLike[str] | None = None,
    *,
    auxiliaries: bool = False,
    constraints: Mapping[str, Any] | None = None,
    threads: int | None = None,
) -> "Labeller":
    """Load the bundled English model, or else an export or an AllenNLP archive.

    auxiliaries: also report found predicates such as "is" in "is walking".
    constraints: penalties that override the model's, such as {"reference": "hard"}.
    threads: how many `pipe` uses. By default, one more than the processor has cores, up to 6.
    """
    if threads is not None and threads < 1:
        raise SrlError(f"threads is 1 or more, not {threads}")
    path = None if path is None else os.path.abspath(os.path.expanduser(path))
    contents = None if path is None else _export_contents(path)
    return Labeller(path, contents, auxiliaries, constraints, threads)


def _export_contents(path: str) -> dict[str, bytes] | None:
    """None for an AllenNLP archive, or the folder of a training run."""
    if os.path.isdir(path) and os.path.isfile(os.path.join(path, archives.CONFIG)):
        return None
    if not os.path.isfile(path):
        raise SrlError(f"{path}: no such model file")
    # The config comes first, so AllenNLP's weights are not unpacked here.
    config = next((each for name, each in archives.members(path) if name == archives.CONFIG), b"")
    try:
        kind = json.loads(config)["model"]["type"]
    except (KeyError, TypeError, ValueError):
        raise SrlError(f"{path}: this is no model: it has no usable {archives.CONFIG}") from None
    return dict(archives.members(path)) if kind == MODEL_TYPE else None


class Labeller:
    """Threads can share one. A pickle holds an export whole, but only the path of an archive."""

    def __init__(
        self,
        path: str | None,
        contents: dict[str, bytes] | None,
        auxiliaries: bool,
        constraints: Mapping[str, Any] | None,
        threads: int | None,
    ) -> None:
        self._arguments = (path, contents, auxiliaries, constraints, threads)
        backend: Backend
        if path is None or contents:
            place = path or str(BUNDLED)
            backend = model = ExportedModel(contents or dict(archives.members(place)), place)
            model.constraints = model.constraints.updated(constraints)
            self.threads = threads or min(_cores() + 1, _MOST_THREADS)
        else:
            module = extras.load(
                "srl_plugin.plugin.predictors.model_backend", f"the archive {path}"
            )
            backend = module.ModelBackend.from_path(path, constraints)
            # PyTorch spreads each batch over the cores itself.
            self.threads = threads or 1
        self.labeler = Labeler(backend, auxiliaries)

    def __reduce__(self) -> tuple[Any, ...]:
        return Labeller, self._arguments

    def __call__(self, text: Input) -> Result:
        """Raises an `SrlError` if any of it cannot be labelled."""
        [answer] = self.labeler.answer([self._read(text)])
        if errors := Result(answer.record).errors:
            raise SrlError(errors[0])
        return _result(answer)

    def pipe(self, texts: Iterable[Input]) -> Iterator[Result]:
        """One result for each input, in order. A failure is in its `errors`, with a warning."""
        if isinstance(texts, str | Mapping):
            raise TypeError("pipe takes many inputs; call the labeller itself on one")
        queries = (self._read(text, f"input {number}") for number, text in enumerate(texts))
        return map(_result, streaming.in_order(self.labeler.answer, queries, self.threads))

    def _read(self, text: Input, place: str = "") -> Query:
        value = _plain(text)
        if isinstance(value, str | list):
            value = {"text" if isinstance(value, str) else "words": value}
        elif not isinstance(value, dict):
            value = SrlError(f"expected a string, a list of words or a dict, not {text!r:.40}")
        return self.labeler.read(value, place)


def _plain(value: Any) -> Any:
    """As JSON would hold it. pandas and Ray hand over tuples, and NumPy's arrays and scalars."""
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, Mapping):
        return {key: each if key == "id" else _plain(each) for key, each in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def _result(answer: Answer) -> Result:
    for _, message in answer.problems():
        warnings.warn(message, stacklevel=3)
    return Result(answer.record)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
