"""Keeps other sites' pages away from a server on this machine.

A page can send a request to any address, which its Origin header gives away. It can also point its
own name at 127.0.0.1, which the Host header gives away.
"""

import ipaddress
from collections.abc import Collection
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class OriginGuard:
    """Middleware that answers 403 to a foreign Host or Origin, on a connection over loopback.

    allowed_origins: such as "https://labels.example.org", whose hosts are then allowed too.
    advice: ends each refusal's message.
    """

    def __init__(
        self, app: ASGIApp, allowed_origins: Collection[str] = (), advice: str = ""
    ) -> None:
        self._app, self._advice = app, advice
        self._origins = {origin.lower().rstrip("/") for origin in allowed_origins}
        self._hosts = {urlsplit(origin).netloc for origin in self._origins}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_guarded = scope["type"] == "http" and is_loopback(scope["server"][0])
        refusal = self._refusal(Headers(scope=scope)) if is_guarded else None
        answer = JSONResponse({"error": refusal + self._advice}, 403) if refusal else self._app
        await answer(scope, receive, send)

    def _refusal(self, headers: Headers) -> str | None:
        # A browser always sends Host, so a request without one is no page's.
        host, origin = headers.get("host", "localhost").lower(), headers.get("origin")
        if host not in self._hosts and not is_loopback(_name_in(host)):
            return "the Host header names another site; use localhost or 127.0.0.1"
        if origin is not None and origin.lower() not in (f"http://{host}", *self._origins):
            return "the request comes from another site's page"
        return None


@lru_cache(maxsize=16)
def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def _name_in(host: str) -> str:
    """A Host header without its port, or the brackets of an IPv6 address."""
    name, _, port = host.rpartition(":")
    return (name if port.isdecimal() else host).removeprefix("[").removesuffix("]")
