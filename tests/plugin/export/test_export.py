import json

import numpy as np
import onnx
import onnxruntime
import pytest

import srl_plugin
from srl_plugin import SrlError, formats
from srl_plugin.plugin.export import quantizing
from srl_plugin.storage import archives
from tests.support import CORPORA, ROOT, without_scores

CASES = {"joint": ("english.gold_conll", "conll2012"), "joint_cfn": ("cfn.json", "cfn")}


def lines_of(name):
    corpus, form = CASES[name]
    return [{"words": list(each.words)} for each in formats.read(CORPORA / corpus, form)]


def scores_in(value):
    """Every score in a JSON value, in order."""
    if isinstance(value, dict):
        return scores_in(list(value.values()))
    if isinstance(value, list):
        return [score for part in value for score in scores_in(part)]
    return [value] if isinstance(value, float) else []


@pytest.mark.parametrize("bits", [8, 32])
@pytest.mark.parametrize("name", CASES)
def test_an_export_answers_as_its_archive(exported, predictor_for, name, bits):
    lines = [*lines_of(name), {"words": []}]
    results = srl_plugin.load(exported(name, bits)).pipe(lines)
    got, wanted = (
        [each.to_json() for each in results],
        predictor_for(name).predict_batch_json(lines),
    )
    if bits == 32:
        assert scores_in(got) == pytest.approx(scores_in(wanted), abs=2e-4)
        assert len(set(scores_in(got))) > 1
    for verb in (verb for output in got + wanted for verb in output["verbs"]):
        verb.pop("next_senses", None)
    assert without_scores(got) == without_scores(wanted)


def test_an_8_bit_product_is_near_the_true_one_and_the_same_beside_any_row():
    generator = np.random.default_rng(0)
    weights, rows = (generator.normal(size=(n, 256)).astype(np.float32) for n in (256, 4))
    rows[1], rows[2] = 1000 * rows[1], 0
    x, y = (onnx.helper.make_tensor_value_info(name, 1, [None, 256]) for name in "xy")
    nodes = [
        onnx.helper.make_node("Transpose", "w", "t"),
        onnx.helper.make_node("MatMul", "xt", "y"),
    ]
    table = onnx.numpy_helper.from_array(weights.T, "w")
    model = onnx.helper.make_model(
        onnx.helper.make_graph(nodes, "product", [x], [y], [table]),
        opset_imports=[onnx.helper.make_opsetid("", 17)],
        ir_version=8,
    )
    content = quantizing.quantized(model.SerializeToString())
    assert len(content) < 0.3 * weights.nbytes
    session = onnxruntime.InferenceSession(content)
    [together] = session.run(None, {"x": rows})
    for row, product in zip(rows, together, strict=True):
        assert (session.run(None, {"x": row[None]})[0][0] == product).all()
        assert np.linalg.norm(product - row @ weights) <= 0.03 * np.linalg.norm(row @ weights)


def test_allennlp_takes_an_export(srl, exported, tmp_path):
    corpus, output = CORPORA / "english.gold_conll", tmp_path / "output.jsonl"
    srl("predict", exported(), corpus, "--use-dataset-reader", "--output-file", output)
    scored = json.loads(srl("score", corpus, output, "--json")[1])
    srl("evaluate", exported(), corpus, "--output-file", tmp_path / "metrics.json")
    evaluated = json.loads((tmp_path / "metrics.json").read_text())
    assert evaluated["f1-measure-overall"] == scored["f1-measure-overall"] > 0.95


def test_an_export_holds_no_code_and_no_path(exported):
    for name, content in archives.members(str(exported())):
        assert name.endswith((".json", ".onnx"))
        assert str(ROOT).encode() not in content and b"site-packages" not in content


def test_a_newer_or_damaged_export_is_refused(exported, write, tmp_path):
    whole, contents = exported().read_bytes(), dict(archives.members(str(exported())))
    flipped = bytearray(whole)
    flipped[len(whole) // 2] ^= 1
    for damaged in (bytes(flipped), whole[:-9], b""):
        with pytest.raises(SrlError, match="damaged"):
            srl_plugin.load(write("damaged", damaged))
    newer = contents["config.json"].replace(b'"format_version":', b'"format_version":1')
    for name, content, cause in (
        ("config.json", newer, "upgrade"),
        ("roles.onnx", b"x", "damaged"),
    ):
        archives.write(str(tmp_path / "changed"), {**contents, name: content})
        with pytest.raises(SrlError, match=cause):
            srl_plugin.load(tmp_path / "changed")


def test_an_export_that_disagrees_or_cannot_be_made_is_not_written(
    srl, trained, tmp_path, monkeypatch
):
    status, _, message = srl("export", trained("deep_bilstm") / "model.tar.gz", tmp_path / "out")
    assert status == 1 and "only a joint_srl" in message
    monkeypatch.setattr(quantizing, "_LARGE", 1000)
    monkeypatch.setattr(quantizing.np, "round", np.zeros_like)
    status, _, message = srl("export", trained("joint") / "model.tar.gz", tmp_path / "out")
    assert status == 1 and "--bits 32" in message and not list(tmp_path.iterdir())
