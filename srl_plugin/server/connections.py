"""Limits on a request that is still coming: its header's size, its time, and its memory.

uvicorn has none of these, and an application sees a request only once its header is whole.
"""

import asyncio
from contextlib import suppress
from http import HTTPStatus
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from srl_plugin.server.limits import HEADER_BYTES, UPLOADED_BODIES, Limits
from srl_plugin.storage import records

# How long a refused client may go on sending, and how long once the server is stopping.
_LINGER_SECONDS, _LAST_LINGER_SECONDS = 30, 1


class Uploads:
    """A server's unfinished requests. Past a limit, the one that has been silent longest ends."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        # In the order in which they were last heard from.
        self._sizes: dict[Connection, int] = {}
        self._total = 0

    def note(self, connection: "Connection", size: int) -> None:
        self.forget(connection)
        self._sizes[connection] = size
        self._total += size
        # One upload may be a header of any allowed size, whatever the limit for a body is.
        most_bytes = UPLOADED_BODIES * (self.limits.body_bytes + HEADER_BYTES)
        while len(self._sizes) > self.limits.waiting_requests or self._total > most_bytes:
            message = "too many requests are being sent at once: try again"
            next(iter(self._sizes)).refuse(HTTPStatus.SERVICE_UNAVAILABLE, message)

    def forget(self, connection: "Connection") -> None:
        self._total -= self._sizes.pop(connection, 0)


class _LingeringTransport:
    """A transport that, when closed, first lets the client finish sending.

    Closing at once would reset the connection, and the client would not get to read the answer.
    """

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self.is_client_sending = self._is_lingering = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if not self.is_closing():
            self._transport.write(data)

    def is_closing(self) -> bool:
        return self._is_lingering or self._transport.is_closing()

    def close(self) -> None:
        if self.is_closing():
            return
        if not self.is_client_sending:
            self._transport.close()
            return
        self._is_lingering = True
        # The client may have gone already.
        with suppress(OSError):
            self._transport.write_eof()
        self._transport.resume_reading()
        asyncio.get_running_loop().call_later(_LINGER_SECONDS, self._transport.abort)


class Connection(HttpToolsProtocol):
    """One client's connection. It refuses, in JSON, a request that is past a limit."""

    def __init__(self, uploads: Uploads, **options: Any) -> None:
        super().__init__(**options)
        self._uploads = uploads
        self._deadline: asyncio.TimerHandle | None = None
        self._has_header = False
        # The bytes of the unfinished request, and those since the parser last finished a part.
        self._size = self._unparsed_size = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._socket = _LingeringTransport(transport)
        super().connection_made(cast(asyncio.Transport, self._socket))
        self._start_deadline()

    def connection_lost(self, exc: Exception | None) -> None:
        self._end_upload()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._socket.is_closing():
            return
        self._unparsed_size += len(data)
        super().data_received(data)
        if self._unparsed_size > HEADER_BYTES:
            self._refuse_header()
        if self._socket.is_closing():
            return
        if self._socket.is_client_sending or not self._owes_response():
            self._start_deadline()
        if self._socket.is_client_sending:
            # What comes after the answer is thrown away.
            self._size = 0 if self._is_answered() else self._size + len(data)
            self._uploads.note(self, self._size)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._end_upload()
        self._socket.is_client_sending = True

    def on_headers_complete(self) -> None:
        size = len(self.url) + sum(len(name) + len(value) for name, value in self.headers)
        if size > HEADER_BYTES:
            self._refuse_header()
            raise ValueError("only an error stops the parser")
        super().on_headers_complete()
        self._has_header, self._unparsed_size = True, 0

    def on_body(self, body: bytes) -> None:
        super().on_body(body)
        self._unparsed_size = 0

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self._end_upload()
        self._socket.is_client_sending = self._has_header = False
        self._unparsed_size = 0

    def send_400_response(self, msg: str) -> None:
        self.refuse(HTTPStatus.BAD_REQUEST, "the request is not valid HTTP")

    def shutdown(self) -> None:
        if self._socket.is_client_sending:
            self.refuse(HTTPStatus.SERVICE_UNAVAILABLE, "the server is stopping")
            self.loop.call_later(_LAST_LINGER_SECONDS, self._socket.abort)
        else:
            super().shutdown()

    def refuse(self, status: HTTPStatus, message: str) -> None:
        """Answer the unfinished request, unless it has its answer, and end the connection."""
        if not self._is_answered():
            self._socket.write(_response(status, message))
        # To the application, the client has left.
        if self._owes_response():
            self.cycle.disconnected = True
            self.cycle.body = bytearray()
            self.cycle.message_event.set()
        self._end_upload()
        self._socket.close()
        # It holds whatever came of a header.
        self.parser = cast(Any, None)

    def _refuse_header(self) -> None:
        message = f"the header is over the limit of {HEADER_BYTES:,} bytes"
        self.refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, message)

    def _owes_response(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _is_answered(self) -> bool:
        return self._has_header and self.cycle.response_started

    def _start_deadline(self) -> None:
        if self._deadline is None:
            seconds = self._uploads.limits.upload_seconds
            self._deadline = self.loop.call_later(seconds, self._time_out)

    def _time_out(self) -> None:
        if self._socket.is_client_sending:
            seconds = self._uploads.limits.upload_seconds
            self.refuse(HTTPStatus.REQUEST_TIMEOUT, f"the request took over {seconds} s to send")
        else:
            self._socket.close()

    def _end_upload(self) -> None:
        if self._deadline is not None:
            self._deadline.cancel()
        self._deadline, self._size = None, 0
        self._uploads.forget(self)


def _response(status: HTTPStatus, message: str) -> bytes:
    body = records.dump({"error": message})
    lines = [f"HTTP/1.1 {status.value} {status.phrase}", "connection: close"]
    lines += ["content-type: application/json", f"content-length: {len(body)}"]
    if status is HTTPStatus.SERVICE_UNAVAILABLE:
        lines.append("retry-after: 1")
    return "\r\n".join([*lines, "", body]).encode()
