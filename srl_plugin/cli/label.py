"""`srl label`."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import srl_plugin
from srl_plugin import formats, pretrained
from srl_plugin.cli import (
    Commands,
    add_file_options,
    label_files,
    label_formats,
    labeller_options,
)
from srl_plugin.cli.label_formats import PLAIN, SPREADSHEET
from srl_plugin.documents.transcripts import CUT_WARNING
from srl_plugin.errors import SrlError, printable
from srl_plugin.formats import reviewed
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.results import Diagnostic, Result
from srl_plugin.storage import files, outputs, records
from srl_plugin.storage.records import Record
from srl_plugin.streaming import chunks, resuming

# No result depends on these options. The input, the model and names count by their content.
_NOT_OF_THE_JOB = {
    "input",
    "model",
    "names",
    "output",
    "resume",
    "lossy",
    "threads",
    "workers",
    "device",
    "run",
    "guesses_source",
}


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("label", help="find the predicates and roles in text")
    add = parser.add_argument
    add("input", metavar="FILE", nargs="?", default="-", help="by default, standard input")
    add(
        "--from",
        dest="source",
        choices=(*PLAIN, SPREADSHEET, *formats.READABLE),
        help="by default as FILE's name tells, else running text; lines is a sentence a line",
    )
    add("--text-column", metavar="NAME", help="the column of a table that holds the text")
    add(
        "--to",
        dest="target",
        choices=formats.WRITABLE,
        help="by default as OUT's name tells, else a table on a terminal, else srl_jsonl",
    )
    add("-o", "--output", metavar="OUT", default="-", help="by default, standard output")
    add(
        "--predicates",
        choices=("given", "find"),
        help="for annotated input; by default a corpus's are given, and those of JSON lines found",
    )
    add(
        "--workers",
        metavar="N",
        type=int,
        help="processes that label long input; by default one for each core, and 1 starts none",
    )
    add("--resume", action="store_true", help="go on from what an interrupted run left of OUT")
    labeller_options.add_to(parser)
    add_file_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    output = options.output
    on_terminal = output == files.STANDARD_STREAM and sys.stdout.isatty()
    _settle(options, on_terminal)
    paths = label_formats.input_files(
        options.input, options.source, options.text_column, options.encoding
    )
    outputs.check(
        output, [*paths, *pretrained.files_of(options.model), *filter(None, [options.names])]
    )
    reviewed.refuse_to_replace(output)
    if options.resume and outputs.is_stream(output):
        raise SrlError("--resume needs the interrupted run's -o FILE")

    labeller = labeller_options.labeller_of(options, options.workers)
    inputs = label_files.read(labeller, paths, options)
    is_json = options.target == "srl_jsonl"
    writer = formats.checked_writer(options.target, output, options.lossy)
    parts_of = partial(
        label_files.parts_of, render=writer.render, source=options.source, target=options.target
    )
    as_line = is_json or not outputs.is_stream(output)
    finish = partial(_finished, as_line=as_line, parts_of=None if is_json else parts_of)
    watch = _Watch(shows_progress=sys.stderr.isatty() and not on_terminal)

    if outputs.is_stream(output):
        with closing(labeller.in_order(inputs, finish)) as stream:
            if is_json:
                outputs.write_chunks((answer.line for answer in watch.over(stream)), output)
            else:
                label_files.write(_parts(watch.over(stream)), writer, output)
        return int(watch.has_failed)

    with (
        resuming.PartialOutput(output, _job(options, paths, labeller), options.resume) as kept,
        closing(labeller.in_order(inputs, finish, kept.num_kept)) as stream,
    ):
        if is_json:
            for answer in watch.over(stream):
                kept.keep(answer.line)
            kept.become_output()
        else:
            again = filter(None, label_files.read(labeller, paths, options))
            earlier = kept.kept_results(chunks.queries_in(again, labeller))
            earlier_parts = chain.from_iterable(map(parts_of, earlier))
            parts = chain(earlier_parts, _parts(watch.over(stream), kept))
            label_files.write(parts, writer, output)
    return int(watch.has_failed or kept.has_kept_errors)


class _Answer(NamedTuple):
    """As much of a result as the command needs, since a worker has to send it."""

    line: bytes
    # Of any other format than JSON lines.
    parts: list[Any]
    problems: tuple[Diagnostic, ...]
    num_sentences: int


def _finished(
    result: Result, as_line: bool, parts_of: Callable[[Result], list[Any]] | None
) -> _Answer:
    line = records.dump(result.to_json()).encode() + b"\n" if as_line else b""
    return _Answer(
        line, parts_of(result) if parts_of else [], result.problems, len(result.outcomes)
    )


def _parts(answers: Iterable[_Answer], kept: resuming.PartialOutput | None = None) -> Iterator[Any]:
    for answer in answers:
        if kept:
            kept.keep(answer.line)
        yield from answer.parts


def _settle(options: argparse.Namespace, on_terminal: bool) -> None:
    """Fill in the options whose defaults depend on others."""
    options.encoding = files.encoding_name(options.encoding)
    options.guesses_source = options.source is None
    if options.source in (None, "srl_jsonl") and options.text_column is not None:
        options.source = SPREADSHEET
    if options.source is None:
        options.source = label_formats.told_source(options.input, options.encoding, options.output)
    if (options.source == SPREADSHEET) != (options.text_column is not None):
        raise SrlError("--from csv and --text-column NAME go together")
    if options.target is None:
        options.target = label_formats.told_target(
            options.output, options.input, options.source, on_terminal
        )
    options.lossy |= label_formats.answers_in_heads(options.input, options.source, options.target)
    # A corpus is labelled in order to be scored, and scoring counts auxiliaries.
    options.auxiliaries |= label_formats.is_corpus(options.source, options.predicates)
    options.auxiliaries |= not formats.marks_left_out(options.target)


def _job(options: argparse.Namespace, paths: Sequence[str], labeller: Labeller) -> Record:
    digests = resuming.digests(paths)
    models = [
        file for path in pretrained.files_of(options.model) for file in files.expand(path, [""])
    ]
    return {
        # Among several files, the names are in the output.
        "input": digests and [*digests, *(paths if len(paths) > 1 else ())],
        "model": resuming.digests(models),
        "names": labeller.router.names.digest(),
        "options": {
            key: value for key, value in vars(options).items() if key not in _NOT_OF_THE_JOB
        },
        "version of srl_plugin": srl_plugin.__version__,
    }


class _Watch:
    """Tells standard error of progress and of each problem."""

    def __init__(self, shows_progress: bool) -> None:
        self._shows_progress = shows_progress
        self.has_failed = False

    def over(self, answers: Iterable[_Answer]) -> Iterator[_Answer]:
        from tqdm import tqdm

        last_message = None
        with tqdm(unit=" sentences", disable=not self._shows_progress, delay=0.5) as progress:
            for answer in answers:
                for problem in answer.problems:
                    self.has_failed |= problem.kind == "error"
                    # The pieces of one stretch of text share a warning.
                    if not problem.message == last_message == CUT_WARNING:
                        tqdm.write(printable(str(problem)), file=sys.stderr)
                    last_message = problem.message
                if not answer.problems:
                    last_message = None
                progress.update(answer.num_sentences)
                yield answer
