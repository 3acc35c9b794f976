"""`srl label`."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from srl_plugin import formats
from srl_plugin.annotation import Sentence
from srl_plugin.errors import located
from srl_plugin.formats import files, records
from srl_plugin.labeling import documents, streaming
from srl_plugin.labeling.labeler import Answer, Labeler, Query
from srl_plugin.loading import load

_PLAIN = ("text", "lines")


def add_to(commands: Any) -> None:
    parser = commands.add_parser("label", help="find the predicates and roles in text")
    add = parser.add_argument
    add("input", metavar="FILE", nargs="?", default="-", help="by default, standard input")
    add("--model", metavar="PATH", help="an export or an archive; by default, the English model")
    add(
        "--from",
        dest="source",
        choices=(*_PLAIN, *formats.READABLE),
        help="by default as FILE's name tells, else running text; lines is a sentence a line",
    )
    add(
        "--to",
        dest="target",
        choices=formats.WRITABLE,
        help="by default as OUT's name tells, else a table on a terminal, else srl_jsonl",
    )
    add("-o", "--output", metavar="OUT", default="-", help="by default, standard output")
    add("--auxiliaries", action="store_true", help='also report "is" in "is walking", and the like')
    add("--find-predicates", action="store_true", help="in a corpus, ignore its own predicates")
    add("--constraints", metavar="JSON", default="{}", help='such as {"reference": "hard"}')
    add("--threads", metavar="N", type=int, help="by default, enough for the processor")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    source = options.source or formats.told_format(options.input)
    source = source if source in (*_PLAIN, *formats.READABLE) else "text"
    on_terminal = options.output == files.STANDARD_STREAM and sys.stdout.isatty()
    target = options.target or formats.told_format(options.output)
    target = target or ("table" if on_terminal else "srl_jsonl")
    formats.writer(target)
    paths = (
        files.expand(options.input, [".txt"])
        if source in _PLAIN
        else formats.files_of(options.input, source)
    )
    files.refuse_overwriting(options.output, [*paths, options.model or ""])
    with located("--constraints"):
        constraints = records.parse(options.constraints)
    # A corpus is labelled in order to be scored, and scoring counts auxiliaries.
    is_corpus = source not in (*_PLAIN, "srl_jsonl")
    labeller = load(
        options.model,
        auxiliaries=options.auxiliaries or is_corpus,
        constraints=constraints,
        threads=options.threads,
    )
    labeler = labeller.labeler
    queries: Iterable[Query | None] = (
        query
        for path in paths
        for query in _queries(labeler, path, source, options.find_predicates, len(paths) > 1)
    )
    if not all(map(files.is_on_disk, paths)):
        queries = streaming.with_pauses(queries)
    watch = _Watch(shows_progress=sys.stderr.isatty() and not on_terminal)
    answers = watch.over(streaming.in_order(labeler.answer, queries, labeller.threads))
    if target == "srl_jsonl":
        files.write_chunks((records.dump(each.record) + "\n" for each in answers), options.output)
    else:
        formats.write(_sentences(answers), options.output, target)
    return 1 if watch.has_failed else 0


def _queries(
    labeler: Labeler, path: str, source: str, find_predicates: bool, names_file: bool
) -> Iterator[Query]:
    if source == "srl_jsonl":
        yield from (labeler.read(value, place) for place, value in records.read_records(path))
    elif source == "lines":
        for number, line in files.numbered_lines(path):
            yield _named(labeler.read({"sentence": line}, f"{path}:{number}"), path, names_file)
    elif source == "text":
        with files.open_text(path) as stream:
            parts = iter(partial(stream.readline, 1 << 14), "")
            for query in documents.queries_of(parts, labeler.splitter(), path):
                yield _named(query, path, names_file)
    else:
        for sentence in formats.read(path, source):
            yield labeler.read_sentence(sentence, find_predicates)


def _named(query: Query, path: str, names_file: bool) -> Query:
    """Offsets are into a file, so among several files a sentence's id says which."""
    return query._replace(fields={"id": path, **query.fields}) if names_file else query


def _sentences(answers: Iterable[Answer]) -> Iterator[Sentence]:
    for query, results, _ in answers:
        for result in results:
            if isinstance(result, Sentence):
                yield replace(result, id=query.fields.get("id"), place=query.place)


class _Watch:
    """Tells standard error of progress and of each problem."""

    def __init__(self, shows_progress: bool) -> None:
        self._shows_progress = shows_progress
        self.has_failed = False

    def over(self, answers: Iterable[Answer]) -> Iterator[Answer]:
        from tqdm import tqdm

        with tqdm(unit=" sentences", disable=not self._shows_progress, delay=0.5) as progress:
            for answer in answers:
                for kind, message in answer.problems():
                    self.has_failed |= kind == "error"
                    progress.write(message, file=sys.stderr)
                progress.update(len(answer.results))
                yield answer
