import gzip
import json
import os
import sys
from pathlib import Path

import pytest

from tests.support import CORPORA, FIXTURES, ROOT, run_installed

ENGLISH = CORPORA / "english.gold_conll"


@pytest.fixture
def archive(trained):
    return trained("deep_bilstm") / "model.tar.gz"


def test_convert_and_score_go_by_file_endings(srl, tmp_path):
    assert srl("convert", ENGLISH, tmp_path / "a.jsonl")[0] == 0
    assert srl("convert", tmp_path / "a.jsonl", tmp_path / "b.txt", "--to", "conll2005")[0] == 0
    _, output, _ = srl(
        "score", ENGLISH, tmp_path / "b.txt", "--predicted-from", "conll2005", "--json"
    )
    metrics = json.loads(output)
    assert (
        metrics["f1-measure-overall"]
        == metrics["recall-ARGM-TMP"]
        == metrics["f1-measure-pipeline"]
        == 1
    )
    assert "ARGM-TMP" in srl("score", ENGLISH, tmp_path / "a.jsonl")[1]
    assert "    ARG1       her bike\n" in srl("convert", ENGLISH, "-", "--to", "table")[1]


def test_score_gives_the_frame_baseline_from_the_training_data(srl):
    cfn = CORPORA / "cfn.json"
    assert "give --train" in srl("score", cfn, cfn)[1]
    metrics = json.loads(srl("score", cfn, cfn, "--train", cfn, "--json")[1])
    assert (metrics["baseline-accuracy-ambiguous"], metrics["ccl-total"]) == (0.5, pytest.approx(1))


def test_a_failed_convert_says_why_and_harms_no_file(srl, write):
    broken, earlier = write("a.jsonl", '{"words": ["a"]}\n{oops\n'), write("b.jsonl", "earlier")
    for arguments, message in [
        ((broken, earlier), "a.jsonl:2: not valid JSON"),
        ((earlier, earlier), "would overwrite the input"),
        ((broken, "out.txt"), "give --to"),
    ]:
        status, _, errors = srl("convert", "--force", *arguments)
        assert status == 1 and message in errors
    assert Path(earlier).read_text() == "earlier"


def test_predict_never_harms_its_input_or_an_earlier_output(srl, archive, write, tmp_path):
    path = write("lines.jsonl", '{"sentence": "Dogs bark."}\n')
    for source, message in [(path, "would overwrite the input"), (tmp_path / "typo", "typo")]:
        status, _, errors = srl("predict", archive, source, "--output-file", path)
        assert status == 1 and message in errors
    assert Path(path).read_text() == '{"sentence": "Dogs bark."}\n'


def test_predict_gzips_by_name_and_explains_a_misplaced_argument(srl, archive, tmp_path):
    command = (
        "predict",
        archive,
        FIXTURES / "demo.jsonl",
        "--output-file",
        tmp_path / "a.jsonl.gz",
    )
    assert '{"constraints": ' in srl(*command, "--predictor-args", '{"reference": 1}')[2]
    assert srl(*command)[0] == 0
    assert len(gzip.decompress((tmp_path / "a.jsonl.gz").read_bytes()).splitlines()) == 3


def test_allennlp_predict_writes_utf8_and_goes_past_bad_lines(archive, write, tmp_path):
    good = '{"words": ["老师", "来"], "predicates": [1]}\r\n'.encode()
    path = write(
        "in.jsonl", b"\xef\xbb\xbf" + good + b'{oops\n\n[1]\n{"sentence": "caf\xe9"}\n' + good
    )
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    result = run_installed(
        *("allennlp", "predict", archive, path, "--output-file", "out.jsonl", "--batch-size", "3"),
        *(
            "--include-package",
            "srl_plugin",
            "--predictor-args",
            '{"constraints": {"reference": 2}}',
        ),
        env=ascii_only,
        cwd=tmp_path,
    )
    lines = (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
    assert ["error" in json.loads(line) for line in lines] == [False, True, True, True, False]
    assert "老师" in lines[0] and b"in.jsonl:2: error: not valid JSON" in result.stderr


@pytest.mark.parametrize(
    "name, corpus, keys",
    [
        ("deep_bilstm", "english.gold_conll", ("f1-measure-overall", "f1-measure-pipeline")),
        ("dependency_path", "english.conll2009", ("f1-measure-overall", "f1-measure-pipeline")),
        ("frame_identifier_cfn", "chinese_frames.jsonl", ("accuracy", "baseline-accuracy")),
    ],
)
def test_evaluate_equals_predict_and_then_score(srl, tmp_path, name, corpus, keys):
    # Half trained, so that there are mistakes to agree on.
    config, run = FIXTURES / name / "experiment.jsonnet", tmp_path / "run"
    assert srl("train", config, "-s", run, "-o", '{"trainer.num_epochs": 9}')[0] == 0
    data, out = CORPORA / corpus, tmp_path / "out.jsonl"
    srl(
        "evaluate",
        run,
        data,
        "--batch-size",
        4,
        "--output-file",
        tmp_path / "metrics",
        "--predictions-output-file",
        tmp_path / "batches",
    )
    expected = json.loads((tmp_path / "metrics").read_text())
    for key in keys:
        arguments = json.dumps({"find_predicates": "pipeline" in key})
        srl(
            "predict",
            run,
            data,
            "--use-dataset-reader",
            "--output-file",
            out,
            "--predictor-args",
            arguments,
        )
        assert json.loads(srl("score", data, out, "--json")[1])[key] == expected[key] > 0


def test_a_variable_that_is_not_set_is_named(srl, tmp_path, monkeypatch):
    monkeypatch.setenv("SRL_VECTORS_PATH", "")
    monkeypatch.delenv("SRL_TRAIN_DATA_PATH", raising=False)
    status, _, errors = srl("train", ROOT / "training_config/deep_bilstm.jsonnet", "-s", tmp_path)
    assert status == 1 and "needs the environment variable SRL_TRAIN_DATA_PATH" in errors


def test_without_allennlp_the_install_line_is_given(srl, monkeypatch):
    monkeypatch.setitem(sys.modules, "allennlp.commands", None)
    monkeypatch.delitem(sys.modules, "srl_plugin.plugin.commands", raising=False)
    assert 'pip install ".[allennlp]"' in srl("train", "config.jsonnet")[2]


def test_two_process_validation_equals_evaluate(srl, tmp_path):
    # One sentence a batch: the ranks get unequal shares, and one batch has no predicate.
    overrides = {
        "distributed": {"cuda_devices": [-1, -1]},
        "trainer.num_epochs": 6,
        "data_loader.batch_sampler.max_predicates": 1,
        "validation_data_loader.batch_size": 1,
    }
    config, run = FIXTURES / "deep_bilstm/experiment.jsonnet", tmp_path / "run"
    run_installed("srl", "train", config, "-s", run, "-o", json.dumps(overrides), cwd=tmp_path)
    srl("evaluate", run / "model.tar.gz", ENGLISH, "--output-file", tmp_path / "metrics")
    validated = json.loads((run / "metrics.json").read_text())
    evaluated = json.loads((tmp_path / "metrics").read_text())
    assert 0 < evaluated["f1-measure-overall"] < 1
    assert evaluated == pytest.approx(
        {key: validated["best_validation_" + key] for key in evaluated}
    )


def test_train_imports_the_users_package_and_leaves_argv_alone(srl, write, tmp_path, monkeypatch):
    write("argv_witness.py", "import sys\nSEEN = list(sys.argv)\n")
    monkeypatch.syspath_prepend(tmp_path)
    config = FIXTURES / "deep_bilstm/experiment.jsonnet"
    options = ["-s", tmp_path / "run", "--dry-run", "--include-package", "argv_witness"]
    assert srl("train", config, *options)[0] == 0
    assert sys.argv == sys.modules.pop("argv_witness").SEEN


def test_a_chinese_path_is_printed_where_standard_output_has_a_western_code_page(tmp_path):
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    result = run_installed("srl", "configs", tmp_path / "配置", env=environment)
    assert result.stdout.decode("utf-8").rstrip().endswith("配置")
