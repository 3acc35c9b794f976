"""The CPU time of what `srl edit` does for its page, on a file of 50,000 sentences."""

import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path

import srl_plugin
from benchmarks.reporting import CORPORA, print_table
from srl_plugin import formats
from srl_plugin.editor.session import Session
from srl_plugin.formats import srl_jsonl

_NUM_SENTENCES, _NUM_DISTINCT, _REPEATS = 50_000, 200, 5
_CORPORA = {
    "English": (CORPORA / "ewt/conllu/dev.conllu", "conllu_srl"),
    "Chinese": (CORPORA / "zh-roles/dev.jsonl", "srl_jsonl"),
}


def write_labels(corpus: Path, form: str, path: Path) -> None:
    """The model's labels for the corpus's first sentences, over and over."""
    texts = ({"sentence": s.text} for s in islice(formats.read(corpus, form), _NUM_DISTINCT))
    results = srl_plugin.load(workers=1).pipe(texts)
    labelled = (result.sentences[0] for result in results if result.verbs)
    with open(path, "w", encoding="utf-8") as stream:
        stream.writelines(islice(cycle(srl_jsonl.write(labelled)), _NUM_SENTENCES))


def costs(path: Path) -> Iterator[tuple[str, float]]:
    """Each job's CPU seconds."""
    start = time.process_time()
    session = Session(str(path), None)
    view = session.go({})
    yield "start, and show a sentence", time.process_time() - start

    def show_next() -> None:
        view.update(session.go({**view, "step": 1, "least_sure_first": True}))

    def edit(kind: str, **fields: object) -> None:
        view.update(session.edit({**view, "kind": kind, "row": 0, **fields}))

    def propose() -> None:
        words = view["predicates"][0]["spans"][0]
        edit("delete_predicate")
        edit("add_predicate", **words)

    def accept() -> None:
        edit("accept", value=not view["accepted"])
        session.save({})

    jobs: dict[str, Callable[[], None]] = {
        "the next least sure sentence": show_next,
        "set a status": lambda: edit("status", value="future"),
        "delete a predicate, and propose it again": propose,
        "accept, and save the file": accept,
    }
    for name, job in jobs.items():
        start = time.process_time()
        for _ in range(_REPEATS):
            job()
        yield name, (time.process_time() - start) / _REPEATS


def main() -> None:
    headers, columns = [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "labels.jsonl")
        for language, (corpus, form) in _CORPORA.items():
            write_labels(corpus, form, path)
            headers.append(f"{language}, {path.stat().st_size / 1e6:.0f} MB")
            columns.append(dict(costs(path)))
    rows = ([job, *(f"{1000 * column[job]:,.0f}" for column in columns)] for job in columns[0])
    print_table(("CPU milliseconds", *headers), rows)


if __name__ == "__main__":
    main()
