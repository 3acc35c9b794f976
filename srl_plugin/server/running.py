"""Runs the application on uvicorn, until Ctrl-C or SIGTERM."""

import socket
import sys
from contextlib import suppress

import uvicorn

from srl_plugin.errors import SrlError
from srl_plugin.server.app import create_app
from srl_plugin.server.limits import Limits
from srl_plugin.streaming.labeller import StreamingLabeller

# How long the requests that are under way get to finish, once the server is told to stop.
_GRACE_SECONDS = 30


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        bound = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        raise SrlError(f"cannot listen on {host}, port {port}: {error}") from None
    # Only if the protocol is named does asyncio send at once, and not 40 ms later.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, bound.detach())


def serve(labeller: StreamingLabeller, listener: socket.socket, limits: Limits) -> None:
    labeller.warm_up(labeller.router.routes.values())
    config = uvicorn.Config(
        create_app(labeller, limits),
        # The access log would have whatever a client put in a URL.
        access_log=False,
        log_level="warning",
        ws="none",
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    host, port = listener.getsockname()[:2]
    address = f"[{host}]" if ":" in host else host
    print(f"Serving on http://{address}:{port}/ (Ctrl-C stops)", file=sys.stderr, flush=True)
    # uvicorn raises the signal again once it has stopped.
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
