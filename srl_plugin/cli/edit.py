"""`srl edit`."""

import argparse
import sys
import threading
import webbrowser

from srl_plugin import extras
from srl_plugin.cli import Commands


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("edit", help="correct labels in a browser")
    add = parser.add_argument
    add("file", metavar="FILE", help="in srl_jsonl, as srl label writes it; it is changed in place")
    add("--model", metavar="MODEL", help="for proposals and meanings; by default, a bundled one")
    add("--port", metavar="N", type=int, default=0, help="by default, a free one")
    add("--no-browser", action="store_true", help="only print the address")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    app = extras.load_served("srl_plugin.editor.app", "srl edit")
    from srl_plugin.editor.session import Session
    from srl_plugin.server.running import listen

    with listen("127.0.0.1", options.port) as listener:
        session = Session(options.file, options.model)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(f"Editing {options.file} on {address} (Ctrl-C stops)", file=sys.stderr, flush=True)
        if not options.no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        app.serve(session, listener)
