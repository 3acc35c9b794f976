import json
import shutil

import numpy as np
import pytest

from srl_plugin import formats
from srl_plugin.decoding import Decoder
from srl_plugin.decoding.spans import SpanDecoder
from srl_plugin.plugin.dataset_readers.readers import Conll2012Reader
from srl_plugin.plugin.dataset_readers.sampler import BudgetBatchSampler
from tests.support import CORPORA, FIXTURES
from tests.training import load_predictor

LINE = {"words": ["Ana", "sold", "her", "bike", "."], "predicates": [1]}


def decoded_scores(predictor, monkeypatch):
    """The log-probabilities that reach the decoder, for each time that it is called."""
    seen = []

    def watched(decode, scores_of):
        return lambda self, given: seen.append(scores_of(given)) or decode(self, given)

    with monkeypatch.context() as patch:
        patch.setattr(Decoder, "label", watched(Decoder.label, lambda problems: problems[0][0]))
        patch.setattr(
            SpanDecoder,
            "decode",
            watched(SpanDecoder.decode, lambda problems: problems[0].openings),
        )
        predictor.predict_json(LINE)
    return seen


@pytest.mark.parametrize("name", ["deep_bilstm", "joint"])
def test_the_members_mean_is_decoded_once_from_one_whole_archive(srl, tmp_path, monkeypatch, name):
    recipe = ["--train", FIXTURES / name / "experiment.jsonnet", "-s", tmp_path / "runs"]
    recipe += ["--folds", 2, "-o", json.dumps({"trainer.num_epochs": 3})]
    assert srl("ensemble", tmp_path / "first.tar.gz", *recipe)[0] == 0
    member = tmp_path / "runs/fold1/model.tar.gz"
    written = member.stat().st_mtime_ns
    assert srl("ensemble", tmp_path / "model.tar.gz", *recipe)[0] == 0
    assert member.stat().st_mtime_ns == written

    members = [load_predictor(tmp_path / f"runs/fold{n}") for n in (1, 2)]
    shutil.rmtree(tmp_path / "runs")
    [first], [second] = (decoded_scores(member, monkeypatch) for member in members)
    [product] = decoded_scores(load_predictor(tmp_path), monkeypatch)
    mean = (first + second) / 2
    assert np.abs(first - second).max() > 0.1
    np.testing.assert_allclose(
        product, mean - np.log(np.exp(mean).sum(1, keepdims=True)), atol=1e-4
    )


@pytest.mark.parametrize("name", ["deep_bilstm", "joint"])
def test_a_product_of_one_model_with_itself_scores_as_that_model(srl, trained, tmp_path, name):
    def f1_measures(archive):
        output = tmp_path / "scores.json"
        srl("evaluate", archive, CORPORA / "english.gold_conll", "--output-file", output)
        metrics = json.loads(output.read_text())
        return {key: value for key, value in metrics.items() if key.startswith("f1-measure")}

    member, product = trained(name) / "model.tar.gz", tmp_path / "product.tar.gz"
    assert srl("ensemble", product, member, member)[0] == 0
    scores = f1_measures(product)
    assert scores == f1_measures(member)
    assert scores["f1-measure-predicates"] > 0.9


@pytest.mark.parametrize(
    "other, cause",
    [
        ("deep_bilstm", "type of model"),
        ("joint_cfn", "vocabularies"),
        ("dependency_path", "a member is"),
    ],
)
def test_members_that_do_not_match_are_refused(srl, trained, tmp_path, other, cause):
    paths = [trained(name) / "model.tar.gz" for name in ("joint", other)]
    status, _, message = srl("ensemble", tmp_path / "out.tar.gz", *paths)
    assert status == 1 and cause in message and not list(tmp_path.iterdir())


def test_a_forgotten_output_does_not_cost_the_first_member(srl, write):
    status, _, message = srl("ensemble", *(write(name, "kept") for name in "abc"))
    assert status == 1 and "name a new file as OUT" in message


def test_each_sentence_is_left_out_of_exactly_one_fold():
    instances = list(Conll2012Reader().read(CORPORA / "english.gold_conll"))
    used = [
        number
        for fold in range(5)
        for batch in BudgetBatchSampler(leave_out=(fold, 5)).get_batch_indices(instances)
        for number in batch
    ]
    count = len(list(formats.read(CORPORA / "english.gold_conll", "conll2012")))
    assert sorted(used) == sorted([*range(count)] * 4)
