"""Serves the editor's page and its requests, to this machine alone."""

import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from srl_plugin.editor.labels_file import ChangedOnDiskError
from srl_plugin.editor.session import Session
from srl_plugin.errors import SrlError
from srl_plugin.pages import viewer
from srl_plugin.server.origins import OriginGuard
from srl_plugin.storage import records
from srl_plugin.storage.records import Record

_JSON = "application/json"
_PAGE_FILES = Path(__file__).with_name("page")


def create_app(session: Session) -> Starlette:
    lock = threading.Lock()
    in_turn = (session.go, session.edit, session.choices, session.state, session.reload)
    methods = {method.__name__: method for method in in_turn}

    def answer(name: str, body: bytes) -> Record:
        request = records.checked(records.parse(body.decode(errors="replace")), dict, "the body")
        # Editing goes on while a large file is written.
        if name == "save":
            return session.save(request)
        if name not in methods:
            raise SrlError(f"{name!r} is no request")
        with lock:
            return methods[name](request)

    def save_quietly() -> None:
        """The tab may be closed by now. If it is open, it asks to save, and hears of a failure."""
        with suppress(SrlError):
            session.file.save()

    async def call(request: Request) -> Response:
        # No form can send this type, and no other site's script can without asking first.
        if request.headers.get("content-type") != _JSON:
            return _json({"error": f"the body must be {_JSON}"}, 415)
        name = request.path_params["name"]
        try:
            response = _json(await run_in_threadpool(answer, name, await request.body()))
        except SrlError as error:
            status = 409 if isinstance(error, ChangedOnDiskError) else 400
            return _json({"error": str(error)}, status)
        if name == "edit":
            response.background = BackgroundTask(save_quietly)
        return response

    async def page(request: Request) -> Response:
        # In a frame, another site could steer the user's clicks.
        return HTMLResponse(_page(session.file.path), headers={"X-Frame-Options": "DENY"})

    routes = [Route("/", page), Route("/{name}", call, methods=["POST"])]
    return Starlette(routes=routes, middleware=[Middleware(OriginGuard)])


def _page(path: str) -> str:
    names = ("page.html", "drawing.js", "picker.js", "commands.js")
    source, *scripts = ((_PAGE_FILES / name).read_text("utf-8") for name in names)
    template = viewer.template("drawing.html").environment.from_string(source)
    return template.render(name=Path(path).name, script="\n".join(scripts))


def _json(value: Record, status: int = 200) -> Response:
    return Response(records.dump(value), status, media_type=_JSON)


def serve(session: Session, listener: socket.socket) -> None:
    """Run until Ctrl-C or SIGTERM. Raises an `SrlError` if a change is then still not saved."""
    config = uvicorn.Config(create_app(session), access_log=False, log_level="warning", ws="none")
    # uvicorn raises the signal again once it has stopped.
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
    try:
        session.file.save()
    except SrlError as error:
        raise SrlError(f"{error}; changes that are lost: {session.file.num_unsaved}") from None
    accepted = sum(entry.is_accepted for entry in session.file.entries)
    print(f"Saved. Accepted: {accepted:,} of {len(session.file.entries):,}.", file=sys.stderr)
