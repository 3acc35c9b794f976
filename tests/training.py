"""Training and loading inside the test process."""

import json
import logging

from allennlp.commands.train import train_model_from_file
from allennlp.common.testing import ModelTestCase
from allennlp.models import load_archive
from allennlp.predictors import Predictor

import srl_plugin.plugin  # noqa: F401


def train(config, folder, overrides=None, **options):
    handlers = logging.root.handlers[:]
    try:
        train_model_from_file(str(config), str(folder), json.dumps(overrides or {}), **options)
    finally:
        logging.root.handlers[:] = handlers
    return folder


def metrics_of(folder):
    return json.loads((folder / "metrics.json").read_text())


def load_predictor(folder, overrides="", **arguments):
    archive = load_archive(folder / "model.tar.gz", overrides=overrides)
    return Predictor.from_archive(archive, extra_args=arguments)


class FixtureModelTestCase(ModelTestCase):
    config = corpus = None
    # Weights that this config gives no gradient.
    unused = None

    def setup_method(self):
        super().setup_method()
        self.set_up_model(self.config, self.corpus, seed=1)

    def test_it_can_train_save_and_load(self):
        # All in one batch, since only an ambiguous lemma gives the senses a gradient.
        overrides = {"trainer.num_epochs": 2, "data_loader.batch_sampler.max_predicates": 100}
        self.ensure_model_can_train_save_and_load(
            self.param_file, overrides=json.dumps(overrides), gradients_to_ignore=self.unused
        )

    def test_batch_predictions_are_consistent(self):
        self.ensure_batch_predictions_are_consistent()
