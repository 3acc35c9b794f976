import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import warnings
from types import SimpleNamespace

import pytest

import srl_plugin
from srl_plugin import Argument, Predicate, Sentence, formats
from srl_plugin.errors import SetupError, SrlWarning
from srl_plugin.streaming import workers
from tests.documents.test_pdf_and_word import pdf
from tests.support import FIXTURES

TINY = FIXTURES / "released/export-1.tar.gz"
TEXTS = [f"Ana sold {number} bikes. Dogs bark." for number in range(600)]


@pytest.fixture
def eager(monkeypatch):
    """Workers start with the first chunk, and that chunk waits for them."""
    start = workers.Workers._start

    def start_and_wait(self):
        start(self)
        self._warm_ups[0].exception()

    monkeypatch.setattr(workers.Workers, "_start", start_and_wait)
    monkeypatch.setattr(workers, "_LEAST_SIZE", 0)
    monkeypatch.setattr(workers, "_SIZE_FOR_ONE_CORE", 0)


class Key:
    __module__ = "__main__"


def test_workers_give_what_threads_give_in_the_same_order(eager, monkeypatch):
    monkeypatch.setattr(sys.modules["__main__"], "Key", Key, raising=False)
    german = "Der Hund hat gestern den Mann in der Stadt gebissen und ist dann weggelaufen."
    unsent, unknown = ({"text": "Go.", "id": key} for key in (threading.Lock(), Key()))
    inputs = [german, *TEXTS[:300], unsent, *TEXTS[300:], unknown, 3]
    with pytest.warns(UserWarning, match="input (0|603)"):
        alone = list(srl_plugin.load(TINY, workers=1).pipe(inputs))
        together = list(srl_plugin.load(TINY, workers=2).pipe(inputs))
    assert together == alone and not multiprocessing.active_children()


def test_workers_have_the_users_names(eager):
    label = srl_plugin.load(TINY, names=["Dogs bark"], workers=2)
    words = {result.sentences[1].words for result in label.pipe(TEXTS)}
    assert words == {("Dogs bark", ".")}


def test_parsed_files_give_the_same_bytes_with_workers(eager, srl, write, tmp_path):
    write("in/a.md", "Do ~~so~~ not:\n" + "- sell the *old* red bike\n" * 70)
    write("in/b.pdf", pdf(["Ana sold it. Jo did not"], ["leave. Dogs bark."]))
    write("in/c.srt", "00:01,000 --> 00:02,000\nJo did not\n[thunder]\nleave.\n")
    alone = srl("label", tmp_path / "in", "--model", TINY, "--workers", 1)
    assert alone[0] == 0 and '"page": 2' in alone[1]
    assert srl("label", tmp_path / "in", "--model", TINY, "--workers", 2) == alone


def test_the_command_gives_the_same_bytes_with_workers(eager, srl, write, monkeypatch):
    sent, submit = [], workers.Workers.submit

    def noting(self, *arguments):
        sent.append(submit(self, *arguments))
        return sent[-1]

    path = write("in.txt", "\n".join(TEXTS))
    for target in ("srl_jsonl", "events", "csv", "html"):
        alone = srl("label", path, "--model", TINY, "--to", target, "--workers", 1)
        with monkeypatch.context() as patch:
            patch.setattr(workers.Workers, "submit", noting)
            assert srl("label", path, "--model", TINY, "--to", target, "--workers", 2) == alone
    assert sent and all(sent)


@pytest.mark.parametrize(
    "name, path",
    [
        *((name, "") for name in formats.WRITABLE),
        ("conllu_srl", "out.conllup"),
        ("events", "out.jsonl"),
        ("triples", "out.parquet"),
    ],
)
def test_every_format_can_be_made_in_a_worker(name, path):
    sold = Predicate(1, (Argument("ARG0", 0, 1, (0,)),), sense="sell.01")
    tree = {"heads": (1, -1), "deps": ("nsubj", "root")}
    sentences = [Sentence(("Ana", "sold"), (sold,), id=key, **tree) for key in ("a", None)]
    writer = formats.checked_writer(name, path, lossy=True)
    render = pickle.loads(pickle.dumps(writer.render))
    sent = pickle.dumps(list(map(render, sentences)))
    assert b"Sentence" not in sent
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SrlWarning)
        assert list(writer.join(pickle.loads(sent))) == list(writer(sentences))


def test_a_sentence_that_cannot_be_written_is_refused_in_its_turn(srl, write):
    tree = {"words": ["Dogs", "bark"], "heads": [1, -1], "deps": ["nsubj", "root"]}
    lines = [tree, {"words": ["Cats", "purr"]}, {"words": ["Cows", "moo"]}]
    path = write("in.jsonl", "\n".join(map(json.dumps, lines)))
    status, output, messages = srl("label", path, "--model", TINY, "--to", "conll2009", "--lossy")
    assert status == 1 and "Dogs" in output and "in.jsonl:2" in messages


def test_a_dead_worker_is_reported(eager):
    def texts():
        yield from TEXTS
        os.kill(multiprocessing.active_children()[0].pid, signal.SIGKILL)
        yield from TEXTS * 100

    with pytest.raises(SetupError, match="a worker process died.*SIGKILL"):
        list(srl_plugin.load(TINY, workers=2).pipe(texts()))


def test_a_short_input_starts_no_pool(monkeypatch):
    monkeypatch.setattr(workers.Workers, "_start", None)
    assert len(list(srl_plugin.load(TINY, workers=32).pipe(TEXTS))) == len(TEXTS)


def test_an_input_that_the_caller_changes_afterwards_is_read_as_it_was():
    def reused():
        record = {}
        for record["sentence"] in ("Dogs bark.", "Cats purr."):
            yield record

    results = srl_plugin.load(TINY).pipe(reused())
    assert [result.sentences[0].text for result in results] == ["Dogs bark.", "Cats purr."]


@pytest.mark.parametrize(("limit", "expected"), [("max", 32), ("3000000000", 4), ("1000", 1)])
def test_the_default_count_fits_a_containers_memory(monkeypatch, tmp_path, limit, expected):
    (tmp_path / "limit").write_text(limit + "\n")
    monkeypatch.setattr(workers, "_MEMORY_LIMIT", tmp_path / "limit")
    monkeypatch.setattr(workers, "usable_cores", lambda: 32)
    assert workers.default_count() == expected


SCRIPT = """
import itertools, multiprocessing, os, sys
import srl_plugin
from srl_plugin.streaming import workers

sys.modules["torch"] = None
workers._SIZE_FOR_ONE_CORE = 0
print("started", flush=True)
for result in srl_plugin.load(sys.argv[1], workers=2).pipe(itertools.repeat("Dogs bark. " * 9)):
    if children := multiprocessing.active_children():
        print(*(child.pid for child in children), flush=True)
        sys.stdin.read()
"""


def test_a_script_needs_no_main_guard_and_its_workers_end_with_it(write):
    command = [sys.executable, write("script.py", SCRIPT), TINY]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as script:
        assert script.stdout.readline() == b"started\n"
        assert len(script.stdout.readline().split()) == 2
        script.kill()
        # The workers hold the pipe open until they end, and would have printed to it.
        assert script.communicate(timeout=60)[0] == b""


@pytest.mark.parametrize("is_reaped", [False, True])
def test_a_worker_ends_where_getppid_still_names_its_dead_parent(monkeypatch, is_reaped):
    """As on Windows."""
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent:
        ended = threading.Event()
        windows = SimpleNamespace(getppid=lambda: parent.pid, _exit=lambda status: ended.set())
        monkeypatch.setattr(workers, "os", windows)
        threading.Thread(target=workers._end_with, args=(parent.pid,), daemon=True).start()
        assert not ended.wait(0.2)
        parent.kill()
        if is_reaped:
            parent.wait()
        assert ended.wait(60)
