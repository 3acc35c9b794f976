import json

import pytest

from tests.support import TOO_LONG, without_scores
from tests.training import load_predictor

BARK = {"words": ["Dogs", "bark"], "predicates": [1]}


@pytest.fixture
def predictor(predictor_for):
    return predictor_for("deep_bilstm")


def assert_well_formed(output, text):
    assert all(word.strip() for word in output["words"])
    for verb in output["verbs"]:
        tags = verb["tags"]
        assert len(tags) == len(output["words"])
        assert tags.count("B-V") == 1 and tags[verb["index"]] == "B-V"
        for before, tag in zip(["O", *tags], tags, strict=False):
            assert tag[0] != "I" or before[2:] == tag[2:]
        for argument in verb["arguments"]:
            words = output["words"][argument["start"] : argument["end"]]
            assert text[argument["char_start"] : argument["char_end"]] == argument["text"]
            assert "".join(argument["text"].split()) == "".join("".join(words).split())
            assert 0 <= argument["score"] <= 1


def test_a_raw_sentence_gets_its_predicates_and_roles(predictor):
    output = predictor.predict_json({"id": 0, "sentence": "Ana sold her bike.", "note": "ignored"})
    assert (output["id"], output["words"]) == (0, ["Ana", "sold", "her", "bike", "."])
    assert [verb["description"] for verb in output["verbs"]] == [
        "[ARG0: Ana] [V: sold] [ARG1: her bike] ."
    ]


@pytest.mark.parametrize(
    "text",
    [
        "  the   crew  painted\tthe   hull. ",
        "We sold 3*4mm :) 👍🏽 \u200b café-bikes.",
        "Ana sold <b>x</b> & left.",
        "",
    ],
)
def test_offsets_slice_the_sentence_as_typed(predictor, text):
    output = predictor.predict(text)
    assert output["sentence"] == text and bool(output["verbs"]) == bool(text)
    assert_well_formed(output, text)


def test_a_text_gives_sentences_with_offsets_into_it(predictor):
    text = "Dogs bark.\r\n\r\nAna sold\nher bike."
    sentences = predictor.predict_json({"text": text})["sentences"]
    assert [text[sentence["char_start"] : sentence["char_end"]] for sentence in sentences] == [
        "Dogs bark.",
        "Ana sold\nher bike.",
    ]
    for sentence in sentences:
        assert sentence["verbs"]
        assert_well_formed(sentence, text)


@pytest.mark.parametrize(
    "line, verbs",
    [
        (
            {"sentence": "She left when he left.", "targets": [[4, 8], [17, 21]]},
            [(1, "left"), (4, "left")],
        ),
        ({"sentence": "We resold it", "targets": [[5, 9]]}, [(2, "sold")]),
        ({"sentence": "Dogs bark.", "targets": []}, []),
        ({"words": ["New York", "banned", "e-bikes"], "predicates": [1]}, [(1, "banned")]),
    ],
)
def test_given_predicates_replace_finding(predictor, line, verbs):
    output = predictor.predict_json(line)
    assert [(verb["index"], verb["verb"]) for verb in output["verbs"]] == verbs
    assert output["words"] == line.get("words", output["words"])
    assert_well_formed(output, output["sentence"])


def test_a_multiword_predicate_keeps_its_pieces(predictor):
    [verb] = predictor.predict_json({"words": list("abcde"), "predicates": [[4, 1, 2]]})["verbs"]
    assert verb["pieces"] == [[1, 3], [4, 5]]
    assert [verb["tags"][index] for index in (1, 2, 4)] == ["B-V", "I-V", "B-C-V"]


def test_another_script_is_labelled_unescaped_with_a_warning(predictor, capsys):
    output = predictor.predict_json({"words": ["老师", "来", "了"], "predicates": [1]})
    assert output["sentence"] == "老师来了" and "老师" in predictor.dump_line(output)
    assert "mostly in Chinese" in output["warning"] and "warning" in capsys.readouterr().err


@pytest.mark.parametrize(
    "line, message",
    [
        ({**BARK, "predicates": [2]}, "index 2 is outside"),
        ({**BARK, "predicates": [-1]}, "index -1 is outside"),
        ({**BARK, "predicates": [True]}, "word index"),
        ({**BARK, "tree": "(S (N Dogs))"}, "1 leaves for 2 words"),
        ({"sentnce": "Dogs bark."}, '"sentence", "words" or "text"'),
        ({"words": "Dogs bark"}, "words must be a list"),
        ({"words": ["Dogs", ""]}, "word 1 is empty"),
        ({"sentence": None}, "sentence must be a string"),
        ({"sentence": "We loved it \ud83d"}, "not valid Unicode"),
        ({"sentence": "Dogs bark", "predicates": [1]}, 'goes with "words"'),
        ({"sentence": "Dogs bark", "targets": [[5, 10]]}, "no range"),
        ({"sentence": "Dogs bark", "targets": [[4, 5]]}, "only white space"),
        ({"sentence": "go " * 1001}, "1,001 words, and the limit is 1,000"),
        ({"words": ["go"] * 1001}, "1,001 words, and the limit is 1,000"),
    ],
)
def test_a_bad_line_gets_an_error_and_harms_no_other(predictor, capsys, line, message):
    bad, good = predictor.predict_batch_json([{**line, "id": "x\ud83d"}, BARK])
    assert set(bad) == {"id", "error"} and message in bad["error"]
    assert json.loads(predictor.dump_line(bad).encode()) == bad
    assert message in capsys.readouterr().err
    assert good == predictor.predict_json(BARK)


def test_one_long_sentence_of_a_text_loses_no_other(predictor):
    long, short = predictor.predict_json({"text": TOO_LONG + "\n\nDogs bark."})["sentences"]
    assert "limit" in long["error"] and short["verbs"]


def test_batch_size_and_neighbours_change_nothing(predictor):
    texts = [
        "Dogs bark.",
        "Chapter 4",
        "They want to buy fresh bread.",
        "",
        "the crew " * 495 + "left",
    ]
    lines = [{"sentence": text} for text in texts] + [
        {"words": ["a"] * 1000, "predicates": list(range(9))}
    ]
    alone = [predictor.predict_json(line) for line in lines]
    assert without_scores(predictor.predict_batch_json(lines * 3)) == without_scores(alone * 3)


def test_constraints_can_be_chosen_at_prediction_time(trained, predictor):
    line = {
        "words": ["Ana", "sold", "her", "bike"],
        "tree": "(S (N Ana) (X (V sold) (D her)) (N bike))",
    }
    strict = load_predictor(trained("deep_bilstm"), constraints={"syntax": "hard"})
    for tried, is_allowed in ((predictor, True), (strict, False)):
        arguments = tried.predict_json(line)["verbs"][0]["arguments"]
        assert ("her bike" in [argument["text"] for argument in arguments]) == is_allowed
    assert '"tree"' in strict.predict_json(BARK)["error"]
