"""`srl serve`."""

import argparse
import re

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
    add(
        "--max-upload-time",
        metavar="SECONDS",
        type=int,
        default=limits.upload_seconds,
        help="a request that takes longer to send gets the status 408 (%(default)s)",
    )
    add(
        "--allow-origin",
        metavar="URL",
        type=_origin,
        action="append",
        default=[],
        help="a site, such as https://labels.example.org, whose pages or proxy may call the server",
    )
    labeller_options.add_to(parser)
    parser.set_defaults(run=run)


def _origin(url: str) -> str:
    """A site's address, as a browser writes it in the header Origin."""
    origin = url.lower().removesuffix("/")
    if not re.fullmatch(r"[a-z][a-z\d+.-]*://[\w.:\[\]-]+", origin, re.ASCII):
        raise argparse.ArgumentTypeError(
            f"{url!r} is no origin; give a scheme, a host and any port, as in http://localhost:3000"
        )
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def run(options: argparse.Namespace) -> None:
    try:
        from srl_plugin.server import running
    except ModuleNotFoundError as error:
        raise SetupError(
            f"srl serve needs {error.name}, which is not installed; "
            'in the folder of srl_plugin\'s source, run: pip install ".[serve]"'
        ) from None
    limits = Limits(options.max_body, options.max_queue, options.max_upload_time)
    if min(limits) < 1:
        raise SrlError("--max-body, --max-queue and --max-upload-time are 1 or more")
    with running.listen(options.host, options.port) as listener:
        labeller = labeller_options.labeller_of(options)
        running.serve(labeller, listener, limits, options.allow_origin)
