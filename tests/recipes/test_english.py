import shutil

import pytest
from allennlp.training import GradientDescentTrainer

import srl_plugin
from recipes.common import labelling, stages, training
from recipes.english import data
from recipes.english.__main__ import main
from srl_plugin import Predicate, Sentence, formats, pretrained
from tests.recipes import tiny
from tests.support import CORPORA

OVERRIDES = {
    "teacher": tiny.FRESH,
    "warm_up": tiny.FRESH,
    "pruning": tiny.PRUNING,
    "student": tiny.CONTINUED,
    "finish": tiny.CONTINUED,
}


@pytest.fixture
def inputs(tmp_path, write, monkeypatch):
    """The options that name the data."""
    for split in ("train", "dev", "test"):
        write(f"ewt/{split}.gold_conll", (CORPORA / "english.gold_conll").read_bytes())
    shutil.copytree(CORPORA / "propbank-frames", tmp_path / "ewt/frames")
    monkeypatch.setattr(data, "WRITTEN", write("written.tsv", "Bees hum\t1-2 ARG0:0-1\n"))
    write("text/a.txt", "Tom built a green dock. Ana sold her bike. Owls hunt at night.")
    write("text/b.jsonl", '{"words": ["Mia", "won", "a", "map"]}\n')
    return [
        *("--ewt", tmp_path / "ewt", "--text", tmp_path / "text"),
        *("--examples", CORPORA / "propbank-frames-3.4"),
        *("--held-out", write("owls.jsonl", '{"words": ["Owls", "hunt", "at", "night"]}\n')),
    ]


def test_the_recipe_resumes_and_follows_its_data(
    inputs, run_recipe, watch, tmp_path, write, monkeypatch
):
    monkeypatch.setattr(stages, "SHARD_SIZE", 2)

    shards = watch(labelling, "_completed", stop_at=2)
    with pytest.raises(KeyboardInterrupt):
        run_recipe(main, *inputs, overrides=OVERRIDES)
    assert run_recipe(main, *inputs, overrides=OVERRIDES) == sorted(
        ["labels", "warm_up", "pruning", "student", "finish", "calibration", "export"]
    )
    first, stopped, repeated = (shard for _, shard in shards)
    assert first != stopped == repeated

    [labels] = tmp_path.glob("runs/labels-*")
    labelled = {" ".join(found.words): found for found in formats.read(labels, "srl_jsonl")}
    assert list(labelled) == [
        "Tom built a green dock .",
        "Mia won a map",
        'Tom hopes to sell " Blue Hill " for cash .',
        "The old map was sold .",
    ]
    [sold] = [found for found in labelled["The old map was sold ."].predicates if not found.score]
    assert (sold.index, sold.sense) == (4, "sell.01")
    answer = srl_plugin.load(tmp_path / "model.tar.gz")(Sentence(("Dogs", "bark"), (Predicate(1),)))
    assert [verb.verb for verb in answer.verbs] == ["bark"]
    assert run_recipe(main, *inputs, overrides=OVERRIDES) == []

    # New text needs no new teacher, and a model to start from needs no pruning.
    write("text/c.txt", "Omar drank the fresh tea.")
    start = shutil.copy(tmp_path / "model.tar.gz", tmp_path / "start.tar.gz")
    assert run_recipe(main, *inputs, "--start", start, overrides=OVERRIDES) == sorted(
        ["labels", "student", "finish", "calibration", "export"]
    )


def test_training_resumes_within_an_epoch_though_its_data_has_moved(tmp_path, watch, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    sentences = list(formats.read(CORPORA / "english.gold_conll", "conll2012"))[:4]
    overrides = {**tiny.FRESH, "data_loader.batch_sampler.max_pieces": 1}
    config = data.WRITTEN.with_name("configs") / "teacher.jsonnet"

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
        (["--output", "a.tar.gz", "--overrides", '{"studnet": {}}'], "keys among teacher"),
    ],
)
def test_a_mistake_is_refused_before_any_work(options, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit) as stop:
        main(["--ewt", ".", *options])
    assert cause in f"{stop.value} {capsys.readouterr().err}"
    assert not list(tmp_path.iterdir())
