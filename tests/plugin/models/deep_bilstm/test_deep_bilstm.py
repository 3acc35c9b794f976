import json
import math

import pytest
import torch
from allennlp.data import Batch

from srl_plugin import Sentence
from srl_plugin.plugin.dataset_readers.example import Example
from srl_plugin.plugin.dataset_readers.readers import Conll2012Reader
from tests.support import CORPORA, FIXTURES, predicate
from tests.training import FixtureModelTestCase, load_predictor, metrics_of, train

CONFIG = FIXTURES / "deep_bilstm/experiment.jsonnet"


class TestDeepBiLstm(FixtureModelTestCase):
    config, corpus = CONFIG, CORPORA / "english.gold_conll"

    def run(self, *sentences):
        reader = Conll2012Reader()
        instances = [reader.text_to_instance(Example(sentence)) for sentence in sentences]
        for instance in instances:
            reader.apply_token_indexers(instance)
        batch = Batch(instances)
        batch.index_instances(self.vocab)
        return self.model(**batch.as_tensor_dict())

    def test_the_loss_is_summed_over_words(self):
        for layer in (self.model.tag_projection, self.model.finder_projection):
            torch.nn.init.zeros_(layer.weight), torch.nn.init.zeros_(layer.bias)
        loss = self.run(Sentence(tuple("abcde"), (predicate(1), predicate(3))))["loss"]
        assert loss.item() == pytest.approx(5 * math.log(len(self.model.tag_set)) + 5 * math.log(2))

    def test_a_label_unseen_in_training_counts_as_missed(self):
        self.model.eval()
        output = self.run(Sentence(("a", "b"), (predicate(1, ("ARGM-NEW", 0, 1)),)))
        assert output["loss"].isfinite()
        assert self.model.get_metrics(reset=True)["recall-ARGM-NEW"] == 0

    def test_a_gold_predicates_later_pieces_are_not_given_away(self):
        self.model.eval()
        self.model.tag_projection.bias.data[0] = 100
        gold = Sentence(("gave", "it", "up"), (predicate(0, pieces=((0, 1), (2, 3))),))
        assert self.run(gold)["labelled"][0].predicates[0].is_one_word

    def test_an_unannotated_sentence_is_neither_learned_nor_scored(self):
        self.model.eval()
        assert self.run(Sentence(("a", "b"), complete=False), Sentence(()))["loss"] == 0
        assert not any(self.model.get_metrics(reset=True).values())


def test_it_learns_its_fixture(trained):
    metrics = metrics_of(trained("deep_bilstm"))
    for view in ("overall", "predicates", "pipeline"):
        assert metrics[f"best_validation_f1-measure-{view}"] > 0.95


def test_a_word_unseen_in_training_keeps_its_vector_in_the_archive(tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("sold 1 0 0\nZebra 0 2 0\n")
    overrides = {
        "model.text_field_embedder.token_embedders.tokens.pretrained_file": str(vectors),
        "trainer.num_epochs": 1,
    }
    train(CONFIG, tmp_path / "run", overrides)
    vectors.unlink()
    model = load_predictor(tmp_path / "run")._model
    ids = torch.tensor([model.vocab.get_token_index(word) for word in ("zebra", "sold")])
    zebra, sold = model.embedder.token_embedder_tokens(ids).tolist()
    assert zebra == [0, 2, 0]
    assert sold != [1, 0, 0] and sold == pytest.approx([1, 0, 0], abs=0.2)


def test_predictions_can_be_trained_on(predictor_for, tmp_path):
    lines = [
        {"sentence": "Ana sold her bike.", "targets": [[4, 8]]},
        {"words": ["Hi"], "predicates": []},
    ]
    path = tmp_path / "corrected.jsonl"
    path.write_text(
        "\n".join(map(json.dumps, predictor_for("deep_bilstm").predict_batch_json(lines)))
    )
    overrides = {
        "train_data_path": str(path),
        "dataset_reader.type": "srl_jsonl",
        "trainer.num_epochs": 1,
    }
    predictor = load_predictor(train(CONFIG, tmp_path / "run", overrides))
    assert predictor.predict_json(lines[0])["verbs"][0]["verb"] == "sold"
    # No line said where predicates are not.
    assert "cannot find them" in predictor.predict("Ana sold her bike.")["error"]
