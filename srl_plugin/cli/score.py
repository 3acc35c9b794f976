"""`srl score`."""

import argparse
import json
import os
from collections.abc import Iterable, Iterator
from itertools import chain

from srl_plugin import errors, formats
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.cli import Commands, unknown_format
from srl_plugin.errors import SrlError
from srl_plugin.formats import choosing, lexicon
from srl_plugin.language.table import ENGLISH
from srl_plugin.scoring import report
from srl_plugin.scoring.evaluation import Evaluation
from srl_plugin.senses.counting import SenseCounts
from srl_plugin.senses.inventory import SenseInventory
from srl_plugin.storage import files, outputs


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("score", help="compare predictions with gold annotation")
    parser.add_argument("gold", metavar="GOLD", help="a file, folder or glob")
    parser.add_argument("predicted", metavar="PREDICTED", help="the same sentences, labelled")
    parser.add_argument("--from", dest="source", choices=formats.READABLE, help="GOLD's format")
    parser.add_argument(
        "--predicted-from",
        choices=formats.READABLE,
        help="by default as its name tells, else GOLD's",
    )
    parser.add_argument(
        "--task", choices=("spans", "heads", "frames"), help="by default, what GOLD annotates"
    )
    parser.add_argument("--train", help="for the frame baseline: the training data")
    parser.add_argument("--lexicon", help="for the frame baseline: the lexicon")
    parser.add_argument("--json", action="store_true", help="print the metrics as fractions")
    parser.add_argument("--report", metavar="OUT.html", help="write a page of error analysis")
    parser.add_argument("--against", metavar="OTHER", help="a second system's labels, to compare")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    source = options.source or choosing.input_format(options.gold)
    if source is None:
        raise unknown_format(options.gold, "--from", formats.READABLE)
    systems = {
        path: options.predicted_from or choosing.input_format(path) or source
        for path in (options.predicted, options.against)
        if path
    }
    if [options.gold, options.predicted, options.against].count(files.STANDARD_STREAM) > 1:
        raise SrlError("only one input can be standard input")
    inputs = {options.gold: source, **systems}.items()
    paths = [file for path, form in inputs for file in formats.inputs_of(path, form)]
    for output in filter(None, (files.STANDARD_STREAM, options.report)):
        outputs.check(output, [*paths, options.train or "", options.lexicon or ""])
    task, gold = _task_of(_read(options.gold, source))
    task = options.task or task
    inventory = _inventory(options.train, options.lexicon, source) if task == "frames" else None
    evaluation = Evaluation(task, inventory)
    if options.json or options.report:
        evaluation.analyse(report.MOST_MISTAKES if options.report else 0)
    paths = list(filter(None, (options.predicted, options.against)))
    evaluation.run(gold, *(_predictions(path, systems[path]) for path in paths))

    figures = evaluation.figures()
    if options.report:
        names = os.path.basename(options.gold), os.path.basename(options.predicted)
        outputs.write_chunks(report.write(names, evaluation, figures), options.report)
    if options.json:
        print(json.dumps(figures, indent=2))
        return
    from srl_plugin.scoring import tables

    tables.print_scores(evaluation.scorer)
    if options.against:
        tables.print_comparison(figures["comparison"])


def _read(path: str, format_name: str) -> Iterator[Sentence]:
    if format_name == "conll2005":
        return formats.read(path, format_name, needs_words=False)
    return formats.read(path, format_name)


def _predictions(path: str, format_name: str) -> Iterator[Sentence]:
    num_left_out = 0
    for sentence in _read(path, format_name):
        num_left_out += len(sentence.left_out)
        yield sentence
    if num_left_out:
        errors.warn(
            f"{path} leaves out {num_left_out:,} predicates on purpose, and they are not scored; "
            "for figures that compare with published ones, label with --auxiliaries"
        )


def _task_of(sentences: Iterator[Sentence]) -> tuple[str, Iterable[Sentence]]:
    """What the first annotation is of, and the sentences again from their start."""
    seen = []
    for sentence in sentences:
        seen.append(sentence)
        for predicate in sentence.predicates:
            if predicate.lexical_unit:
                return "frames", chain(seen, sentences)
            if predicate.arguments:
                # A span model gives heads too, but no tree.
                is_by_heads = predicate.arguments[0].heads and sentence.heads
                return "heads" if is_by_heads else "spans", chain(seen, sentences)
    predicates = [predicate for sentence in seen for predicate in sentence.predicates]
    # A frame alone is an answer. A roleset, which has a number, may be given in a blind file.
    if any(predicate.sense and "." not in predicate.sense for predicate in predicates):
        return "frames", seen
    if predicates:
        raise SrlError(
            f"{seen[0].place}: the gold data has predicates and no roles, like a blind test file; "
            "give the file with the answers as GOLD"
        )
    return "spans", seen


def _inventory(train: str | None, lexicon_path: str | None, source: str) -> SenseInventory | None:
    if not train and not lexicon_path:
        return None
    sentences = formats.read(train, choosing.input_format(train) or source) if train else ()
    units = lexicon.read(lexicon_path).units if lexicon_path else ()
    # Frame corpora name their lexical units, so lemmas are seldom needed.
    return SenseCounts(ENGLISH, sentences).inventory(units)
