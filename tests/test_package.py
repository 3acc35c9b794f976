import ast
import graphlib
import json
import pkgutil
import re
import subprocess
import sys

import pytest

from tests.support import ROOT

PACKAGE = ROOT / "srl_plugin"


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


PATHS = {module_name(path): path for path in PACKAGE.rglob("*.py")}


def imports_of(module):
    """With those inside functions, and those that are only for type checking."""
    for node in ast.walk(ast.parse(PATHS[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in PATHS else node.module for name in names)


@pytest.fixture(scope="module")
def imports():
    return {module: set(imports_of(module)) for module in PATHS}


def test_nothing_outside_the_plugin_imports_torch_or_allennlp(imports):
    barred = ("torch", "allennlp", "srl_plugin.plugin")
    for module, imported in imports.items():
        if not module.startswith("srl_plugin.plugin"):
            assert not [name for name in imported if name.startswith(barred)], module


def test_nothing_imports_in_a_circle(imports):
    assert set(graphlib.TopologicalSorter(imports).static_order()) >= PATHS.keys()


def test_each_part_imports_only_from_those_before_it_in_the_architectures_table(imports):
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    cells = re.findall(r"^\| (`.*?) \|", page, re.MULTILINE)
    order = re.findall(r"`(\w+)(?:/|\.py)`", " ".join(cells))
    for module in PATHS.keys() - {"srl_plugin"}:
        allowed = order[: order.index(module.split(".")[1]) + 1]
        used = {name.split(".")[1] for name in imports[module] if name.startswith("srl_plugin.")}
        assert used <= set(allowed), module


def test_include_package_reaches_nothing_that_needs_another_extra():
    names = [module.name for module in pkgutil.walk_packages([str(PACKAGE)], "srl_plugin.")]
    assert "srl_plugin.cli.serve" in names
    of_extras = r"^(from|import) (starlette|uvicorn|pypdfium2|docx|openpyxl|pyarrow)\b"
    for name in names:
        assert not re.search(of_extras, PATHS[name].read_text("utf-8"), re.MULTILINE), name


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
