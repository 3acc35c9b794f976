"""`srl label`."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from srl_plugin import formats, pretrained
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.cli import Commands
from srl_plugin.errors import SrlError, located
from srl_plugin.labelling import reporting, streaming
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.labelling.queries import Query
from srl_plugin.loading import load
from srl_plugin.results import Failure, Problem, Result
from srl_plugin.storage import files, outputs, records

_PLAIN = ("text", "lines")
# A longer line of running text is read in parts.
_LONGEST_LINE = 1 << 14


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("label", help="find the predicates and roles in text")
    add = parser.add_argument
    add("input", metavar="FILE", nargs="?", default="-", help="by default, standard input")
    add(
        "--model",
        default=pretrained.DEFAULT,
        help=f"a bundled model ({', '.join(pretrained.MODELS)}), or the path of an export or an "
        f"archive; by default, {pretrained.DEFAULT}",
    )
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
    add("--verbs-only", action="store_true", help="leave out noun and adjective predicates")
    add(
        "--predicates",
        choices=("given", "find"),
        help="for annotated input; by default a corpus's are given, and those of JSON lines found",
    )
    add("--constraints", metavar="JSON", default="{}", help='such as {"reference": "hard"}')
    add(
        "--confidence",
        metavar="P",
        type=float,
        help="leave out arguments that are less likely than this; by default, the model's own cut",
    )
    add("--threads", metavar="N", type=int, help="by default, enough for the processor")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    source = options.source or _told_source(options.input)
    on_terminal = options.output == files.STANDARD_STREAM and sys.stdout.isatty()
    target = options.target or _told_target(options.output, source, on_terminal)
    paths = _input_files(options.input, source)
    outputs.check(options.output, [*paths, pretrained.resolve(options.model)])

    is_corpus = _is_corpus(source, options.predicates)
    # A corpus is labelled in order to be scored, and scoring counts auxiliaries.
    labeller = _load(options, auxiliaries=options.auxiliaries or is_corpus)
    queries: Iterable[Query | None]
    if is_corpus:
        find_predicates = options.predicates == "find"
        sentences = formats.read(options.input, source)
        queries = (labeller.read_sentence(sentence, find_predicates) for sentence in sentences)
    else:
        queries = _read_files(labeller, paths, source)
    if not all(map(files.is_on_disk, paths)):
        queries = streaming.with_pauses(queries)

    watch = _Watch(shows_progress=sys.stderr.isatty() and not on_terminal)
    _write(watch.over(labeller.stream(queries)), options.output, target)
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


def _told_target(path: str, source: str, on_terminal: bool) -> str:
    told = formats.told_format(path)
    # Only someone who has CFN's files means that format by .json.
    if told is None or (told == "cfn" and source != "cfn"):
        return "table" if on_terminal else "srl_jsonl"
    # This refuses a format that cannot be written, before any model is loaded.
    formats.writer(told)
    return told


def _input_files(path: str, source: str) -> list[str]:
    return files.expand(path, [".txt"]) if source in _PLAIN else formats.files_of(path, source)


def _is_corpus(source: str, predicates: str | None) -> bool:
    """JSON lines are input to label, unless --predicates says that they are annotated."""
    if source == "srl_jsonl":
        return predicates is not None
    return source not in _PLAIN


def _load(options: argparse.Namespace, auxiliaries: bool) -> Labeller:
    with located("--constraints"):
        constraints = records.checked(records.parse(options.constraints), dict, "the value")
    if options.confidence is not None:
        constraints["confidence"] = options.confidence
    return load(
        options.model,
        auxiliaries=auxiliaries,
        verbs_only=options.verbs_only,
        constraints=constraints,
        threads=options.threads,
    )


def _read_files(labeller: Labeller, paths: Sequence[str], source: str) -> Iterator[Query]:
    # Offsets are into a file, so among several files a sentence's id says which.
    names_the_file = source in _PLAIN and len(paths) > 1
    for path in paths:
        for query in _read_file(labeller, path, source):
            yield replace(query, fields={"id": path, **query.fields}) if names_the_file else query


def _read_file(labeller: Labeller, path: str, source: str) -> Iterator[Query]:
    if source == "srl_jsonl":
        for place, value in records.read_records(path):
            yield labeller.read_json(value, place)
    elif source == "lines":
        for number, line in files.numbered_lines(path):
            yield labeller.read_json({"sentence": line}, f"{path}:{number}")
    else:
        yield from labeller.read_document(files.text_parts(path, _LONGEST_LINE), path)


def _write(results: Iterable[Result], path: str, target: str) -> None:
    if target == "srl_jsonl":
        outputs.write_chunks((records.dump(result.to_json()) + "\n" for result in results), path)
        return
    outcomes = (outcome for result in results for outcome in result.outcomes)
    if target in ("csv", "html"):
        # These number the sentences, so a blank or failed one keeps its place.
        sentences = (_placeholder_if_failed(outcome) for outcome in outcomes)
    else:
        sentences = (
            outcome for outcome in outcomes if isinstance(outcome, Sentence) and outcome.words
        )
    formats.write(sentences, path, target)


def _placeholder_if_failed(outcome: Sentence | Failure) -> Sentence:
    if isinstance(outcome, Failure):
        return Sentence((), id=f"error: {outcome.message}")
    return outcome


class _Watch:
    """Tells standard error of progress and of each problem."""

    def __init__(self, shows_progress: bool) -> None:
        self._shows_progress = shows_progress
        self.has_failed = False

    def over(self, results: Iterable[Result]) -> Iterator[Result]:
        from tqdm import tqdm

        def tell(problem: Problem) -> None:
            self.has_failed |= problem.kind == "error"
            tqdm.write(str(problem), file=sys.stderr)

        with tqdm(unit=" sentences", disable=not self._shows_progress, delay=0.5) as progress:
            for result in results:
                reporting.report(result, tell)
                progress.update(len(result.outcomes))
                yield result
