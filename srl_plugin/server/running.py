"""Runs the application on uvicorn, until Ctrl-C or SIGTERM."""

import gc
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import cast

import uvicorn
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from srl_plugin.errors import SrlError
from srl_plugin.server.app import create_app
from srl_plugin.server.connections import Connection, Uploads
from srl_plugin.server.limits import Limits
from srl_plugin.server.origins import OriginGuard, is_loopback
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


def serve(
    labeller: StreamingLabeller, listener: socket.socket, limits: Limits, origins: Sequence[str]
) -> None:
    """`origins` are the other sites whose pages may call the server."""
    host, port = listener.getsockname()[:2]
    app: ASGIApp = create_app(labeller, limits)
    if origins:
        app = CORSMiddleware(app, origins, allow_methods=["GET", "POST"], allow_headers=["*"])
    if is_loopback(host):
        app = OriginGuard(app, origins, ". To allow that site, give srl serve --allow-origin")
    labeller.warm_up(labeller.router.routes.values())
    # The garbage collector would search the models and the word lists again and again.
    gc.freeze()
    config = uvicorn.Config(
        app,
        http=cast(type[Connection], partial(Connection, Uploads(limits))),
        lifespan="off",
        proxy_headers=False,
        # The access log would have whatever a client put in a URL.
        access_log=False,
        log_level="warning",
        ws="none",
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    address = f"[{host}]" if ":" in host else host
    print(f"Serving on http://{address}:{port}/ (Ctrl-C stops)", file=sys.stderr, flush=True)
    # uvicorn raises the signal again once it has stopped.
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
