"""`nlp.add_pipe("srl")`. spaCy finds this module through an entry point."""

import os
import tempfile
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import raise_error

from srl_plugin import errors, pretrained
from srl_plugin.errors import SrlError
from srl_plugin.labelling import reporting
from srl_plugin.spacy_component import extension
from srl_plugin.spacy_component.extension import SpanPredicate, SpanRole
from srl_plugin.storage import runs

if TYPE_CHECKING:
    from srl_plugin.labelling.queries import Query
    from srl_plugin.results import Result
    from srl_plugin.streaming.labeller import StreamingLabeller

__all__ = ["SpanPredicate", "SpanRole", "SrlComponent", "make_component"]

# spaCy calls it with a component's name, the component, the Docs at fault and the error.
ErrorHandler = Callable[[str, Any, list[Doc], Exception], object]


class SrlComponent:
    """Labels a Doc's own tokens, and leaves the answer in `doc._.srl` and `doc.spans["srl"]`.

    It holds a copy of its model's file, which is saved with the pipeline. In a loaded pipeline
    the model is opened on first use, since spaCy builds the component before it hands that over.
    """

    def __init__(
        self, model: str | None, options: Mapping[str, Any], meta: Mapping[str, Any], name: str
    ) -> None:
        """`options` are for `load`, and `meta` is that of the pipeline that makes the Docs."""
        self.name = name
        self._model = model or None
        self._options, self._meta = options, meta
        self._error_handler: ErrorHandler | None = None
        # Empty for a bundled model, and for a path that leads nowhere.
        self._content = b""
        if (
            model
            and not pretrained.is_bundled(model)
            and os.path.exists(path := pretrained.resolve(model))
        ):
            self._content = runs.packed(path) if os.path.isdir(path) else Path(path).read_bytes()

    @cached_property
    def _labeller(self) -> "StreamingLabeller":
        from srl_plugin.loading import load

        if not self._content:
            return load(self._model, **self._options)
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, runs.ARCHIVE)
            copy.write_bytes(self._content)
            try:
                return load(copy, **self._options)
            except SrlError as error:
                raise SrlError(str(error).replace(str(copy), str(self._model))) from None

    def open_model(self) -> None:
        """Open it now, so that a missing or damaged file is reported where it was named."""
        _ = self._labeller

    def __call__(self, doc: Doc) -> Doc:
        self._store(doc, self._labeller.stream(self._queries(doc)))
        if doc._.srl_errors:
            raise SrlError(doc._.srl_errors[0])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """Label many Docs. A sentence that fails goes to any error handler, or is warned of."""
        waiting: deque[tuple[Doc, int]] = deque()

        def queries() -> Iterator["Query"]:
            for doc in docs:
                doc_queries = self._queries(doc)
                waiting.append((doc, len(doc_queries)))
                yield from doc_queries

        results = self._labeller.stream(queries())
        for first in results:
            doc, count = waiting.popleft()
            self._store(doc, [first, *islice(results, count - 1)])
            for message in doc._.srl_errors:
                if self._error_handler:
                    self._error_handler(self.name, self, [doc], SrlError(message))
                else:
                    errors.warn(message)
            yield doc

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def _queries(self, doc: Doc) -> list["Query"]:
        """A Doc's queries: at least one, so that an empty Doc has its place among the results."""
        from srl_plugin.labelling.queries import Query
        from srl_plugin.spacy_component import sentences

        backend = self._labeller.backend
        if backend.reads_trees and doc.has_annotation("DEP") and self._knows_scheme(backend.parser):
            queries = sentences.queries_with_trees(doc, self._labeller.router)
        else:
            queries = sentences.queries_of(doc, self._labeller.router)
        return list(queries) or [Query([])]

    def _knows_scheme(self, parser: str | None) -> bool:
        """Whether the Docs' trees are of the kind that the model was trained on."""
        from srl_plugin.language import pipelines

        return not parser or pipelines.have_one_scheme(parser, self._meta)

    def _store(self, doc: Doc, results: Iterable["Result"]) -> None:
        extension.clear(doc)
        for result in results:
            for problem in result.problems:
                if problem.kind == "error":
                    extension.store_error(str(problem), doc, result.fields["char_start"])
                else:
                    reporting.warn(problem)
            for labelled in result.sentences:
                extension.store(labelled, doc)
        extension.set_span_group(doc)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        if self._model and not self._content and not pretrained.is_bundled(self._model):
            raise SrlError(f"{self._model}: no such model file to save with the pipeline")
        return self._content

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> "SrlComponent":
        self._content = content
        vars(self).pop("_labeller", None)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        content = self.to_bytes()
        Path(path).mkdir(exist_ok=True)
        if content:
            Path(path, runs.ARCHIVE).write_bytes(content)
        else:
            Path(path, runs.ARCHIVE).unlink(missing_ok=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SrlComponent":
        """Take the saved model. A pipeline of 0.1.0 has none, and uses the path in its config."""
        copy = Path(path, runs.ARCHIVE)
        return self.from_bytes(copy.read_bytes()) if copy.exists() else self

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_labeller"}


@Language.factory(
    "srl",
    assigns=["doc._.srl", "doc._.srl_errors", "doc.spans", "token.is_sent_start"],
    # It splits a Chinese clause that another language's tokeniser left whole.
    retokenizes=True,
    default_config={
        "model": None,
        "auxiliaries": False,
        "verbs_only": False,
        "names": None,
        "threads": None,
        "device": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    auxiliaries: bool,
    verbs_only: bool,
    names: str | list[str] | None,
    threads: int | None,
    device: str | int | None,
) -> SrlComponent:
    options = {
        "auxiliaries": auxiliaries,
        "verbs_only": verbs_only,
        "names": names,
        "threads": threads,
        "device": device,
    }
    component = SrlComponent(model, options, nlp.meta, name)
    if (model or names) and not _is_loading_a_pipeline():
        component.open_model()
    # spaCy passes a handler only to the components that are there when it is set.
    if nlp.default_error_handler is not raise_error:
        component.set_error_handler(nlp.default_error_handler)
    return component


def _is_loading_a_pipeline() -> bool:
    """Whether `add_pipe` was called from a config, which spaCy does not tell a factory."""
    from_config = Language.from_config.__code__
    return any(frame.f_code is from_config for frame, _ in traceback.walk_stack(None))
