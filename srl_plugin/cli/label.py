"""`srl label`."""

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import srl_plugin
from srl_plugin import formats, pretrained
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.cli import Commands, add_file_options, label_formats, resuming
from srl_plugin.cli.label_formats import PLAIN
from srl_plugin.errors import SrlError, located, printable
from srl_plugin.garbage import rare_collections
from srl_plugin.labelling import reporting, streaming
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.labelling.queries import Query
from srl_plugin.loading import load
from srl_plugin.results import Failure, Problem, Result
from srl_plugin.storage import files, outputs, records
from srl_plugin.storage.records import Record

# No result depends on these options. The input and the model count by their content.
_NOT_OF_THE_JOB = {
    "input",
    "model",
    "output",
    "resume",
    "lossy",
    "threads",
    "run",
    "guesses_source",
}
# A longer line of running text is read in parts.
_LONGEST_LINE = 1 << 14


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("label", help="find the predicates and roles in text")
    add = parser.add_argument
    add("input", metavar="FILE", nargs="?", default="-", help="by default, standard input")
    add(
        "--model",
        help=f"a bundled model ({', '.join(pretrained.MODELS)}), or the path of an export or an "
        f"archive; by default, {pretrained.DEFAULT}, for all but text that is plainly in another "
        "language",
    )
    add(
        "--from",
        dest="source",
        choices=(*PLAIN, *formats.READABLE),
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
    add("--resume", action="store_true", help="go on from what an interrupted run left of OUT")
    add_file_options(parser)
    parser.set_defaults(run=run)


@rare_collections()
def run(options: argparse.Namespace) -> int:
    output = options.output
    on_terminal = output == files.STANDARD_STREAM and sys.stdout.isatty()
    _settle(options, on_terminal)
    paths = label_formats.input_files(options.input, options.source)
    outputs.check(output, [*paths, pretrained.resolve(options.model)])
    if options.resume and outputs.is_stream(output):
        raise SrlError("--resume needs the interrupted run's -o FILE")

    labeller = _load(options)
    queries: Iterable[Query | None] = _read(labeller, paths, options)
    if not all(map(files.is_on_disk, paths)):
        queries = streaming.with_pauses(queries)
    watch = _Watch(shows_progress=sys.stderr.isatty() and not on_terminal)

    if outputs.is_stream(output):
        results = watch.over(labeller.stream(queries))
        if options.target == "srl_jsonl":
            outputs.write_chunks((records.dump(one.to_json()) + "\n" for one in results), output)
        else:
            _write(_outcomes(results), options)
        return int(watch.has_failed)

    with resuming.PartialOutput(output, _job(options, paths), options.resume) as partial:
        results = watch.over(labeller.stream(queries, skip=partial.num_kept))
        if options.target == "srl_jsonl":
            for result in results:
                partial.keep(result)
            partial.become_output()
        else:
            kept = partial.kept_outcomes(_read(labeller, paths, options))
            _write(chain(kept, _outcomes(map(partial.keep, results))), options)
    return int(watch.has_failed or partial.has_kept_errors)


def _settle(options: argparse.Namespace, on_terminal: bool) -> None:
    """Fill in the options whose defaults depend on others."""
    options.encoding = files.encoding_name(options.encoding)
    options.guesses_source = options.source is None
    options.names_model = options.model is not None
    options.model = options.model if options.names_model else pretrained.DEFAULT
    if options.source is None:
        options.source = label_formats.told_source(options.input, options.encoding, options.output)
    if options.target is None:
        options.target = label_formats.told_target(
            options.output, options.input, options.source, on_terminal
        )
    options.lossy |= label_formats.answers_in_heads(options.input, options.source, options.target)
    # A corpus is labelled in order to be scored, and scoring counts auxiliaries.
    options.auxiliaries |= label_formats.is_corpus(options.source, options.predicates)
    options.auxiliaries |= not formats.marks_left_out(options.target)


def _job(options: argparse.Namespace, paths: Sequence[str]) -> Record:
    digests = resuming.digests(paths)
    return {
        # Among several files, the names are in the output.
        "input": digests and [*digests, *(paths if len(paths) > 1 else ())],
        "model": resuming.digests(files.expand(pretrained.resolve(options.model), [""])),
        "options": {
            key: value for key, value in vars(options).items() if key not in _NOT_OF_THE_JOB
        },
        "version of srl_plugin": srl_plugin.__version__,
    }


def _load(options: argparse.Namespace) -> Labeller:
    with located("--constraints"):
        constraints = records.checked(records.parse(options.constraints), dict, "the value")
    if options.confidence is not None:
        constraints["confidence"] = options.confidence
    return load(
        options.model if options.names_model else None,
        auxiliaries=options.auxiliaries,
        verbs_only=options.verbs_only,
        constraints=constraints,
        threads=options.threads,
    )


def _read(labeller: Labeller, paths: Sequence[str], options: argparse.Namespace) -> Iterator[Query]:
    source, encoding = options.source, options.encoding
    if label_formats.is_corpus(source, options.predicates):
        for sentence in formats.read(options.input, source, encoding=encoding):
            yield labeller.read_sentence(sentence, options.predicates == "find")
        return
    # Offsets are into a file, so among several files a sentence's id says which.
    names_the_file = source in PLAIN and len(paths) > 1
    for path in paths:
        for query in _read_file(labeller, path, options):
            yield replace(query, fields={"id": path, **query.fields}) if names_the_file else query


def _read_file(labeller: Labeller, path: str, options: argparse.Namespace) -> Iterator[Query]:
    source, encoding = options.source, options.encoding
    if source == "srl_jsonl":
        for place, value in records.read_records(path, encoding):
            yield labeller.read_json(value, place)
    elif source == "lines":
        for number, line in files.lines_or_errors(path, encoding):
            value = line if isinstance(line, SrlError) else {"sentence": line}
            yield labeller.read_json(value, f"{path}:{number}")
    else:
        parts = files.text_parts(path, _LONGEST_LINE, encoding)
        if options.guesses_source and not files.is_on_disk(path):
            parts = label_formats.checked_prose(parts, path)
        yield from labeller.read_document(parts, path, encoding)


def _outcomes(results: Iterable[Result]) -> Iterator[Sentence | Failure]:
    return (outcome for result in results for outcome in result.outcomes)


def _write(outcomes: Iterable[Sentence | Failure], options: argparse.Namespace) -> None:
    if options.target in ("csv", "html"):
        # These number the sentences, so a blank or failed one keeps its place.
        sentences = (_placeholder_if_failed(outcome) for outcome in outcomes)
    else:
        sentences = (
            outcome for outcome in outcomes if isinstance(outcome, Sentence) and outcome.words
        )
    formats.write(sentences, options.output, options.target, lossy=options.lossy)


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
            tqdm.write(printable(str(problem)), file=sys.stderr)

        with tqdm(unit=" sentences", disable=not self._shows_progress, delay=0.5) as progress:
            for result in results:
                reporting.report(result, tell)
                progress.update(len(result.outcomes))
                yield result
