"""What `srl train`, `srl evaluate` and `srl cross-validate` show."""

import json
import re
import shlex

import pytest

from srl_plugin import formats
from tests.support import CORPORA, FIXTURES, ROOT
from tests.training import metrics_of, train

ENGLISH = CORPORA / "english.gold_conll"
DEEP_BILSTM = FIXTURES / "deep_bilstm/experiment.jsonnet"


def test_training_prints_a_line_for_each_epoch_and_a_next_command_that_works(srl, tmp_path):
    run = tmp_path / "my run"
    overrides = {"trainer.num_epochs": 3, "trainer.enable_default_callbacks": True}
    status, output, errors = srl("train", DEEP_BILSTM, "-s", run, "-o", json.dumps(overrides))
    device, *lines = output.splitlines()
    assert (status, errors, len(lines)) == (0, "", 8) and device.startswith("Device:")
    assert [line[:9] for line in lines[:3]] == ["epoch 1/3", "epoch 2/3", "epoch 3/3"]
    best = 100 * metrics_of(run)["best_validation_f1-measure-overall"]
    assert lines[4].startswith("Best:") and lines[4].endswith(f"f1-measure-overall {best:.2f}")
    assert "Batch inputs" in (run / "out.log").read_text()
    assert any((run / "log/validation").iterdir())
    assert srl(*shlex.split(lines[-1])[2:])[0] == 0


def test_a_gpu_that_is_listed_but_unusable_gives_way_to_the_cpu(srl, tmp_path, monkeypatch):
    monkeypatch.setattr("torch.cuda.device_count", lambda: 1)
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)

    def trained_on(device):
        overrides = json.dumps({"trainer.num_epochs": 1, "trainer.cuda_device": device})
        return srl("train", DEEP_BILSTM, "-s", tmp_path / str(device), "-o", overrides)

    status, output, errors = trained_on(None)
    assert status == 0 and output.startswith("Device:  cpu\n") and "driver may be too old" in errors
    status, _, errors = trained_on(0)
    assert status == 1 and "specified a GPU but none is available" in errors


def test_evaluate_prints_the_table_of_score(srl, trained, tmp_path):
    model, labelled = trained("joint"), tmp_path / "labelled.jsonl"
    status, output, errors = srl("evaluate", model, ENGLISH)
    srl("label", ENGLISH, "--model", model, "-o", labelled)
    assert (status, errors) == (0, "")
    assert output == f"{ENGLISH}\n" + srl("score", ENGLISH, labelled)[1]


def test_validation_does_not_depend_on_the_confidence(srl, tmp_path):
    def scores(confidence):
        overrides = {"trainer.num_epochs": 4, "model.constraints": {"confidence": confidence}}
        run = train(FIXTURES / "joint/experiment.jsonnet", tmp_path / str(confidence), overrides)
        srl("evaluate", run, ENGLISH, "--output-file", tmp_path / "scores.json")
        evaluated = json.loads((tmp_path / "scores.json").read_text())["f1-measure-overall"]
        return metrics_of(run)["best_validation_f1-measure-overall"], evaluated

    (uncut, evaluated_uncut), (cut, evaluated_cut) = scores(0), scores(0.99)
    assert uncut == cut > 0 and evaluated_cut < evaluated_uncut


def test_the_test_set_is_scored_at_the_confidence_even_with_no_validation(srl, tmp_path):
    overrides = {
        "trainer.num_epochs": 4,
        "model.constraints": {"confidence": 0.99},
        "validation_data_path": None,
        "test_data_path": str(ENGLISH),
        "evaluate_on_test": True,
    }
    run = train(FIXTURES / "joint/experiment.jsonnet", tmp_path / "run", overrides)

    def evaluated(confidence):
        path = tmp_path / f"{confidence}.json"
        setting = json.dumps({"model.constraints.confidence": confidence})
        srl("evaluate", run, ENGLISH, "--output-file", path, "-o", setting)
        return json.loads(path.read_text())["f1-measure-overall"]

    assert metrics_of(run)["test_f1-measure-overall"] == evaluated(0.99) < evaluated(0)


def test_fine_tuning_from_a_runs_folder_names_new_labels(srl, trained, write, monkeypatch):
    verb = {"index": 1, "sense": "sel.01", "description": "[AGR0: Ana] [V: sold] [ARG1: it]"}
    path = write("mine.jsonl", json.dumps({"words": ["Ana", "sold", "it"], "verbs": [verb]}))
    monkeypatch.setenv("SRL_ARCHIVE_PATH", str(trained("joint")))
    for name in ("SRL_TRAIN_DATA_PATH", "SRL_VALIDATION_DATA_PATH"):
        monkeypatch.setenv(name, path)
    config = ROOT / "training_config/joint_finetune.jsonnet"
    status, _, errors = srl("train", config, "-s", path + ".run", "--dry-run")
    assert status == 0 and "ARG1" not in errors
    assert f"AGR0: once, at {path}:1 (the model has ARG0)" in errors
    assert f"sel.01: once, at {path}:1 (the model has sell.01)" in errors


def test_a_runs_folder_is_exported_and_joins_an_ensemble(srl, trained, tmp_path):
    run, corpus = trained("joint"), FIXTURES / "demo.jsonl"
    assert srl("export", run, tmp_path / "export.tar.gz")[0] == 0
    assert srl("ensemble", tmp_path / "two.tar.gz", run, run)[0] == 0
    for model in (run, tmp_path / "export.tar.gz", tmp_path / "two.tar.gz"):
        assert "[ARG0: Ana] [V: sold]" in srl("label", corpus, "--model", model)[1]


@pytest.mark.parametrize(
    "name, corpus, form",
    [
        ("frame_identifier_cfn", CORPORA / "chinese_frames.jsonl", "srl_jsonl"),
        ("dependency_path", CORPORA / "english.conll2009", "conll2009"),
    ],
)
def test_cross_validation_labels_each_sentence_once(srl, tmp_path, name, corpus, form):
    config, overrides = FIXTURES / name / "experiment.jsonnet", '{"trainer.num_epochs": 2}'
    command = ("cross-validate", config, "-s", tmp_path, "--folds", 2, "-o", overrides)
    status, output, _ = srl(*command)
    gold, predicted = tmp_path / "gold.jsonl", tmp_path / "predictions.jsonl"
    texts = sorted(sentence.text for sentence in formats.read(corpus, form))
    assert status == 0 and re.search(r"\n std\. dev\. +\d", output)
    assert sorted(sentence.text for sentence in formats.read(predicted, "srl_jsonl")) == texts
    assert srl(*shlex.split(output.splitlines()[-1])[2:-2])[1] in output
    assert sorted(sentence.text for sentence in formats.read(gold, "srl_jsonl")) == texts
    answers = srl("predict", tmp_path / "fold1", corpus, "--use-dataset-reader")[1]
    assert answers.count("prediction: ") == len(texts)
    again = srl(*command)[1]
    assert "epoch" not in again and output.endswith(again)


def test_a_held_out_target_is_unseen_if_no_other_fold_has_it(srl, tmp_path):
    config = FIXTURES / "frame_identifier_cfn/experiment.jsonnet"
    srl("cross-validate", config, "-s", tmp_path, "--folds", 2, "-o", '{"trainer.num_epochs": 1}')
    sentences = formats.read(tmp_path / "predictions.jsonl", "srl_jsonl")
    targets = [target for sentence in sentences for target in sentence.predicates]
    units = [target.lexical_unit for target in targets]
    lone = [target for target in targets if units.count(target.lexical_unit) == 1]
    assert lone and all(target.known_senses == () for target in lone)
    # The fixture validates on its training data.
    validated = [metrics_of(tmp_path / f"fold{n}")["validation_targets"] for n in (1, 2)]
    assert sum(validated) == len(targets)


def test_training_outlives_whoever_read_its_output(srl, tmp_path, monkeypatch):
    def closed(*_, **__):
        raise BrokenPipeError

    monkeypatch.setattr("srl_plugin.plugin.terminal.progress.tqdm.write", closed)
    assert srl("train", DEEP_BILSTM, "-s", tmp_path, "-o", '{"trainer.num_epochs": 2}')[0] == 0
    assert (tmp_path / "model.tar.gz").exists()


def test_a_recovered_run_keeps_its_way_of_splitting_words(tmp_path):
    config, overrides = FIXTURES / "joint/experiment.jsonnet", {"trainer.num_epochs": 1}
    stored = train(config, tmp_path, overrides) / "vocabulary/blueprint_labels.txt"
    blueprint = json.loads(stored.read_text())
    assert blueprint.pop("drops_blank_pieces")
    stored.write_text(json.dumps(blueprint))
    train(config, tmp_path, overrides, recover=True)
    assert not json.loads(stored.read_text())["drops_blank_pieces"]
