"""The options of `srl label` and `srl serve` that choose a model and set it up."""

import argparse

from srl_plugin import pretrained
from srl_plugin.cli import allennlp_commands
from srl_plugin.errors import located
from srl_plugin.loading import load
from srl_plugin.storage import records
from srl_plugin.streaming.labeller import StreamingLabeller


def add_to(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--model",
        help=f"a bundled model ({', '.join(pretrained.MODELS)}), or the path of an export or an "
        "archive; by default, each sentence goes to the bundled model for its script",
    )
    add("--auxiliaries", action="store_true", help='also report "is" in "is walking", and the like')
    add("--verbs-only", action="store_true", help="leave out noun and adjective predicates")
    add("--names", metavar="FILE", help="names, one to a line, that are one word and no predicate")
    add("--constraints", metavar="JSON", default="{}", help='such as {"reference": "hard"}')
    add(
        "--confidence",
        metavar="P",
        type=float,
        help="leave out arguments that are less likely than this; by default, the model's own cut",
    )
    add("--threads", metavar="N", type=int, help="by default, enough for the processor")
    add("--device", metavar="NAME", help="where an AllenNLP archive runs, such as cuda or cuda:1")
    allennlp_commands.add_include_option(parser)


def labeller_of(options: argparse.Namespace, workers: int | None = 1) -> StreamingLabeller:
    with located("--constraints"):
        constraints = records.checked(records.parse(options.constraints), dict, "the value")
    if options.confidence is not None:
        constraints["confidence"] = options.confidence
    allennlp_commands.include_packages(options)
    return load(
        options.model,
        auxiliaries=options.auxiliaries,
        verbs_only=options.verbs_only,
        names=options.names,
        constraints=constraints,
        threads=options.threads,
        workers=workers,
        device=options.device,
    )
