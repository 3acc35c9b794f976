import shutil
from pathlib import Path

import pytest
from allennlp.training import GradientDescentTrainer

import srl_plugin
from recipes.common import stages, training
from recipes.english import completion, data, framing
from recipes.english.__main__ import main
from srl_plugin import Predicate, Sentence, formats, pretrained
from tests.recipes import tiny
from tests.support import CORPORA

OVERRIDES = {
    "role_teacher": {**tiny.FRESH, "frozen": []},
    "teacher": tiny.CONTINUED,
    "warm_up": tiny.FRESH,
    "pruning": tiny.PRUNING,
    "distillation": {"num_epochs": 1},
}
LABELS = """# complete=false
Bees hum\t1-2 ARG0:0-1
Jo says it sank\t3-4 status=happened source_words=0-1
Li and Bo won\t0-1 pos=entity\t2-3 pos=entity\t3-4 sense=win.01
A sale sign\t1-2 pos=none
"""


@pytest.fixture
def inputs(tmp_path, write, monkeypatch, framenet, exported):
    """The options that name the data."""
    for split in ("train", "dev", "test"):
        write(f"ewt/{split}.gold_conll", (CORPORA / "english.gold_conll").read_bytes())
    shutil.copytree(CORPORA / "propbank-frames", tmp_path / "ewt/frames")
    write("labels/written/a.tsv", LABELS)
    monkeypatch.setattr(data, "LABELS", tmp_path / "labels")
    table = write("frames.tsv", "sell.01\tCommerce_sell ARG0=Seller ARG1=Goods\tGetting\n")
    monkeypatch.setattr(framing, "TABLE", Path(table))
    write("text/a.txt", "Tom built a green dock. Ana sold her bike. Owls hunt at night.")
    write("text/b.jsonl", '{"words": ["Mia", "won", "a", "map"]}\n')
    return [
        *("--ewt", tmp_path / "ewt", "--text", tmp_path / "text"),
        *("--examples", CORPORA / "propbank-frames-3.4"),
        *("--framenet", framenet, "--parser", exported("joint_frames")),
        *("--held-out", write("owls.jsonl", '{"words": ["Owls", "hunt", "at", "night"]}\n')),
    ]


def test_the_recipe_resumes_and_follows_its_data(
    inputs, run_recipe, watch, tmp_path, write, monkeypatch
):
    monkeypatch.setattr(stages, "SHARD_SIZE", 2)

    shards = watch(completion, "_completed", stop_at=2)
    with pytest.raises(KeyboardInterrupt):
        run_recipe(main, *inputs, overrides=OVERRIDES)
    student_stages = ["vectors", "frames", "student", "distillation", "calibration", "export"]
    assert run_recipe(main, *inputs, overrides=OVERRIDES) == sorted(
        ["completion", "teacher", "export", "warm_up", "pruning", *student_stages]
    )
    first, stopped, repeated = (shard for _, shard in shards)
    assert first != stopped == repeated

    [mixture] = tmp_path.glob("runs/frames-*/sentences.jsonl")
    verbs = {
        " ".join(sentence.words): {verb.index: verb for verb in sentence.predicates}
        for sentence in formats.read(mixture, "srl_jsonl")
    }
    assert "Mia won a map" in verbs and "Owls hunt at night ." not in verbs
    assert verbs["Jo says it sank"][3].source == "Jo" and 1 not in verbs["A sale sign"]
    assert verbs["Li and Bo won"][3].sense == "win.01"
    assert verbs["Ana sold her bike ."][1].frame == "Commerce_sell"
    label = srl_plugin.load(tmp_path / "model.tar.gz")
    [sold] = label(Sentence(("Tom", "sold", "it"), (Predicate(1),))).verbs
    assert sold.status and sold.frame in ("Commerce_sell", "Getting")
    assert run_recipe(main, *inputs, overrides=OVERRIDES) == []

    # New text needs no new teacher, and a model to start from needs no pruning.
    write("text/c.txt", "Omar drank the fresh tea.")
    start = shutil.copy(tmp_path / "model.tar.gz", tmp_path / "start.tar.gz")
    assert run_recipe(main, *inputs, "--start", start, overrides=OVERRIDES) == sorted(
        student_stages
    )


def test_training_resumes_within_an_epoch_though_its_data_has_moved(tmp_path, watch, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    sentences = list(formats.read(CORPORA / "english.gold_conll", "conll2012"))[:4]
    overrides = {**tiny.FRESH, "data_loader.batch_sampler.max_pieces": 1}
    config = data.LABELS.with_name("configs") / "role_teacher.jsonnet"

    def train(data_name):
        workspace = stages.Workspace(tmp_path)
        path = workspace.dataset(data_name, sentences)
        return training.train(workspace, "a", config, data=path, dev=path, overrides=overrides)

    batches = watch(GradientDescentTrainer, "batch_outputs", stop_at=3)
    with pytest.raises(KeyboardInterrupt):
        train("here")
    assert train("there").exists()
    seen = [batch["examples"][0].sentence.words for _, batch in batches[:5]]
    assert seen[2] == seen[3] and len(set(seen)) == 4


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "--output --replace-bundled is required"),
        (["--output", pretrained.resolve("en")], "give --replace-bundled"),
        (["--output", "a.tar.gz", "--text", "missing"], "missing: no such file"),
        (["--output", "a.tar.gz", "--overrides", '{"studnet": {}}'], "keys among role_teacher"),
    ],
)
def test_a_mistake_is_refused_before_any_work(options, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit) as stop:
        main(["--ewt", ".", *options])
    assert cause in f"{stop.value} {capsys.readouterr().err}"
    assert not list(tmp_path.iterdir())
