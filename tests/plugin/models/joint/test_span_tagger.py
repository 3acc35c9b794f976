import math
from dataclasses import replace

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive

import srl_plugin
from srl_plugin import Sentence, SrlError, formats
from srl_plugin.backends.jobs import Job
from srl_plugin.joint.blueprint import Labels
from srl_plugin.joint.spans import SpanTask
from srl_plugin.plugin.models.joint.role_tagger import Sizes
from srl_plugin.plugin.models.joint.span_tagger import SpanTagger
from tests.support import CORPORA, FIXTURES, ROOT, predicate
from tests.training import load_predictor, metrics_of, train

CONFIG = FIXTURES / "joint/experiment.jsonnet"


def test_the_loss_is_the_log_probability_of_the_spans_their_heads_and_the_class():
    torch.manual_seed(0)
    task = SpanTask(Labels(["ARG0"], [], [], [], [], "en", True))
    tagger = SpanTagger(Sizes(6, 4, 1, dropout=0), task)
    words, zeros = tagger.word_projection(torch.randn(1, 4, 6)), torch.zeros(1, 4).long()
    inputs = (torch.randn(1, 6), zeros, zeros[:, 0], zeros)
    padded = tagger(words, *inputs, torch.tensor([[True, True, True, False]]))
    alone = tagger(words[:, :3], inputs[0], zeros[:, :3], *inputs[2:])

    sentence = Sentence(tuple("abc"), pos=("DT", "NN", "VB"), heads=(1, 2, -1), deps=tuple("xyz"))
    gold = predicate(2, ("ARG0", 0, 2))
    loss = tagger.loss(padded, [Job(sentence, gold)], [task.gold_spans(gold)[0]])
    openings, ends, heads, classes = (logits[0].softmax(dim=-1).tolist() for logits in alone)
    # "a" opens an ARG0, "b" nothing and "c" the V. The ARG0 ends at "b", which is its head.
    probability = openings[0][3] * openings[1][0] * openings[2][1] * ends[0][1] * ends[2][2]
    probability *= heads[1] / (heads[0] + heads[1]) * classes[0]
    assert loss.item() == pytest.approx(-math.log(probability), rel=1e-4)


def test_heads_are_learned_from_trees_and_given_without_one(tmp_path):
    spans = formats.read(CORPORA / "english.gold_conll", "conll2012")
    trees = formats.read(CORPORA / "english.conll2009", "conll2009")
    joined = [replace(s, heads=t.heads, deps=t.deps) for s, t in zip(spans, trees, strict=True)]
    formats.write(joined, tmp_path / "data.jsonl", "srl_jsonl")
    overrides = {
        "train_data_path": str(tmp_path / "data.jsonl"),
        "dataset_reader.type": "srl_jsonl",
    }
    archive = train(CONFIG, tmp_path / "run", overrides) / "model.tar.gz"
    [sold] = srl_plugin.load(archive)("Ana sold her bike.").verbs
    assert [(role.text, role.head) for role in sold.arguments] == [("Ana", 0), ("her bike", 3)]
    assert (sold.lemma, sold.pos, sold.sense_score) == ("sell", "verb", 1)


def test_a_model_that_never_saw_a_head_gives_none(predictor_for):
    [sold] = predictor_for("joint").predict("Ana sold her bike.")["verbs"]
    assert sold["arguments"] and not any("head" in role for role in sold["arguments"])


def test_an_older_export_lacks_the_notes_and_cannot_keep_to_verbs():
    path = FIXTURES / "released/export-1.tar.gz"
    [sold] = srl_plugin.load(path)("Ana sold her bike.").verbs
    assert (sold.lemma, sold.pos, sold.arguments[0].head) == (None, None, None)
    with pytest.raises(SrlError, match="no parts of speech"):
        srl_plugin.load(path, verbs_only=True)


def test_training_ends_by_calibrating_the_archive_and_its_export(trained, exported):
    fitted = load_archive(trained("joint") / "model.tar.gz").model.task.calibration
    assert fitted != (1, 0)
    assert srl_plugin.load(exported()).backend.opened.task.calibration == pytest.approx(fitted)


def test_a_model_that_tags_still_trains_and_can_start_one_that_scores_spans(tmp_path):
    tagging = train(CONFIG, tmp_path / "tags", {"model.network.spans": False})
    assert metrics_of(tagging)["best_validation_f1-measure-overall"] > 0.95
    start = {"model.initializer": {"archive": str(tagging / "model.tar.gz")}}
    still = {"trainer.num_epochs": 1, "trainer.optimizer.lr": 0}
    spans = train(CONFIG, tmp_path / "spans", start | still)
    old, new = (load_predictor(run)._model.encoder.state_dict() for run in (tagging, spans))
    torch.testing.assert_close(old, new)


def fine_tuned(start, corpus, folder, monkeypatch):
    """With no step taken."""
    monkeypatch.setenv("SRL_ARCHIVE_PATH", str(start))
    for name in ("SRL_TRAIN_DATA_PATH", "SRL_VALIDATION_DATA_PATH"):
        monkeypatch.setenv(name, str(corpus))
    overrides = {"trainer.num_epochs": 1, "trainer.optimizer": {"type": "sgd", "lr": 0}}
    return train(ROOT / "training_config/joint_finetune.jsonnet", folder, overrides)


@pytest.mark.parametrize("bits, tolerance", [(32, 0), (8, 0.02)])
@pytest.mark.parametrize("name", ["joint", "joint_cfn"])
def test_fine_tuning_an_export_starts_from_its_archives_weights(
    trained, exported, write, tmp_path, monkeypatch, name, bits, tolerance
):
    corpus = write("a.jsonl", '{"words": ["Dogs", "bark"], "verbs": []}')
    run = fine_tuned(exported(name, bits), corpus, tmp_path / "run", monkeypatch)
    old, new = (load_predictor(folder)._model.state_dict() for folder in (trained(name), run))
    for key in (key for key in old if not key.startswith("syntax.")):
        torch.testing.assert_close(new[key], old[key], atol=tolerance, rtol=0)


def test_an_export_of_the_first_format_says_what_to_start_from(write, tmp_path, monkeypatch):
    corpus = write("a.jsonl", '{"words": ["Dogs", "bark"], "verbs": []}')
    with pytest.raises((SrlError, ConfigurationError), match="start from the archive"):
        fine_tuned(FIXTURES / "released/export-1.tar.gz", corpus, tmp_path / "run", monkeypatch)
