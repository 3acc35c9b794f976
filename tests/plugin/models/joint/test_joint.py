import json
import shutil
from dataclasses import replace

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive

from srl_plugin import Sentence, formats
from srl_plugin.formats import srl_jsonl
from srl_plugin.plugin.models.joint.syntax_loss import pointers
from tests.support import CORPORA, FIXTURES, ROOT, predicate, without_scores
from tests.training import FixtureModelTestCase, load_predictor, metrics_of, train

CONFIG, FRAME_CONFIG = (FIXTURES / f"{name}/experiment.jsonnet" for name in ("joint", "joint_cfn"))
SOLD = "Ana sold her bike."


class TestJoint(FixtureModelTestCase):
    config, corpus = CONFIG, CORPORA / "english.gold_conll"
    # Each of the fixture's words is one piece.
    unused = {"encoder.last_piece_share"}


class TestJointFrames(FixtureModelTestCase):
    config, corpus = FRAME_CONFIG, CORPORA / "cfn.json"
    # CFN has no trees, and its tags count for nothing in this config.
    unused = {f"syntax.{a}.{b}" for a in ("tags", "pointers") for b in ("weight", "bias")}


def test_it_learns_its_fixtures(trained):
    metrics = metrics_of(trained("joint"))
    for key in ("f1-measure-overall", "f1-measure-pipeline", "sense-accuracy"):
        assert metrics[f"best_validation_{key}"] > 0.95
    assert metrics_of(trained("joint_cfn"))["best_validation_ccl-total"] > 0.95


def test_the_encoder_reads_a_sentence_once_however_many_predicates_it_has(predictor_for):
    predictor, shapes = predictor_for("joint"), []
    hook = predictor._model.encoder.register_forward_hook(
        lambda _, x, __: shapes.append(x[0].shape)
    )
    predictor.predict_json({"words": ["Dogs", "bark", "."], "predicates": [0, 1, 2]})
    hook.remove()
    assert shapes == [(1, 5)]


def test_pieces_are_dropped_in_training_only(trained):
    archive = load_archive(
        trained("joint") / "model.tar.gz", overrides={"model.piece_dropout": 0.5}
    )
    model, read = archive.model, []
    model.encoder.register_forward_hook(lambda _, x, __: read.append(x[0][:, 1:-1]))
    sentence = Sentence(("Dogs", "bark", ".") * 100)
    ids, sizes = model.word_pieces.split(sentence.words)
    tokens = {"tokens": {"ids": torch.tensor([ids]), "sizes": torch.tensor([sizes])}}
    torch.manual_seed(0)
    model.train().encode(tokens, [sentence])
    model.eval().encode(tokens, [sentence])
    shares = [(each == model.word_pieces.unknown).float().mean() for each in read]
    assert 0.4 < shares[0] < 0.6 and shares[1] == 0


def test_a_sentence_longer_than_the_encoder_is_tagged_to_its_end(predictor_for):
    words = ["\u200b"] + ["Dogs", "bark", "."] * 333
    [verb] = predictor_for("joint").predict_json({"words": words, "predicates": [998]})["verbs"]
    assert len(verb["tags"]) == 1000 and (verb["tags"][998], verb["sense"]) == ("B-V", "bark.01")


@pytest.mark.parametrize(
    "name, form, corpus",
    [("joint", "conll2012", "english.gold_conll"), ("joint_cfn", "cfn", "cfn.json")],
)
def test_neighbours_change_nothing(predictor_for, name, form, corpus):
    lines = [{"sentence": ""}] + [
        {"words": list(s.words)} for s in formats.read(CORPORA / corpus, form)
    ]
    together = predictor_for(name).predict_batch_json(lines)
    assert without_scores(together) == without_scores(
        list(map(predictor_for(name).predict_json, lines))
    )


def test_the_archive_needs_neither_the_encoders_folder_nor_the_lexicon(tmp_path):
    shutil.copytree(FIXTURES / "joint/encoder", tmp_path / "gone/encoder")
    shutil.copytree(CORPORA / "propbank-frames", tmp_path / "gone/frames")
    overrides = {
        "model.network.pretrained_file": str(tmp_path / "gone/encoder"),
        "vocabulary.lexicon": str(tmp_path / "gone/frames"),
        "data_loader.num_workers": 1,
    }
    train(CONFIG, tmp_path / "run", overrides)
    shutil.rmtree(tmp_path / "gone")
    [verb] = load_predictor(tmp_path / "run").predict(SOLD)["verbs"]
    assert [each["meaning"] for each in verb["arguments"]] == ["seller", "goods"]


@pytest.mark.parametrize("kind", ["roberta", "distilbert", "modernbert", "electra"])
def test_other_kinds_of_encoder_train_and_export(tmp_path, kind):
    import transformers

    import srl_plugin
    from srl_plugin.plugin.export.exporting import export

    tokenizer = transformers.AutoTokenizer.from_pretrained(FIXTURES / "joint/encoder")
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "pad_token_id": 0}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), intermediate_size=16, max_position_embeddings=24, **sizes
    )
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path / "encoder")
    tokenizer.save_pretrained(tmp_path / "encoder")
    overrides = {
        "model.network.pretrained_file": str(tmp_path / "encoder"),
        "trainer.num_epochs": 2,
    }
    archive = train(CONFIG, tmp_path / "run", overrides) / "model.tar.gz"
    assert export(str(archive), str(tmp_path / "export"), bits=32) > 0.97
    line = {"words": ["Dogs", "bark"] * 30, "predicates": [59]}
    assert srl_plugin.load(tmp_path / "export")(line).verbs[0].sense == "bark.01"


def test_fine_tuning_learns_new_labels_and_keeps_the_old_ones(trained, tmp_path, monkeypatch):
    archive = shutil.copy(trained("joint") / "model.tar.gz", tmp_path / "old.tar.gz")
    corrected = Sentence(
        ("Dogs", "howl", "."), (predicate(1, ("ARGM-SINGER", 0, 1), sense="howl.07"),)
    )
    formats.write([corrected] * 3, tmp_path / "corrected.jsonl", "srl_jsonl")
    monkeypatch.setenv("SRL_ARCHIVE_PATH", str(archive))
    for name in ("SRL_TRAIN_DATA_PATH", "SRL_VALIDATION_DATA_PATH"):
        monkeypatch.setenv(name, str(tmp_path / "corrected.jsonl"))
    config = ROOT / "training_config/joint_finetune.jsonnet"
    train(config, tmp_path / "run", {"trainer.num_epochs": 40, "trainer.optimizer.lr": 0.004})
    archive.unlink()
    predictor = load_predictor(tmp_path / "run")
    [learned] = srl_jsonl.from_json(predictor.predict("Dogs howl.")).predicates
    assert learned == replace(corrected.predicates[0], lemma="howl")
    [kept] = predictor.predict("They want to buy fresh bread.")["verbs"][:1]
    assert (kept["sense"], kept["tags"][2]) == ("want.01", "B-ARG1")


def test_fine_tuning_frames_starts_from_the_archives_answers(
    trained, predictor_for, tmp_path, monkeypatch
):
    # The new frame's name has the same characters as one that the archive has.
    target = predicate(1, sense="购买商业", lexical_unit="订")
    formats.write([Sentence(("他", "订", "书"), (target,))], tmp_path / "new.jsonl", "srl_jsonl")
    monkeypatch.setenv("SRL_ARCHIVE_PATH", str(trained("joint_cfn") / "model.tar.gz"))
    for name in ("SRL_TRAIN_DATA_PATH", "SRL_VALIDATION_DATA_PATH"):
        monkeypatch.setenv(name, str(tmp_path / "new.jsonl"))
    config = ROOT / "training_config/joint_finetune.jsonnet"
    train(config, tmp_path / "run", {"trainer.num_epochs": 1, "trainer.optimizer.lr": 0})
    old, new = predictor_for("joint_cfn")._model, load_predictor(tmp_path / "run")._model
    names, ids = new.sense_head.names, new.task.sense_ids
    for frame, row in old.task.sense_ids.items():
        assert torch.equal(names[ids[frame]], old.sense_head.names[row])
    assert torch.cosine_similarity(names[ids["购买商业"]], names[ids["商业购买"]], dim=0) > 0.9


def test_weights_follow_their_labels_into_another_order(trained, predictor_for, tmp_path):
    sentences = list(formats.read(CORPORA / "english.gold_conll", "conll2012"))
    formats.write(sentences + sentences[7:8] * 40, tmp_path / "skewed.jsonl", "srl_jsonl")
    overrides = {
        "train_data_path": str(tmp_path / "skewed.jsonl"),
        "dataset_reader.type": "srl_jsonl",
        "model.initializer": {"archive": str(trained("joint") / "model.tar.gz")},
        "trainer.optimizer.lr": 0,
        "trainer.num_epochs": 1,
    }
    old, new = predictor_for("joint"), load_predictor(train(CONFIG, tmp_path / "run", overrides))
    assert old._model.task.tag_set.roles != new._model.task.tag_set.roles
    assert without_scores(old.predict(SOLD)) == without_scores(new.predict(SOLD))
    with pytest.raises(ConfigurationError, match="another size"):
        train(CONFIG, tmp_path / "wider", {**overrides, "model.network.hidden_size": 34})


def test_an_archive_with_fewer_encoder_layers_gives_those_that_it_has(tmp_path):
    brief = {"trainer.num_epochs": 1}
    shallow = train(CONFIG, tmp_path / "shallow", {**brief, "model.network.encoder_layers": 1})
    start = {"model.initializer": {"archive": str(shallow / "model.tar.gz")}}
    deep = train(CONFIG, tmp_path / "deep", {**brief, **start, "trainer.optimizer.lr": 0})
    old, new = (load_predictor(run)._model.encoder for run in (shallow, deep))
    assert (len(old.layer_logits), len(new.layer_logits)) == (2, 3)
    for name, weight in old.state_dict().items():
        assert torch.equal(new.state_dict()[name][: len(weight)], weight)


def test_elements_are_limited_to_the_frames_own(trained):
    predictor = load_predictor(trained("joint_cfn"))
    tag_ids, bias = predictor._model.task.tag_set.tag_ids, predictor._model.tagger.output.bias
    with torch.no_grad():
        bias[tag_ids["B-终点"]], bias[tag_ids["B-买方"]] = 200, 100
    [verb] = predictor.predict_json({"sentence": "小王买了两本书。", "targets": [[2, 3]]})["verbs"]
    assert verb["sense"] == "商业购买" and {each["role"] for each in verb["arguments"]} == {"买方"}


def test_nested_elements_are_set_aside_but_scored_and_a_target_can_be_its_own(tmp_path):
    spans = ("Weapon", 1, 3), ("Part", 2, 3), ("Owner", 0, 1)
    target = predicate(1, *spans, sense="Arms", lexical_unit="air gun.n", pieces=((1, 3),))
    sentence = Sentence(("his", "air", "gun", "."), (target,))
    formats.write([sentence] * 4, tmp_path / "data.jsonl", "srl_jsonl")
    overrides = {
        f"{part}_data_path": str(tmp_path / "data.jsonl") for part in ("train", "validation")
    }
    overrides |= {"dataset_reader.type": "srl_jsonl", "validation_dataset_reader.type": "srl_jsonl"}
    metrics = metrics_of(train(FRAME_CONFIG, tmp_path / "run", overrides))
    assert metrics["training_spans-set-aside"] == 4
    assert metrics["validation_recall-overall"] == metrics["validation_recall-pipeline"] == 2 / 3
    [verb] = load_predictor(tmp_path / "run").predict_json({"words": list(sentence.words)})["verbs"]
    assert (verb["pieces"], verb["arguments"][1]["text"]) == ([[1, 3]], "air gun")


def test_a_cfn_test_file_becomes_a_submission(srl, trained, write, tmp_path):
    import zipfile

    gold = json.loads((CORPORA / "cfn.json").read_text("utf-8"))
    hidden = [{k: v for k, v in each.items() if k not in ("frame", "cfn_spans")} for each in gold]
    model = trained("joint_cfn") / "model.tar.gz"
    path, output = write("test.json", json.dumps(hidden)), tmp_path / "submission.zip"
    assert srl("label", path, "--model", model, "-o", output)[0] == 0
    frames, _, roles = (
        json.loads(zipfile.ZipFile(output).read(f"A_task{n}_test.json")) for n in (1, 2, 3)
    )
    assert sorted(frames) == sorted([each["sentence_id"], each["frame"]] for each in gold)
    assert sorted(roles) == sorted(
        [each["sentence_id"], span["start"], span["end"], span["fe_name"]]
        for each in gold
        for span in each["cfn_spans"]
    )


def test_words_point_to_the_far_ends_of_their_largest_phrases_and_to_their_parents():
    tree = "(S (NP (DT a) (NN b)) (VP (VB c) (NP (NN d))))"
    sentence = Sentence(tuple("abcd"), tree=tree, heads=(1, 2, -1, 2), deps=tuple("wxyz"))
    assert pointers(sentence) == [(1, 0, 1), (1, 0, 2), (3, 2, 2), (3, 2, 2)]
