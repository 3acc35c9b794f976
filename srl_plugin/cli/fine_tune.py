"""`srl fine-tune`."""

import argparse
import shlex

from srl_plugin import extras, pretrained
from srl_plugin.cli import Commands
from srl_plugin.cli.allennlp_commands import plain_errors
from srl_plugin.errors import SrlError
from srl_plugin.formats import reviewed
from srl_plugin.storage import outputs


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("fine-tune", help="teach a model your corrected labels")
    add = parser.add_argument
    add("file", metavar="FILE", help="in srl_jsonl; if srl edit has changed it, what was accepted")
    add("-o", "--output", metavar="OUT", required=True, help="the model to write: mine.tar.gz")
    add("--model", metavar="MODEL", help="to start from; by default, the bundled one that fits")
    add("--hold-back", metavar="SHARE", type=float, default=0.2, help="only to score on (0.2)")
    add("--overrides", default="", metavar="JSON", help="of the config joint_finetune")
    add("--force", action="store_true", help="replace OUT if it exists")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if not 0 <= options.hold_back < 1:
        raise SrlError("--hold-back is a share from 0 to under 1, such as 0.2")
    if outputs.is_stream(options.output):
        raise SrlError(f"{options.output}: name a file for the model, such as mine.tar.gz")
    inputs = [options.file, *pretrained.files_of(options.model), pretrained.resolve("frames")]
    outputs.check(options.output, inputs, options.force)
    review = reviewed.read(options.file)
    teaching = extras.load("srl_plugin.plugin.fine_tuning.teaching", "srl fine-tune", also="onnx")
    with plain_errors():
        chosen = teaching.Options(options.model, options.hold_back, options.overrides)
        teaching.fine_tune(review, options.output, chosen)
    print(f"Wrote {options.output}. Next: srl label FILE --model {shlex.quote(options.output)}")
