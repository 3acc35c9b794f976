import pytest

from tests.support import CORPORA, FIXTURES
from tests.training import FixtureModelTestCase, metrics_of, train

CONFIG = FIXTURES / "dependency_path/experiment.jsonnet"
SOLD = {
    "words": ["Ana", "sold", "her", "bike", "."],
    "pos": ["NNP", "VBD", "PRP$", "NN", "."],
    "heads": [1, -1, 3, 1, 1],
    "deps": ["nsubj", "root", "nmod:poss", "obj", "punct"],
}


class TestDependencyPath(FixtureModelTestCase):
    config, corpus = CONFIG, CORPORA / "english.conll2009"


def test_it_learns_its_fixture(trained):
    metrics = metrics_of(trained("dependency_path"))
    for view in ("overall", "arguments", "senses", "predicates", "pipeline"):
        assert metrics[f"best_validation_f1-measure-{view}"] > 0.95


def test_it_trains_without_paths(tmp_path):
    metrics = metrics_of(train(CONFIG, tmp_path, {"model.path_size": 0, "trainer.num_epochs": 15}))
    assert metrics["best_validation_f1-measure-arguments"] > 0.3


def test_an_argument_has_its_head_and_its_span(predictor_for):
    [verb] = predictor_for("dependency_path").predict_json(SOLD)["verbs"]
    assert verb["sense"] == "sell.01"
    assert [(span["role"], span["head"], span["text"]) for span in verb["arguments"]] == [
        ("A0", 0, "Ana"),
        ("A1", 3, "her bike"),
    ]


def test_an_unseen_lemma_gets_a_sense_of_its_own(predictor_for):
    line = {**SOLD, "words": ["Ana", "polished", "her", "bike", "."], "predicates": [1]}
    assert predictor_for("dependency_path").predict_json(line)["verbs"][0]["sense"] == "polish.01"


@pytest.mark.parametrize(
    "line, message",
    [
        ({"sentence": "Dogs bark."}, 'train it with a "parser"'),
        ({**SOLD, "heads": [2, 0, 4, 2, 2]}, "look 1-based"),
        ({**SOLD, "heads": [1, -1, 3, 2, 1]}, "cycle"),
        ({**SOLD, "heads": [1, -1]}, "2 entries for 5 words"),
        ({**SOLD, "pos": None}, 'give "pos"'),
        ({**SOLD, "pos": ["PROPN", "VERB", "PRON", "NOUN", "PUNCT"]}, "another scheme"),
        ({**SOLD, "deps": ["nsubj", "ROOT", "poss", "dobj", "punct"]}, "another scheme"),
        (
            {
                "words": ["a"] * 300,
                "pos": ["NN"] * 300,
                "heads": list(range(-1, 299)),
                "deps": ["root"] * 300,
            },
            "limit is 250",
        ),
    ],
)
def test_a_bad_tree_is_an_error_in_its_own_line(predictor_for, line, message):
    predictor = predictor_for("dependency_path")
    bad, empty, good = predictor.predict_batch_json([line, {"words": []}, SOLD])
    assert message in bad["error"]
    assert empty["verbs"] == []
    assert good["verbs"][0]["tags"] == predictor.predict_json(SOLD)["verbs"][0]["tags"]
