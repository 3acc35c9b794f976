import json
import os
import shutil
import signal
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import pytest

from srl_plugin.errors import SrlError
from srl_plugin.streaming import resuming
from srl_plugin.streaming.labeller import StreamingLabeller
from tests.documents.test_pdf_and_word import pdf
from tests.support import CORPORA, FIXTURES, SRL

MODEL = FIXTURES / "released/export-1.tar.gz"
TEXT = "".join(f"Ana sold {n} bikes{' and left' * (n % 4)}.\n" for n in range(300))


@pytest.fixture
def label(srl, monkeypatch):
    """Runs `srl label`, with Ctrl-C after `stop` results."""

    def run(*arguments, stop=None, stream=StreamingLabeller.in_order):
        def interrupted(*arguments, **options):
            yield from islice(stream(*arguments, **options), stop)
            raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            if stop:
                patch.setattr(StreamingLabeller, "in_order", interrupted)
            return srl("label", "--model", MODEL, *arguments)

    return run


@pytest.mark.parametrize(
    "name", ["a.jsonl", "a.jsonl.gz", "a.csv", "a.html", "a.gold_conll", "a.zip"]
)
def test_a_resumed_run_gives_the_same_bytes(label, write, tmp_path, name):
    source = write("in/text.txt", b"Caf\xe9s close.\n" + TEXT.encode())
    whole, resumed = tmp_path / "in" / name, tmp_path / name
    assert label(source, "-o", whole)[0] == 1
    status, _, message = label(source, "-o", resumed, stop=70)
    assert status == 130 and f"{resumed}.partial" in message and "--resume" in message
    assert not resumed.exists()
    with open(f"{resumed}.partial", "ab") as torn:
        torn.write(b'{"sentence": "Ana so')
    assert label(source, "-o", resumed, "--resume", stop=100)[0] == 130
    assert len(Path(f"{resumed}.partial").read_bytes().splitlines()) == 170
    # The error in the first sentence still counts.
    assert label(source, "-o", resumed, "--resume", "--threads", "1")[0] == 1
    assert resumed.read_bytes() == whole.read_bytes()
    assert sorted(os.listdir(tmp_path)) == [name, "in"]


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
def test_a_resumed_run_over_parsed_files_gives_the_same_bytes(label, write, tmp_path, name):
    write("in/a.html", "<p>Do <del>so</del> not:<ul>" + "<li>sell the old red bike" * 70)
    write("in/b.pdf", pdf(["Ana sold it. Jo did not"], ["leave. Dogs bark."]))
    whole, resumed = tmp_path / f"whole-{name}", tmp_path / name
    assert label(tmp_path / "in", "-o", whole)[0] == 0
    assert label(tmp_path / "in", "-o", resumed, stop=4)[0] == 130
    assert label(tmp_path / "in", "-o", resumed, "--resume")[0] == 0
    assert resumed.read_bytes() == whole.read_bytes()


def test_a_cut_transcript_is_warned_of_once(label, write):
    transcript = "so we drove to the lake and we found a boat\ni think it was blue " * 6
    _, output, messages = label(write("a.txt", f"{transcript}\n\nJo left.\n\n{transcript}"))
    assert messages.count("cut by guessing") == 2 < output.count("cut by guessing")


def test_a_resumed_corpus_keeps_the_columns_that_json_lacks(label, write, tmp_path):
    corpus = (CORPORA / "english.gold_conll").read_text()
    source = write("in.gold_conll", corpus.replace(" - * ", " Ana * "))
    whole, resumed = tmp_path / "a.gold_conll", tmp_path / "b.gold_conll"
    label(source, "-o", whole), label(source, "-o", resumed, stop=3)
    assert label(source, "-o", resumed, "--resume")[0] == 0
    assert resumed.read_text() == whole.read_text() and " Ana * " in whole.read_text()


def test_a_run_is_resumed_only_with_the_same_names(label, write, tmp_path):
    command = (write("a.txt", TEXT), "-o", tmp_path / "out.jsonl", "--names")
    label(*command, write("names.txt", "Ana\n"), stop=5)
    assert "the names changed" in label(*command, write("names.txt", "Jo\n"), "--resume")[2]
    assert label(*command, write("moved.txt", "Ana\r\n"), "--resume")[0] == 0


def test_nothing_is_resumed_or_replaced_after_a_change(label, write, tmp_path):
    source, output = write("a.txt", TEXT), tmp_path / "out.jsonl"
    label(source, "-o", output, stop=5)
    kept = Path(f"{output}.partial").read_bytes()
    assert "give --resume, or delete" in label(source, "-o", output)[2]
    resume = (source, "-o", output, "--resume")
    assert "the options changed" in label(*resume, "--auxiliaries")[2]
    assert "the model changed" in label(*resume, "--model", "en")[2]
    write("a.txt", TEXT.replace("299", "999"))
    assert "the input changed" in label(*resume)[2]
    assert Path(f"{output}.partial").read_bytes() == kept
    write("a.txt", TEXT)
    assert label(*resume, "--model", shutil.copy(MODEL, tmp_path / "moved"))[0] == 0


def test_a_run_that_failed_keeps_its_work_and_can_be_repeated(label, write, tmp_path):
    corpus = (CORPORA / "english.gold_conll").read_text()
    source, output = write("a.gold_conll", corpus + "\nbroken row\n"), tmp_path / "out.jsonl"
    assert label(source, "-o", output)[0] == 1
    kept = Path(f"{output}.partial").read_text()
    write("a.gold_conll", corpus)
    assert label(source, "-o", output)[0] == 0 and output.read_text() == kept


def test_a_file_of_the_users_own_is_not_taken_for_a_partial_output(label, write, tmp_path):
    own = write("out.partial", "mine")
    assert "is in the way" in label(write("a.txt", TEXT), "-o", tmp_path / "out")[2]
    assert Path(own).read_text() == "mine"


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_a_second_run_is_refused_while_the_first_writes(tmp_path, monkeypatch, platform):
    monkeypatch.setattr(resuming, "sys", SimpleNamespace(platform=platform, stderr=sys.stderr))
    output, job = str(tmp_path / "out.jsonl"), {"input": []}
    with resuming.PartialOutput(output, job, resume=False) as first:
        first.keep(b"{}\n")
        # A refused run leaves the lock in place for the next.
        for resume in (True, False):
            with pytest.raises(SrlError, match="another run is still writing"):
                resuming.PartialOutput(output, job, resume).__enter__()
        first.become_output()
    assert os.listdir(tmp_path) == ["out.jsonl"] and Path(output).read_text() == "{}\n"


def test_the_output_survives_a_failed_rename(label, write, tmp_path, monkeypatch):
    def refuse(source, target, replace=os.replace):
        if str(target).endswith("out.jsonl"):
            raise PermissionError(13, "Permission denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refuse)
    status, _, message = label(write("a.txt", TEXT), "-o", tmp_path / "out.jsonl")
    assert status == 1 and "the whole output is in" in message
    assert len((tmp_path / "out.jsonl.partial").read_text().splitlines()) == 300


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_work_to_resume_and_no_traceback(label, write, tmp_path, stop):
    source, output = write("in/a.txt", TEXT * 5), tmp_path / "out.csv"
    partial = Path(f"{output}.partial")
    command = [*SRL, "label", source, "--model", MODEL, "-o", output]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (partial.exists() and partial.stat().st_size):
            time.sleep(0.01)
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == (-stop if stop == signal.SIGKILL else 128 + stop)
    assert json.loads(partial.read_text().split("\n")[0])["sentence"] == "Ana sold 0 bikes."
    if stop == signal.SIGKILL:
        assert label(source, "-o", output, "--resume")[0] == 0
        assert output.read_bytes().decode() == label(source, "--to", "csv")[1]
        assert sorted(os.listdir(tmp_path)) == ["in", "out.csv"]
