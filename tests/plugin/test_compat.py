import gzip
import io
import json
import random
import signal
import tarfile

import pytest
import torch
from allennlp.common import Params
from allennlp.data.tokenizers import PretrainedTransformerTokenizer
from allennlp.models import archive_model, load_archive
from allennlp.training.learning_rate_schedulers import LearningRateScheduler

from srl_plugin import SrlError
from srl_plugin.storage import runs
from tests.support import FIXTURES
from tests.training import metrics_of, train

CONFIG = FIXTURES / "deep_bilstm/experiment.jsonnet"


def test_a_transformer_tokenizer_can_start(tmp_path):
    (tmp_path / "vocab.txt").write_text("\n".join("[PAD] [UNK] [CLS] [SEP] [MASK] a b 1 2".split()))
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert"}))
    tokens = PretrainedTransformerTokenizer(str(tmp_path)).tokenize("b a")
    assert [token.text for token in tokens] == ["[CLS]", "b", "a", "[SEP]"]


def test_reduce_on_plateau_reduces():
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0)
    params = Params({"type": "reduce_on_plateau", "factor": 0.5, "patience": 0, "threshold": 0.1})
    scheduler = LearningRateScheduler.from_params(params, optimizer=optimizer)
    scheduler.step(1.0), scheduler.step(0.99)
    assert optimizer.param_groups[0]["lr"] == 0.5


def test_an_archive_with_a_flipped_bit_or_a_missing_end_is_refused(trained, write):
    whole = (trained("deep_bilstm") / "model.tar.gz").read_bytes()
    copies = [whole[:-4], whole[: len(whole) // 2], b"not an archive"]
    for position in random.Random(0).sample(range(100, len(whole)), 10):
        copies.append(whole[:position] + bytes([whole[position] ^ 4]) + whole[position + 1 :])
    for damaged in copies:
        with pytest.raises(SrlError, match="damaged"):
            load_archive(write("model.tar.gz", damaged))


@pytest.mark.parametrize("name, kind", [("../outside", tarfile.REGTYPE), ("link", tarfile.SYMTYPE)])
def test_a_member_that_leaves_the_archive_is_refused(tmp_path, monkeypatch, name, kind):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    member = tarfile.TarInfo(name)
    member.type, member.linkname = kind, ".."
    with tarfile.open(tmp_path / "model.tar.gz", "w:gz") as archive:
        archive.addfile(member, io.BytesIO())
    with pytest.raises(SrlError, match="leaves the archive"):
        load_archive(tmp_path / "model.tar.gz")
    assert [path.name for path in tmp_path.iterdir()] == ["model.tar.gz"]


@pytest.mark.parametrize("moment", ["in model_state", "in training_state", "before best.th"])
def test_training_recovers_from_a_kill_while_saving(tmp_path, monkeypatch, moment):
    class Killed(Exception):
        pass

    def save(state, path, whole=torch.save):
        whole(state, path)
        if f"{moment[3:]}_e3" in path:
            with open(path, "r+b") as file:
                file.truncate(200)
            raise Killed
        if moment == "before best.th" and "training_state_e3" in path:
            raise Killed

    overrides = {"trainer.num_epochs": 3, "trainer.validation_metric": "-loss"}
    with monkeypatch.context() as patched, pytest.raises(Killed):
        patched.setattr(torch, "save", save)
        train(CONFIG, tmp_path, overrides)
    train(CONFIG, tmp_path, overrides, recover=True)
    assert metrics_of(tmp_path)["best_epoch"] == 2
    archived = load_archive(tmp_path / "model.tar.gz").model.state_dict()
    torch.testing.assert_close(dict(archived), dict(torch.load(tmp_path / "model_state_e3_b0.th")))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_passes_for_finished_nowhere(srl, tmp_path, monkeypatch, stop):
    def save(state, path, whole=torch.save):
        if "_e2" in path:
            signal.raise_signal(stop)
        whole(state, path)

    run = tmp_path / "run"
    command = ("train", CONFIG, "-s", run, "-o", '{"trainer.num_epochs": 2}')
    with monkeypatch.context() as patched:
        patched.setattr(torch, "save", save)
        assert srl(*command)[0] == 128 + stop
    assert (run / "best.th").exists() and not list(run.glob("model.tar.gz*"))
    with pytest.warns(UserWarning, match="did not finish"):
        load_archive(run)

    # Release 0.1.0 left an archive here.
    archive = archive_model(run)
    assert "did not finish" in srl("export", archive, tmp_path / "out")[2]
    assert "did not finish" in srl("ensemble", tmp_path / "out", archive, run)[2]
    assert not runs.is_finished(run)
    assert srl(*command, "--recover")[0] == 0
    assert runs.is_finished(run) and not runs.is_half_trained(archive)


def test_predict_fails_if_no_line_could_be_labelled(srl, write, tmp_path):
    model, output = FIXTURES / "released/deep_bilstm.tar.gz", tmp_path / "out.jsonl.gz"
    assert srl("predict", model, write("some", '{}\n{"text": "Dogs bark."}\n'))[0] == 0
    with pytest.raises(SystemExit) as stop:
        srl("predict", model, write("none", "{}\n[\n"), "--output-file", output)
    assert stop.value.code == 1 and gzip.decompress(output.read_bytes()).count(b'"error"') == 2
