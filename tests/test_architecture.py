"""The worked examples of docs/architecture.md, run as they stand there."""

import json
import re
import subprocess
import sys
from pathlib import Path

import srl_plugin
from srl_plugin import formats
from tests.support import CORPORA, ROOT
from tests.training import metrics_of, train

PAGE = (ROOT / "docs/architecture.md").read_text("utf-8")
FORMAT_CODE, MODEL_CODE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
[CONFIG] = re.findall(r"```jsonnet\n(.*?)```", PAGE, re.DOTALL)


def test_the_example_format_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "FORMATS", dict(formats.FORMATS))
    exec(FORMAT_CODE, {})
    sentences = formats.read(CORPORA / "english.gold_conll", "conll2012")
    formats.write(sentences, tmp_path / "out.brackets", "brackets")
    lines = (tmp_path / "out.brackets").read_text().splitlines()
    assert "[ARG0: Ana] [V: sold] [ARG1: her bike] ." in lines


def test_the_example_model_trains_and_labels(tmp_path, monkeypatch):
    exec(MODEL_CODE, {"__name__": __name__})
    for name in ("SRL_TRAIN_DATA_PATH", "SRL_VALIDATION_DATA_PATH"):
        monkeypatch.setenv(name, str(CORPORA / "english.gold_conll"))
    monkeypatch.setenv("SRL_VECTORS_PATH", "")
    config = tmp_path / "pairs.jsonnet"
    common = json.dumps(str(ROOT / "training_config/common.libsonnet"))
    config.write_text(CONFIG.replace("'configs/common.libsonnet'", common))
    run = train(config, tmp_path / "run")
    assert metrics_of(run)["best_validation_f1-measure-pipeline"] > 0.8
    [sold] = srl_plugin.load(run / "model.tar.gz")("Ana sold her bike.").verbs
    assert sold.description == "[ARG0: Ana] [V: sold] [ARG1: her bike] ."

    # Another process imports the user's module only when it is asked to.
    (tmp_path / "my_plugin.py").write_text(MODEL_CODE)
    (tmp_path / ".allennlp_plugins").write_text("my_plugin\n")
    command = [Path(sys.executable).with_name("srl"), "label", "--model", "run"]
    options = {"cwd": tmp_path, "input": "Ana sold her bike.", "text": True, "capture_output": True}
    assert "--include-package" in subprocess.run(command, **options).stderr
    labelled = subprocess.run([*command, "--include-package", "my_plugin"], **options)
    assert sold.description in labelled.stdout
