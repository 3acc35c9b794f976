"""`srl convert`."""

import argparse

from srl_plugin import formats
from srl_plugin.cli import Commands, add_file_options, unknown_format
from srl_plugin.formats import choosing
from srl_plugin.storage import files, outputs


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("convert", help="write a corpus in another format")
    parser.add_argument("input", metavar="IN", help="a file, folder or glob; - for standard input")
    parser.add_argument("output", metavar="OUT", help="a file; - for standard output")
    parser.add_argument("--from", dest="source", choices=formats.READABLE)
    parser.add_argument("--to", dest="target", choices=formats.WRITABLE)
    parser.add_argument(
        "--annotated-only", action="store_true", help="leave out sentences that nobody annotated"
    )
    parser.add_argument("--force", action="store_true", help="replace OUT if it exists")
    add_file_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    encoding = files.encoding_name(options.encoding)
    source = options.source or choosing.input_format(options.input, encoding, options.output)
    if source is None:
        raise unknown_format(options.input, "--from", formats.READABLE)
    target = options.target or choosing.output_format(options.output, options.input, source)
    if target is None:
        raise unknown_format(options.output, "--to", formats.WRITABLE)
    outputs.check(options.output, formats.inputs_of(options.input, source), options.force)
    sentences = formats.read(options.input, source, encoding=encoding)
    if options.annotated_only:
        sentences = (sentence for sentence in sentences if sentence.is_annotated)
    formats.write(sentences, options.output, target, lossy=options.lossy)
