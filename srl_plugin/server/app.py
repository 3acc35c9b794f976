"""The routes. Every error is JSON, and nothing that a client sent is logged."""

import asyncio
import logging
import traceback
from operator import itemgetter
from typing import Any, cast

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

import srl_plugin
from srl_plugin.errors import SrlError
from srl_plugin.pages import viewer
from srl_plugin.results import Result
from srl_plugin.server import demo, openapi
from srl_plugin.server.batcher import Batcher, QueueFullError
from srl_plugin.server.limits import SHORT_BYTES, Limits
from srl_plugin.server.orders import Order
from srl_plugin.storage import records
from srl_plugin.streaming.labeller import StreamingLabeller

_RETRY = {"Retry-After": "1"}


def create_app(labeller: StreamingLabeller, limits: Limits) -> Starlette:
    service = _Service(labeller, limits)
    return Starlette(
        routes=[
            Route("/label", service.label, methods=["POST"]),
            Route("/health", service.health),
            Route("/", service.demo_page),
            Route("/demo", service.demo, methods=["POST"]),
            Route("/docs", service.docs_page),
            Route("/openapi.json", service.specification),
        ],
        exception_handlers={HTTPException: _refusal},
    )


class _Service:
    def __init__(self, labeller: StreamingLabeller, limits: Limits) -> None:
        self._labeller, self._limits = labeller, limits
        self._short = Batcher(labeller, limits.waiting_requests)
        self._long = Batcher(labeller, limits.waiting_requests)

    async def label(self, request: Request) -> Response:
        value, size = await self._read(request)
        inputs, render = (value, _array) if isinstance(value, list) else ([value], _one_record)
        order = Order(self._labeller, inputs, size, render)
        return cast(Response, await self._answer(request, order))

    async def demo(self, request: Request) -> Response:
        value, size = await self._read(request)
        text = value.get("text") if isinstance(value, dict) else None
        if not isinstance(text, str):
            raise HTTPException(400, 'expected an object with a "text"')
        order = Order(self._labeller, [{"text": text}], size, itemgetter(0))
        return demo.response(text, order, asyncio.create_task(self._answer(request, order)))

    async def health(self, request: Request) -> Response:
        return _json({"status": "ok", "version": srl_plugin.__version__})

    async def demo_page(self, request: Request) -> Response:
        page = viewer.template("demo.html")
        return HTMLResponse(page.render(examples=demo.EXAMPLES, body_bytes=self._limits.body_bytes))

    async def docs_page(self, request: Request) -> Response:
        return HTMLResponse(viewer.template("api.html").render(api=openapi.document(self._limits)))

    async def specification(self, request: Request) -> Response:
        return _json(openapi.document(self._limits))

    async def _read(self, request: Request) -> tuple[object, int]:
        """The body as JSON, and its length."""
        limit = self._limits.body_bytes
        too_large = f"the body is over the limit of {limit:,} bytes: split it"
        if int(request.headers.get("content-length", 0)) > limit:
            raise HTTPException(413, too_large)
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise HTTPException(413, too_large)
            return records.parse(body.decode("utf-8-sig")), len(body)
        except ClientDisconnect:
            raise HTTPException(400, "the body is incomplete") from None
        except UnicodeDecodeError:
            raise HTTPException(400, "the body is not UTF-8") from None
        except SrlError as error:
            raise HTTPException(400, str(error)) from None

    async def _answer(self, request: Request, order: Order) -> Any:
        """What the order renders."""
        batcher = self._short if order.size <= SHORT_BYTES else self._long
        try:
            pending = batcher.submit(order)
        except QueueFullError:
            message = f"{self._limits.waiting_requests:,} requests are waiting already: try again"
            raise HTTPException(503, message, _RETRY) from None
        # After the body, the only message is that the client has left, or has had its response.
        departure = asyncio.ensure_future(request.receive())
        departure.add_done_callback(lambda _: pending.cancel())
        try:
            answer = await pending
        # If the client is still there, the server's time to stop has run out.
        except asyncio.CancelledError:
            raise HTTPException(503, "the server is stopping", _RETRY) from None
        if isinstance(answer, BaseException):
            # Its message might quote the text.
            frames = "".join(traceback.format_tb(answer.__traceback__))
            logging.getLogger(__name__).error("%s in:\n%s", type(answer).__name__, frames)
            raise HTTPException(500, "the server failed; its log says where")
        return answer


def _json(value: object, status: int = 200) -> Response:
    return Response(records.dump(value), status, media_type="application/json")


def _array(results: list[Result]) -> Response:
    return _json([result.to_json() for result in results])


def _one_record(results: list[Result]) -> Response:
    record = results[0].to_json()
    has_failed = results[0].errors and not results[0].sentences
    return _json({**record, "error": results[0].errors[0]}, 422) if has_failed else _json(record)


async def _refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    response = _json({"error": error.detail}, error.status_code)
    response.headers.update(error.headers or {})
    return response
