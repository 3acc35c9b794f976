"""`srl serve`."""

import argparse

from srl_plugin.cli import Commands, labeller_options
from srl_plugin.errors import SetupError, SrlError
from srl_plugin.server.limits import Limits


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("serve", help="label over HTTP, with a demo page")
    add, limits = parser.add_argument, Limits()
    add("--host", default="127.0.0.1", help="by default, only this machine can connect")
    add("--port", metavar="N", type=int, default=8000, help="8000 by default; 0 takes a free one")
    add(
        "--max-body",
        metavar="BYTES",
        type=int,
        default=limits.body_bytes,
        help="a longer request gets the status 413 (%(default)s)",
    )
    add(
        "--max-queue",
        metavar="N",
        type=int,
        default=limits.waiting_requests,
        help="with this many requests waiting, another gets the status 503 (%(default)s)",
    )
    labeller_options.add_to(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    try:
        from srl_plugin.server import running
    except ModuleNotFoundError as error:
        raise SetupError(
            f"srl serve needs {error.name}, which is not installed; "
            'in the folder of srl_plugin\'s source, run: pip install ".[serve]"'
        ) from None
    limits = Limits(options.max_body, options.max_queue)
    if min(limits) < 1:
        raise SrlError("--max-body and --max-queue are 1 or more")
    with running.listen(options.host, options.port) as listener:
        running.serve(labeller_options.labeller_of(options), listener, limits)
