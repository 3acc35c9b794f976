"""AllenNLP's own parts, and a user's, with ours."""

import pytest
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.modules import Seq2SeqEncoder
from allennlp.training.learning_rate_schedulers import LearningRateScheduler

import srl_plugin
from tests.support import FIXTURES
from tests.training import metrics_of, train

CONFIG = FIXTURES / "deep_bilstm/experiment.jsonnet"
SIZES = {"input_size": 24, "hidden_size": 16, "num_layers": 2}


@pytest.mark.parametrize(
    "encoder", [{"type": "gru", "bidirectional": True}, {"type": "highway_lstm"}]
)
def test_the_tagger_takes_any_encoder(tmp_path, encoder):
    run = train(CONFIG, tmp_path, {"model.encoder": encoder | SIZES, "trainer.num_epochs": 40})
    [sold] = srl_plugin.load(run)("Ana sold her bike.").verbs
    assert sold.description == "[ARG0: Ana] [V: sold] [ARG1: her bike] ."


def test_an_encoder_of_the_wrong_size_is_told_the_right_one(tmp_path):
    with pytest.raises(ConfigurationError, match="size 5, and needs 24"):
        train(CONFIG, tmp_path, {"model.encoder": {"type": "gru", **SIZES, "input_size": 5}})


def test_the_highway_lstm_is_an_encoder_that_ignores_padding():
    encoder = Seq2SeqEncoder.from_params(Params({"type": "highway_lstm", **SIZES}))
    inputs, lengths = torch.randn(3, 5, 24), [2, 5, 0]
    states = encoder(inputs, torch.arange(5) < torch.tensor(lengths)[:, None])
    assert states.shape == (3, 5, encoder.get_output_dim())
    for row, length in enumerate(lengths[:2]):
        torch.testing.assert_close(states[row, :length], encoder(inputs[None, row, :length])[0])
    assert not states[0, 2:].any() and not states[2].any()


@pytest.mark.parametrize("name", ["deep_bilstm", "joint", "dependency_path"])
def test_the_bucket_sampler_works_as_it_comes(tmp_path, name):
    sampler = {"type": "bucket", "batch_size": 4}
    overrides = {"data_loader.batch_sampler": sampler, "trainer.num_epochs": 8}
    metrics = metrics_of(train(FIXTURES / name / "experiment.jsonnet", tmp_path, overrides))
    assert metrics["validation_f1-measure-predicates"] > 0.5


def test_ltps_rate_falls_with_the_epochs_done():
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=0.1)
    scheduler = LearningRateScheduler.from_params(
        Params({"type": "inverse_time"}), optimizer=optimizer, num_steps_per_epoch=4
    )
    for done in range(10):
        scheduler.step_batch(done + 1)
        assert optimizer.param_groups[0]["lr"] == pytest.approx(0.1 / (1 + 0.08 * done / 4))
        if done % 4 == 3:
            scheduler.step()


def test_the_syntax_constraint_takes_a_dependency_tree(trained):
    labeller = srl_plugin.load(trained("deep_bilstm"), constraints={"syntax": "hard"})

    def arguments(heads):
        line = {"words": "Ana sold her bike .".split(), "heads": heads, "deps": ["dep"] * 5}
        return [argument.text for argument in labeller(line).verbs[0].arguments]

    assert arguments([1, -1, 3, 1, 1]) == ["Ana", "her bike"]
    assert "her bike" not in arguments([1, -1, 1, 1, 1])
