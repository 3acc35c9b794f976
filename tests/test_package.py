import ast
import json
import pkgutil
import subprocess
import sys

import pytest

from tests.support import ROOT

PACKAGE = ROOT / "srl_plugin"


def test_nothing_outside_the_plugin_imports_torch_or_allennlp():
    barred = ("torch", "allennlp", "srl_plugin.plugin")
    for path in PACKAGE.rglob("*.py"):
        if path.relative_to(PACKAGE).parts[0] == "plugin":
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                assert not any((prefix + each.name).startswith(barred) for each in node.names), path


def test_include_package_does_not_reach_the_server():
    names = [module.name for module in pkgutil.walk_packages([str(PACKAGE)], "srl_plugin.")]
    assert "srl_plugin.cli.serve" in names and not any(".server" in name for name in names)


def test_importing_the_package_loads_neither_torch_nor_spacy():
    code = (
        "import sys, srl_plugin.cli.main, srl_plugin.cli.label, srl_plugin.decoding;"
        "print(sorted({'torch', 'spacy', 'allennlp'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT) == "[]\n"


@pytest.mark.parametrize(
    "config", sorted((ROOT / "training_config").glob("*.jsonnet")), ids=lambda path: path.stem
)
def test_each_config_trains_on_a_fixture(config, tmp_path, trained):
    from allennlp.common import Params

    from tests.training import metrics_of, train

    name = (
        "chinese_frames.jsonl"
        if "frame" in config.name or "cfn" in config.name
        else "english.conll2009"
    )
    corpus = str(ROOT / "fixtures/corpora" / name)
    variables = {"SRL_TRAIN_DATA_PATH": corpus, "SRL_VALIDATION_DATA_PATH": corpus}
    variables |= {"SRL_VECTORS_PATH": "", "SRL_LEXICON_PATH": ""}
    variables |= {"SRL_ARCHIVE_PATH": str(trained("joint") / "model.tar.gz")}
    params = Params.from_file(config, ext_vars=variables).as_dict(quiet=True)
    if "network" in params["model"]:
        params["model"]["network"]["pretrained_file"] = str(ROOT / "fixtures/joint/encoder")
    for reader in ("dataset_reader", "validation_dataset_reader"):
        params[reader] |= {"type": "srl_jsonl" if "frame" in name else "conll2009", "parser": None}
    params["trainer"] |= {"num_epochs": 1, "cuda_device": -1}
    (tmp_path / "config.json").write_text(json.dumps(params))
    metrics = metrics_of(train(tmp_path / "config.json", tmp_path / "run"))
    assert metrics["training_loss"] > 0
    assert "validation_" + params["trainer"]["validation_metric"][1:] in metrics
