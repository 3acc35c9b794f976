import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from srl_plugin.corpus import download, ewt
from srl_plugin.corpus.table import CORPORA
from srl_plugin.storage import archives

SKELETON = """d 0 0 [WORD] NNS (TOP(S(NP*) - - (ARG0*)
d 0 1 [WORD] VBP (VP*))) bark bark.01 (V*)

d 1 0 [WORD] UH (TOP*) - -
"""
TREES = "# text = Dogs bark\n1-2\tDogsbark\n1\tDogs\n2\tbark\n2.1\tbark\n\n1\tOh\n2\tno\n"
BUILT = """#begin document (ewt/email/note); part 000
ewt/email/note 0 0 Dogs NNS (TOP(S(NP*) - - - - * (ARG0*) -
ewt/email/note 0 1 bark VBP (VP*))) bark 01 - - * (V*) -

#end document
"""
LISTED = "email/00/note.xml.conllu\nemail/00/no-roles.xml\n"
SOURCES = {
    ewt.PROPBANK: {
        "LICENSE": "one",
        "data/google/ewt/email/00/note.xml.gold_skel": SKELETON,
        **{f"docs/evaluation/ewt.{split}.txt": LISTED for split in ewt.SPLITS},
    },
    ewt.UD: {"LICENSE.txt": "two", "not-to-release/sources/email/note.xml.conllu": TREES},
    ewt.FRAMES: {"LICENSE": "three", "frames/bark.xml": "<frameset/>", "README.md": "no"},
}


@pytest.fixture
def faults(tmp_path, monkeypatch):
    """Serves SOURCES on loopback. Each item put in the list spoils one transfer."""
    pending = []
    for name, contents in SOURCES.items():
        archives.write(str(tmp_path / name), {f"top/{k}": v.encode() for k, v in contents.items()})

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            content, fault = (tmp_path / self.path[1:]).read_bytes(), pending and pending.pop(0)
            if isinstance(fault, tuple):
                self.send_response(fault[0])
                self.send_header("Retry-After", fault[1])
            else:
                self.send_response(fault if isinstance(fault, int) else 200)
            if fault != "cut with no length":
                self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[:-5] if fault else content)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        urls = {name: f"http://127.0.0.1:{server.server_port}/{name}" for name in SOURCES}
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(ewt, "URLS", urls)
        digest = hashlib.sha256(3 * BUILT.encode()).hexdigest()
        monkeypatch.setitem(CORPORA, "ewt", replace(CORPORA["ewt"], digest=digest))
        monkeypatch.setattr(download, "_PAUSE_SECONDS", 0)
        yield pending
        server.shutdown()


@pytest.mark.parametrize("spoiled", [[], ["cut", "cut with no length"], [503]])
def test_it_is_downloaded_and_joined_despite_interruptions(srl, faults, tmp_path, spoiled):
    faults += spoiled
    status, output, _ = srl("corpus", "ewt", tmp_path / "out")
    assert status == 0 and "1 documents with no roles, 1 sentences that do not line up" in output
    files = filter(Path.is_file, (tmp_path / "out").rglob("*"))
    assert {path.relative_to(tmp_path / "out").as_posix(): path.read_text() for path in files} == {
        **{"frames/bark.xml": "<frameset/>", "frames/LICENSE": "three"},
        **{f"{split}.gold_conll": BUILT for split in ewt.SPLITS},
        **{"LICENSE.propbank": "one", "LICENSE.ud-ewt": "two"},
    }


@pytest.mark.parametrize("spoiled", [["cut"] * 3, [404]])
def test_a_failed_download_writes_nothing(srl, faults, tmp_path, spoiled):
    faults += spoiled
    status, _, message = srl("corpus", "ewt", tmp_path / "out")
    assert status == 1 and "the download failed" in message and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "fault, seconds",
    [
        (429, 60),
        ((429, "7"), 7),
        ((429, "soon"), 60),
        ((403, "7"), 7),
        ((503, "Thu, 01 Jan 1970 00:02:00 GMT"), 20),
    ],
)
def test_a_busy_server_is_given_the_time_that_it_asks_for(
    srl, faults, tmp_path, monkeypatch, fault, seconds
):
    waits = []
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=waits.append, time=lambda: 100))
    faults.append(fault)
    status, _, message = srl("corpus", "ewt", tmp_path / "out")
    assert (status, waits) == (0, [seconds]) and f"trying again in {seconds} s" in message


def test_a_second_try_fetches_only_what_the_first_did_not(srl, faults, tmp_path):
    faults += ["", "", (429, "3600")]
    status, _, message = srl("corpus", "ewt", tmp_path / "out")
    assert status == 1 and "try again in 3,600 s" in message and "is kept in" in message
    faults += ["", 404]
    assert srl("corpus", "ewt", tmp_path / "out")[0] == 0 and faults == [404]
    assert (tmp_path / "out/test.gold_conll").read_text() == BUILT
    assert not list((tmp_path / "out").glob("*.partial"))


def test_a_download_that_is_not_the_pinned_one_is_refused(srl, faults, tmp_path, monkeypatch):
    monkeypatch.setitem(CORPORA, "ewt", replace(CORPORA["ewt"], digest="another"))
    assert "not the pinned" in srl("corpus", "ewt", tmp_path / "out")[2]
    assert not (tmp_path / "out").exists()


def test_sources_that_do_not_line_up_are_refused(srl, write, tmp_path):
    for name, contents in SOURCES.items():
        for path, text in contents.items():
            write(f"{name}/{path}", text.replace("1\tOh", "\n1\tOh\n"))
    status, _, message = srl("corpus", "ewt", tmp_path / "out", "--sources", tmp_path)
    assert status == 1 and "has 2 sentences" in message and "r2.5" in message


def test_copied_configs_are_whole_and_never_replace_an_edited_one(srl, tmp_path):
    assert srl("configs", tmp_path)[0] == srl("configs", tmp_path)[0] == 0
    assert (tmp_path / "common.libsonnet").exists()
    (tmp_path / "joint.jsonnet").write_text("mine")
    assert srl("configs", tmp_path)[0] == 1 and (tmp_path / "joint.jsonnet").read_text() == "mine"


@pytest.mark.corpus
def test_the_real_sources_give_the_published_corpus(srl, corpora, tmp_path):
    status, _, warning = srl("corpus", "ewt", tmp_path, "--sources", corpora / "ewt-sources")
    assert status == 0 and warning.count("\n") == 1 and "propbank-frames has no frames" in warning
    for name in (f"{split}.gold_conll" for split in ewt.SPLITS):
        assert (tmp_path / name).read_bytes() == (corpora / "ewt/conll2012" / name).read_bytes()
