import json
import shutil

import pytest
import torch

import srl_plugin
from recipes.chinese import data, framing
from recipes.chinese.__main__ import main
from recipes.common import distillation, models
from srl_plugin import Predicate, Sentence
from srl_plugin.storage import archives
from tests.recipes import tiny
from tests.support import CORPORA

OVERRIDES = {
    "first_teacher": tiny.FRESH,
    "teacher": tiny.CONTINUED,
    "pruning": {"num_heads": 2, "width": tiny.PRUNING["width"], "layer_heads": 1},
    "narrowing": {"size": 16},
    "distillation": {"num_epochs": 4},
}


@pytest.fixture
def inputs(tmp_path, write, monkeypatch):
    """The options that name the data."""
    for split in ("train", "dev", "test"):
        write(f"zh/{split}.jsonl", (CORPORA / "chinese.jsonl").read_bytes())
    monkeypatch.setattr(data, "WRITTEN", write("written.tsv", "我 买 花\t1-2 ARG0:0-1 pos=verb\n"))
    monkeypatch.setattr(data, "WRITTEN_TEXT", write("written.txt", "她明天来北京。"))
    write("text/a.txt", "學生買了水果。商店銷售蔬菜。")
    return ["--corpus", tmp_path / "zh", "--text", tmp_path / "text"]


def distilled_weights(folder):
    """Without tags in the corpus, the layer for tags is never trained or read."""
    weights = models.load(folder / "model.tar.gz").state_dict()
    return {name: weights[name] for name in weights if not name.startswith("syntax.tags")}


def test_the_recipe_resumes_and_follows_its_data(
    inputs, run_recipe, watch, tmp_path, write, monkeypatch
):
    monkeypatch.setattr(distillation, "CHECKPOINT_SECONDS", 0)
    steps = watch(distillation, "loss", stop_at=3)
    with pytest.raises(KeyboardInterrupt):
        run_recipe(main, *inputs, overrides=OVERRIDES)
    assert run_recipe(main, *inputs, overrides=OVERRIDES) == [
        "calibration",
        "distillation",
        "export",
    ]
    # Each epoch is one step, and only the one that was stopped is repeated.
    assert len(steps) == 5
    texts = {example.sentence.text for example in steps[0][2]}
    assert {"我买花", "她明天来北京。", "学生买了水果。"} < texts
    assert sum(example.sentence.text == "商店销售蔬菜。" for example in steps[0][2]) == 2

    exported = tmp_path / "model.tar.gz"
    settings = json.loads(dict(archives.members(str(exported)))[archives.CONFIG])
    assert settings["model"]["encoder"]["intermediate_size"] == tiny.PRUNING["width"]
    pieces = models.load(exported).word_pieces
    assert pieces.of_word("買") == pieces.of_word("买") != (pieces.unknown,)
    answer = srl_plugin.load(exported)(Sentence(("我", "买", "花"), (Predicate(1),)))
    assert [verb.verb for verb in answer.verbs] == ["买"]

    # A run that is not stopped gives the same weights.
    [folder] = tmp_path.glob("runs/distillation-*")
    resumed = distilled_weights(folder)
    shutil.rmtree(folder)
    assert "distillation" in run_recipe(main, *inputs, overrides=OVERRIDES)
    torch.testing.assert_close(distilled_weights(folder), resumed)

    # New text needs no new teacher, and a model to start from needs no pruning.
    write("text/b.txt", "老师今天在学校。")
    start = shutil.copy(exported, tmp_path / "start.tar.gz")
    assert run_recipe(main, *inputs, "--start", start, overrides=OVERRIDES) == sorted(
        ["student", "vectors", "distillation", "calibration", "export"]
    )


def test_the_student_gets_the_lexicons_frames(inputs, run_recipe, framenet, write, monkeypatch):
    lexicon = write("frames.tsv", "销售\tCommerce_sell ARG0=Seller ARG1=Goods\n")
    monkeypatch.setattr(framing, "LEXICON", lexicon)
    run_recipe(main, *inputs, "--framenet", framenet, overrides=OVERRIDES)
    labels = models.load(framenet.with_name("model.tar.gz")).task.labels
    assert {entry[:2] for entry in labels.frame_counts} == {
        ("销售", "Commerce_sell"),
        ("銷售", "Commerce_sell"),
    }
    assert ("", "Commerce_sell", "ARG0", "Seller") in labels.role_elements
