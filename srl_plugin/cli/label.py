"""`srl label`."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from srl_plugin import formats
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.errors import SrlError, located
from srl_plugin.labelling import documents, streaming
from srl_plugin.labelling.labeler import Answer, Labeler, Query
from srl_plugin.loading import load
from srl_plugin.storage import files, records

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
    add(
        "--predicates",
        choices=("given", "find"),
        help="for annotated input; by default a corpus's are given, and those of JSON lines found",
    )
    add("--constraints", metavar="JSON", default="{}", help='such as {"reference": "hard"}')
    add("--threads", metavar="N", type=int, help="by default, enough for the processor")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    source = options.source or _told_source(options.input)
    on_terminal = options.output == files.STANDARD_STREAM and sys.stdout.isatty()
    target = options.target or formats.told_format(options.output)
    # Only someone who has CFN's files means that format by .json.
    if target is None or (target == "cfn" and "cfn" not in (source, options.target)):
        target = "table" if on_terminal else "srl_jsonl"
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
    is_corpus = source not in _PLAIN and (source != "srl_jsonl" or options.predicates is not None)
    labeller = load(
        options.model,
        auxiliaries=options.auxiliaries or is_corpus,
        constraints=constraints,
        threads=options.threads,
    )
    labeler = labeller.labeler
    queries: Iterable[Query | None]
    if is_corpus:
        sentences = formats.read(options.input, source)
        queries = (labeler.read_sentence(each, options.predicates == "find") for each in sentences)
    else:
        queries = (
            # Offsets are into a file, so among several files a sentence's id says which.
            each._replace(fields={"id": path, **each.fields})
            if source in _PLAIN and len(paths) > 1
            else each
            for path in paths
            for each in _queries(labeler, path, source)
        )
    if not all(map(files.is_on_disk, paths)):
        queries = streaming.with_pauses(queries)
    watch = _Watch(shows_progress=sys.stderr.isatty() and not on_terminal)
    answers = watch.over(streaming.in_order(labeler.answer, queries, labeller.threads))
    if target == "srl_jsonl":
        files.write_chunks((records.dump(each.record) + "\n" for each in answers), options.output)
    else:
        formats.write(_sentences(answers, target), options.output, target)
    return 1 if watch.has_failed else 0


def _told_source(path: str) -> str:
    told = formats.told_format(path)
    if told is None:
        return "text"
    names = files.expand(path, [""]) if os.path.isdir(path) else []
    if told not in formats.READABLE or any(files.plain_name(n).endswith(".txt") for n in names):
        raise SrlError(f"{path}: this holds {told}; to read text here, give --from text or lines")
    if told == "cfn":
        _, first = next(records.read_records(formats.files_of(path, told)[0]), ("", None))
        return told if isinstance(first, dict) and "target" in first else "srl_jsonl"
    return told


def _queries(labeler: Labeler, path: str, source: str) -> Iterator[Query]:
    if source == "srl_jsonl":
        # A byte that is not UTF-8 is then an error in its own line only.
        for place, value in records.read_records(path, keeps_bad_bytes=True):
            yield labeler.read(value, place)
    elif source == "lines":
        for number, line in files.numbered_lines(path):
            yield labeler.read({"sentence": line}, f"{path}:{number}")
    else:
        lines = files.text_lines(path, longest=1 << 14)
        yield from documents.queries_of(lines, labeler.splitter(), path)


def _sentences(answers: Iterable[Answer], target: str) -> Iterator[Sentence]:
    """In CSV and HTML, a blank or failed sentence keeps its place, and so its number."""
    keeps_places = target in ("csv", "html")
    for query, results, _ in answers:
        for result in results:
            if isinstance(result, SrlError):
                yield from [Sentence((), id=f"error: {result}")] * keeps_places
            elif result.words or keeps_places:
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
