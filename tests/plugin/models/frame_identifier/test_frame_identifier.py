import torch

from srl_plugin import Predicate, Sentence
from srl_plugin.backends.jobs import Job
from srl_plugin.language.table import CHINESE
from srl_plugin.senses.frame_features import FrameFeatures
from srl_plugin.senses.inventory import SenseInventory
from tests.support import CORPORA, FIXTURES
from tests.training import FixtureModelTestCase, load_predictor, metrics_of, train

CONFIG = FIXTURES / "frame_identifier_cfn/experiment.jsonnet"
CALLED = {
    "words": ["哥哥", "打", "了", "电话"],
    "heads": [1, -1, 1, 1],
    "deps": ["SBV", "HED", "RAD", "VOB"],
}


class TestFrameIdentifier(FixtureModelTestCase):
    config, corpus = CONFIG, CORPORA / "chinese_frames.jsonl"

    def test_a_slot_holds_the_mean_of_the_words_at_the_end_of_its_path(self):
        sentence = Sentence(
            tuple("abcde"), heads=(2, 2, -1, 4, 2), deps=("ADV", "ADV", "HED", "ATT", "VOB")
        )
        words = torch.tensor([[[1.0], [2.0], [4.0], [8.0], [16.0]]])
        vectors, _, slots = self.model.eval().filled_slots(words, [Job(sentence, Predicate(2))])
        names = list(self.model.slots)
        filled = {
            names[slot].strip(): vector.item() for slot, vector in zip(slots, vectors, strict=True)
        }
        paths, context = {"ADV": 1.5, "VOB": 16, "VOB ATT": 8}, {"before": 2, "after": 8}
        assert filled == {**paths, "target": 4, **context, "sentence": 6.75}


def test_it_learns_its_fixture_better_than_the_baseline(trained):
    metrics = metrics_of(trained("frame_identifier_cfn"))
    assert metrics["best_validation_accuracy"] == 1
    assert metrics["best_validation_baseline-accuracy-ambiguous"] == 0.5


def test_the_papers_slots_are_the_commonest_training_paths_and_candidates_limit_the_choice(
    tmp_path,
):
    options = {
        "encoder": "tanh",
        "target_vector": False,
        "priors": False,
        "context_slots": False,
        "paths_per_depth": 1,
        "candidates": True,
    }
    overrides = {f"model.{name}": value for name, value in options.items()}
    predictor = load_predictor(train(CONFIG, tmp_path, {**overrides, "trainer.num_epochs": 1}))
    assert [path for path in predictor._model.slots if " " in path] == ["ADV POB", "VOB ATT ATT"]
    [verb] = predictor.predict_json({**CALLED, "predicates": [1]})["verbs"]
    assert {verb["sense"], *(runner_up["sense"] for runner_up in verb["next_senses"])} == {
        "联系",
        "撞击",
    }


def test_targets_are_found_among_known_units_and_get_ranked_frames(predictor_for):
    [verb] = predictor_for("frame_identifier_cfn").predict_json(CALLED)["verbs"]
    assert (verb["index"], verb["sense"], set(verb["known_senses"])) == (
        1,
        "联系",
        {"联系", "撞击"},
    )
    scores = [verb["score"], *(runner_up["score"] for runner_up in verb["next_senses"])]
    assert len(scores) == 5 and scores == sorted(scores, reverse=True) and sum(scores) <= 1.001


def test_an_unseen_target_gets_a_frame_and_the_lexicon_adds_frames(predictor_for):
    predictor = predictor_for("frame_identifier_cfn")
    line = {"words": ["增加"], "heads": [-1], "deps": ["HED"], "predicates": [0]}
    [verb] = predictor.predict_json(line)["verbs"]
    assert verb["known_senses"] == [] and verb["sense"] in predictor._model.frames
    assert "出发" in predictor._model.frames


def test_a_training_target_gets_the_priors_that_it_would_get_if_unseen():
    frames, others = {"量变": 0, "到达": 1}, [("增长", "量变", 3)]
    with_it = FrameFeatures(SenseInventory([*others, ("增加", "到达", 1)], CHINESE), frames)
    without_it = FrameFeatures(SenseInventory(others, CHINESE), frames).of("增加", None)
    assert (with_it.of("增加", "到达") == without_it).all()
    assert without_it[:, 0].sum() > without_it[:, 1].sum()
