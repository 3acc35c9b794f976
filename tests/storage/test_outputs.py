import gzip
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from srl_plugin import SrlError
from srl_plugin.storage import outputs
from tests.support import CORPORA, FIXTURES, SRL

LINE = '{"words": ["Dogs", "bark"], "verbs": [{"index": 1, "tags": ["B-ARG0", "B-V"]}]}\n'
ARCHIVE = FIXTURES / "released/deep_bilstm.tar.gz"


def test_convert_replaces_an_existing_file_only_by_force(srl, write):
    first, second = write("a.jsonl", LINE), write("b.jsonl", "kept")
    status, _, message = srl("convert", first, second)
    assert (status, Path(second).read_text()) == (1, "kept") and "--force" in message
    assert srl("convert", first, second, "--force")[0] == 0
    assert "Dogs bark" in Path(second).read_text()
    assert "overwrite the input" in srl("convert", first, first, "--force")[2]


def test_export_and_ensemble_replace_no_archive_unasked(srl, write):
    other = write("b.tar.gz", "kept")
    assert "--force" in srl("export", ARCHIVE, other)[2]
    assert "--force" in srl("ensemble", other, ARCHIVE, ARCHIVE)[2]
    assert Path(other).read_text() == "kept"


@pytest.mark.parametrize(
    "command, option, victim",
    [
        ("evaluate", "--output-file", "corpus"),
        ("evaluate", "--predictions-output-file", "corpus"),
        ("evaluate", "--output-file", "model"),
        ("predict", "--output-file", "model"),
        ("predict", "--output-file", "corpus"),
    ],
)
def test_allennlps_commands_replace_no_input(srl, tmp_path, command, option, victim):
    sources = {"model": ARCHIVE, "corpus": CORPORA / "english.gold_conll"}
    model, corpus = (shutil.copy(source, tmp_path / name) for name, source in sources.items())
    status, _, message = srl(command, model, corpus, option, tmp_path / victim)
    assert status == 1 and "overwrite the input" in message
    assert (tmp_path / victim).read_bytes() == sources[victim].read_bytes()


def test_evaluate_replaces_its_earlier_output_only_if_it_succeeds(srl, write):
    metrics, predictions = write("metrics.json", "kept"), write("predictions.jsonl", "kept")
    options = ("--output-file", metrics, "--predictions-output-file", predictions)
    assert srl("evaluate", ARCHIVE, write("bad_conll", "x\n"), *options)[0] == 1
    assert Path(metrics).read_text() == Path(predictions).read_text() == "kept"
    assert srl("evaluate", ARCHIVE, CORPORA / "english.gold_conll", *options)[0] == 0
    assert "f1-measure-overall" in Path(metrics).read_text()
    assert "[V: sold]" in Path(predictions).read_text()


@pytest.mark.parametrize(
    "line",
    ["label -o s.jsonl < s.jsonl", "label s.jsonl >> s.jsonl"]
    + [
        "convert s.jsonl - --to srl_jsonl >> s.jsonl",
        "convert s.jsonl /dev/fd/3 --to csv 3>>s.jsonl",
    ],
)
def test_a_redirection_cannot_make_an_input_the_output(write, tmp_path, line):
    path = write("s.jsonl", LINE)
    shell = ["sh", "-c", f'ulimit -f 100; "$@" {line}', "sh", *SRL]
    result = subprocess.run(shell, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1 and "overwrite the input" in result.stderr
    assert Path(path).read_text() == LINE


@pytest.mark.skipif(sys.platform == "win32", reason="there is no /dev/stdout")
def test_naming_standard_output_appends_to_a_log(write):
    log = write("log", "earlier\n")
    with open(log, "ab") as stream:
        command = [*SRL, "convert", write("s.jsonl", LINE), "/dev/stdout", "--to", "table"]
        subprocess.run(command, stdout=stream, check=True)
    assert Path(log).read_text().startswith("earlier\nDogs bark\n")


def test_a_read_only_file_is_not_replaced(write):
    path = write("out", "kept")
    os.chmod(path, 0o444)
    with pytest.raises(SrlError, match="read-only"):
        outputs.write_chunks(["new"], path)
    assert Path(path).read_text() == "kept"


def test_a_private_file_stays_private_and_a_link_stays_a_link(write, tmp_path):
    path, link = Path(write("out.gz", "old")), tmp_path / "link.gz"
    path.chmod(0o600)
    link.symlink_to(path)
    outputs.write_chunks(["new"], str(link))
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o600
    assert gzip.decompress(path.read_bytes()) == b"new"


def test_the_output_survives_if_it_cannot_be_renamed(tmp_path):
    def chunks():
        yield "whole"
        (tmp_path / "out").mkdir()

    with pytest.raises(SrlError, match="the whole output is in") as error:
        outputs.write_chunks(chunks(), str(tmp_path / "out"))
    assert Path(str(error.value).split()[-1]).read_text() == "whole"


def test_scores_are_not_appended_to_an_input(write):
    content = (CORPORA / "english.gold_conll").read_bytes()
    path = write("a.gold_conll", content)
    with open(path, "a+b") as gold:
        done = subprocess.run([*SRL, "score", path, path], stdout=gold, stderr=subprocess.PIPE)
        gold.seek(0)
        assert gold.read() == content
    assert b"would overwrite the input" in done.stderr
