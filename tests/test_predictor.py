import pytest

from srl_plugin import Predictor, SrlError
from srl_plugin.storage import archives
from tests.support import FIXTURES, TOO_LONG


@pytest.fixture(scope="module")
def predictor():
    return Predictor.from_path("en", "semantic_role_labeling", cuda_device=-1)


def test_the_answer_has_allennlps_shape(predictor):
    expected = {
        "verbs": [
            {
                "verb": "bark",
                "description": "[ARG0: Dogs] [V: bark] .",
                "tags": ["B-ARG0", "B-V", "O"],
            }
        ],
        "words": ["Dogs", "bark", "."],
    }
    assert predictor.predict(sentence="Dogs bark.") == expected
    assert predictor.predict_tokenized(["Dogs", "bark", "."]) == expected
    assert predictor.predict_json({"sentence": "Dogs bark.", "text": "a title"}) == expected
    batch = predictor.predict_batch_json([{"sentence": "Dogs bark."}, {"sentence": ""}])
    assert batch == [expected, {"verbs": [], "words": []}]


def test_it_gives_verbs_only_with_auxiliaries_and_modals(predictor):
    answer = predictor.predict("In May the happy buyer will have announced the sale.")
    assert [verb["verb"] for verb in answer["verbs"]] == ["will", "have", "announced"]
    assert set(answer["verbs"][0]["tags"]) == {"O", "B-V"}


def test_given_predicates_are_all_that_is_labelled(predictor):
    answer = predictor.predict_json({"words": "We will end the sale".split(), "predicates": [4]})
    assert [verb["verb"] for verb in answer["verbs"]] == ["sale"]


@pytest.mark.parametrize("record", [{"sentence": TOO_LONG}, {"sentence": None}, {"text": "Go."}])
def test_a_failure_raises(predictor, record):
    with pytest.raises(SrlError):
        predictor.predict_json(record)
    with pytest.raises(SrlError):
        predictor.predict_batch_json([{"sentence": "Go."}, record])


def test_a_device_is_never_ignored():
    with pytest.raises(SrlError, match="runs on the CPU and not on cuda:0"):
        Predictor.from_path("en", cuda_device=0)
    with pytest.raises(SrlError, match="the device cuda:99 cannot be used"):
        Predictor.from_path(FIXTURES / "released/joint.tar.gz", cuda_device=99)


def test_srl_label_says_in_one_line_how_to_run_an_archive_of_allennlps(srl, tmp_path):
    path = tmp_path / "old.tar.gz"
    archives.write(str(path), {"config.json": b'{"model": {"type": "srl_bert"}}'})
    status, _, errors = srl("label", FIXTURES / "demo.jsonl", "--model", path)
    [line] = errors.splitlines()
    assert status == 1 and f"allennlp predict {path}" in line
