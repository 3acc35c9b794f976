"""Settings, overrides, and what a misspelt key is told."""

import json
import os
import re
from pathlib import Path
from unittest import mock

import psutil
import pytest
from allennlp.commands.train import TrainModel
from allennlp.common import Params

import srl_plugin.plugin  # noqa: F401
from srl_plugin.errors import SrlWarning
from srl_plugin.plugin.compat import keys
from srl_plugin.plugin.compat.configs import SHIPPED_SETTINGS
from tests.support import FIXTURES, ROOT

NAMES = ("TRAIN_DATA", "VALIDATION_DATA", "VECTORS", "LEXICON", "ARCHIVE")
VARIABLES = {f"SRL_{name}_PATH": "given" for name in NAMES}
CONFIGS = sorted(path.stem for path in (ROOT / "training_config").glob("*.jsonnet"))


def read(name, overrides=""):
    return Params.from_file(ROOT / f"training_config/{name}.jsonnet", overrides, VARIABLES).params


def user_config(write, fixture, text):
    imported = json.dumps(str(FIXTURES / fixture / "experiment.jsonnet"))
    return write(
        "own.jsonnet", f"(import {imported}) {{ trainer+: {{ num_epochs: 1 }} }} {{ {text} }}"
    )


def test_settings_are_overridden_beside_ordinary_keys():
    settings = {"encoder": "other", "encoder_rate": 0.5, "format": "conll2005", "lexicon": "frames"}
    config = read("joint_small", {**settings, "reader.lemmas": False, "trainer.num_epochs": 2})
    assert config["model"]["network"]["pretrained_file"] == "other"
    assert "encoder_layers" not in config["model"]["network"]
    assert read("joint_small", {})["model"]["network"]["encoder_layers"] == 6
    assert config["trainer"]["optimizer"]["parameter_groups"][0][1] == {"lr": 0.5}
    assert (config["trainer"]["num_epochs"], config["vocabulary"]["lexicon"]) == (2, "frames")
    for reader in (config["dataset_reader"], config["validation_dataset_reader"]):
        assert (reader["type"], reader["lemmas"]) == ("conll2005", False)
        assert "token_indexers" in reader


@pytest.mark.parametrize("name", CONFIGS)
def test_each_config_takes_a_format_and_warns_of_nothing(name, recwarn):
    assert read(name, {"format": "ltp"})["validation_dataset_reader"]["type"] == "ltp"
    assert not [warning for warning in recwarn if warning.category is SrlWarning]


def test_the_manual_and_the_check_know_every_setting():
    texts = [path.read_text() for path in (ROOT / "training_config").glob("*sonnet")]
    assert {name for text in texts for name in re.findall(r"(\w+)::", text)} == SHIPPED_SETTINGS
    page = (ROOT / "docs/configs.md").read_text("utf-8")
    assert all(f"`{name}`" in page for name in SHIPPED_SETTINGS)


def test_only_the_papers_configs_decode_with_bio_alone():
    off = dict.fromkeys(("unique_core", "continuation", "predicate"), "off")
    for name in ("deep_bilstm", "deep_bilstm_conll2005"):
        assert read(name)["model"]["constraints"] == off
    for name in ("deep_bilstm_small", "deep_bilstm_zh"):
        assert read(name)["model"]["constraints"] == {}


def test_a_field_that_the_config_reads_is_no_mistake(write):
    path = user_config(write, "joint", "size:: 8, model+: { network+: { window: $.size } }")
    assert Params.from_file(path, {"size": 12})["model"]["network"]["window"] == 12


def test_two_colons_may_remove_a_key_or_serve_another_branch(write):
    text = "validation_data_path:: null, big:: false, size:: 9, random_seed: if $.big then $.size"
    assert "validation_data_path" not in Params.from_file(user_config(write, "joint", text), None)


def test_a_config_may_be_saved_by_windows_and_end_in_a_comment(write):
    plain = Path(user_config(write, "joint", "format:: 'cfn',\nfrozen:: ['a']"))
    saved = write("saved.jsonnet", "\ufeff" + plain.read_text().replace("\n", "\r\n") + " // end")
    configs = [Params.from_file(path, {"format": "ltp"}).params for path in (plain, saved)]
    assert configs[0] == configs[1]


def test_a_setting_of_another_model_is_warned_of(write):
    with pytest.warns(SrlWarning, match="sets encoder_rate, and does not use it"):
        Params.from_file(user_config(write, "deep_bilstm", "encoder_rate:: 1"))


def test_someone_elses_config_is_read_as_ever(write):
    path = write("theirs.jsonnet", "{ spare:: 1, anything: { size: 2 } }")
    assert Params.from_file(path, {"anything.size": 3}).params == {"anything": {"size": 3}}
    assert Params.from_file(write("call.jsonnet", "function(a=1) { b: a }")).params == {"b": 1}


@pytest.mark.parametrize(
    "text, overrides, message",
    [
        ("encoder_lr:: 1", {}, "unknown setting encoder_lr; did you mean encoder"),
        ("", {"encoder_lr": 1}, "unknown key encoder_lr; did you mean encoder"),
        ("", {"vectors": "a"}, "-o sets vectors, which"),
        ("model+: { dropuot: 0 }", {}, "unknown key model.dropuot; did you mean dropout?"),
        ("", {"model.network.windw": 9}, "model.network.windw; did you mean window?"),
        ("", {"trainer.num_epoch": 1}, "trainer.num_epoch; did you mean num_epochs?"),
        ("", {"trainer.optimizer.rate": 1}, "trainer.optimizer.rate. The keys there are: betas,"),
        ("reader+: { lemma: true }", {}, "dataset_reader.lemma; did you mean lemmas?"),
        ("", {"modle.dropout": 0}, "the config has no section modle; it has data_loader,"),
        ("", {"trainer.num_epochs": "2"}, "trainer.num_epochs is '2'"),
        ("model+: { a: ", {}, "the config cannot be read: STATIC ERROR"),
    ],
)
def test_a_mistake_is_named_and_does_not_block_the_corrected_command(
    srl, write, tmp_path, text, overrides, message
):
    run = tmp_path / "run"
    status, _, errors = srl(
        "train", user_config(write, "joint", text), "-s", run, "-o", json.dumps(overrides)
    )
    assert status == 1 and message in errors and errors.count("\n") == 1
    assert not run.exists() or os.listdir(run) == ["failed.log"]
    assert srl("train", user_config(write, "joint", ""), "-s", run, "--dry-run")[0] == 0


@pytest.mark.parametrize(
    "fixture, overrides, message",
    [
        ("joint", {"model.dropuot": 0}, "model.dropuot; did you mean dropout?"),
        ("joint", {"model.type": "joint_slr"}, "joint_slr not in acceptable choices for model."),
        ("joint", {"model.network.windw": 9}, "model.network.windw; did you mean window?"),
        ("joint", {"model.constraints": {"referense": "hard"}}, "referense"),
        ("joint", {"vocabulary.lexikon": "a"}, "vocabulary.lexikon; did you mean lexicon?"),
        ("joint", {"trainer.num_epoch": 1}, "trainer.num_epoch; did you mean num_epochs?"),
        ("joint", {"trainer.optimizer.rate": 1}, "trainer.optimizer.rate. The keys there are: b"),
        (
            "joint",
            {"trainer.callbacks": [{"type": "tensorboard", "summary_intervall": 1}]},
            "trainer.callbacks.0.summary_intervall; did you mean summary_interval?",
        ),
        (
            "deep_bilstm",
            {"model.text_field_embedder.token_embedders.tokens.word_dropuot": 0},
            "tokens.word_dropuot; did you mean word_dropout?",
        ),
    ],
)
def test_a_misspelt_key_is_found_before_the_data_is_read(
    srl, tmp_path, fixture, overrides, message
):
    config = FIXTURES / fixture / "experiment.jsonnet"
    overrides = json.dumps({**overrides, "train_data_path": str(tmp_path / "missing")})
    status, _, errors = srl("train", config, "-s", tmp_path / "run", "-o", overrides)
    assert status == 1 and message in errors


@pytest.mark.parametrize("name", CONFIGS)
def test_each_shipped_config_passes_the_early_check(name):
    config = read(name)
    with (
        mock.patch.object(keys, "_stock_create_kwargs", side_effect=InterruptedError),
        pytest.raises(InterruptedError),
    ):
        sections = {key: config[key] for key in ("vocabulary", "model", "trainer")}
        TrainModel.from_params(Params(sections), serialization_dir="", local_rank=0)


def test_a_failed_start_removes_nothing_that_was_there(srl, write, tmp_path):
    write("run/config.json", "mine")
    assert srl("train", user_config(write, "joint", ""), "-s", tmp_path / "run")[0] == 1
    assert (tmp_path / "run/config.json").read_text() == "mine"


def test_a_mistake_is_named_where_an_open_file_cannot_be_deleted(srl, write, tmp_path, monkeypatch):
    def unlink_as_on_windows(path, unlink=Path.unlink, **options):
        if str(path) in [file.path for file in psutil.Process().open_files()]:
            raise PermissionError(f"another process is using {path}")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", unlink_as_on_windows)
    command = ("train", user_config(write, "deep_bilstm", ""), "-s", tmp_path / "run")
    status, _, errors = srl(*command, "-o", '{"model.dropuot": 0}')
    assert status == 1 and "did you mean dropout?" in errors
    assert os.listdir(tmp_path / "run") == ["failed.log"]
    assert srl(*command, "--dry-run")[0] == 0
