import json
import zipfile

import pytest

from srl_plugin import SrlError, formats
from srl_plugin.formats import lexicon
from tests.support import CORPORA, spans_of


def span(start, end, **fields):
    return {"start": start, "end": end, **fields}


WORDS = [span(0, 0, pos="p"), span(1, 2, pos="nt"), span(3, 3, pos="v"), span(4, 6, pos="n")]
SPLIT_TARGET = {
    "sentence_id": 7,
    "text": "从早上到小王家",
    "frame": "路径",
    "target": [span(0, 0, pos="p"), span(3, 3, pos="p")],
    "cfn_spans": [
        span(4, 6, fe_name="终点", fe_abbr="goal"),
        span(4, 6, fe_name="处所", fe_abbr="place"),
        span(4, 5, fe_name="拥有者", fe_abbr="owner"),
    ],
    "word": WORDS,
}
SAME_TEXT = {**SPLIT_TARGET, "frame": "到达", "target": span(3, 3, pos="v"), "cfn_spans": []}
UNLABELLED = {
    "sentence_id": 8,
    "text": "来",
    "target": span(0, 0, pos="v"),
    "word": [span(0, 0, pos="v")],
}


def through_jsonl(source, tmp_path):
    formats.write(formats.read(source, "cfn"), tmp_path / "a.jsonl", "srl_jsonl")
    formats.write(formats.read(tmp_path / "a.jsonl", "srl_jsonl"), tmp_path / "b.json", "cfn")
    return json.loads((tmp_path / "b.json").read_text("utf-8"))


def test_records_of_one_text_are_one_sentence_and_a_span_splits_a_word(write):
    padded = {**SAME_TEXT, "frame": " 到达 "}
    [sentence] = formats.read(write("a.json", json.dumps([SPLIT_TARGET, padded])), "cfn")
    assert sentence.words == ("从", "早上", "到", "小王", "家")
    assert sentence.pos == ("p", "nt", "v", "n", "n")
    assert not sentence.complete
    assert [(target.id, target.lexical_unit, target.sense) for target in sentence.predicates] == [
        (7, "从…到", "路径"),
        (7, "到", "到达"),
    ]


def test_cfn_to_jsonl_and_back_loses_no_annotation(write, tmp_path):
    records = [SPLIT_TARGET, SAME_TEXT, UNLABELLED]
    again = through_jsonl(write("a.json", json.dumps(records)), tmp_path)
    assert [{**record, "word": None} for record in again] == [
        {**record, "word": None} for record in records
    ]
    assert again[0]["word"] == [*WORDS[:3], span(4, 5, pos="n"), span(6, 6, pos="n")]


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"target": span(3, 7)}, "the target .3 to 7. is outside the text's 7 characters"),
        ({"cfn_spans": [span(2, 1, fe_name="时间")]}, "the span 时间 ends at 1, before its start"),
        ({"target": []}, "the record has no target"),
        ({"target": None}, "the record has no target"),
        ({"target": {"start": 1}}, 'the target: "end" is missing'),
    ],
)
def test_a_bad_record_gives_its_id_and_the_cause(write, change, cause):
    path = write("a.json", json.dumps([UNLABELLED, {**SAME_TEXT, **change}]))
    with pytest.raises(SrlError, match=rf"a.json: record 2 \(sentence_id 7\): {cause}"):
        list(formats.read(path, "cfn"))


def test_a_submission_is_a_flat_zip_of_three_arrays(write, tmp_path):
    formats.write(
        formats.read(write("a.json", json.dumps([SPLIT_TARGET])), "cfn"), tmp_path / "s.zip", "ccl"
    )
    with zipfile.ZipFile(tmp_path / "s.zip") as submission:
        assert {name: json.loads(submission.read(name)) for name in submission.namelist()} == {
            "A_task1_test.json": [[7, "路径"]],
            "A_task2_test.json": [[7, 4, 6], [7, 4, 5]],
            "A_task3_test.json": [[7, 4, 6, "终点"], [7, 4, 6, "处所"], [7, 4, 5, "拥有者"]],
        }


def test_framenet_full_text_is_read_from_its_folder():
    sentence, skipped = formats.read(CORPORA / "framenet", "framenet")
    assert sentence.words == ("Ana", "picked", "the", "well-", "known", "parcel", "up", ".")
    picked, known = sentence.predicates
    assert (picked.sense, picked.lexical_unit, picked.pieces) == (
        "Taking",
        "pick up.v",
        ((1, 2), (6, 7)),
    )
    assert spans_of(picked) == [("Agent", 0, 1), ("Recipient", 0, 1), ("Theme", 2, 6)]
    assert picked.unexpressed == (("Source", "DNI"),)
    assert (known.index, skipped.is_annotated) == (4, False)


def test_both_lexicons_are_read():
    assert lexicon.read(str(CORPORA / "framenet")).units[:2] == (
        ("pick up.v", "Getting"),
        ("pick up.v", "Taking"),
    )
    assert "出发" in lexicon.read(str(CORPORA / "frame_info.json")).frames


@pytest.mark.corpus
def test_real_cfn_survives_the_round_trip(corpora, tmp_path):
    def canonical(records):
        for record in records:
            record["cfn_spans"].sort(key=lambda span: sorted(span.items()))
        return sorted(records, key=lambda record: record["sentence_id"])

    source = corpora / "cfn/fold1.json"
    assert canonical(through_jsonl(source, tmp_path)) == canonical(
        json.loads(source.read_text("utf-8"))
    )


@pytest.mark.corpus
def test_real_framenet_has_the_usual_numbers_of_targets(corpora):
    split = json.loads((corpora / "framenet/split.json").read_text())
    counts = {
        part: sum(
            len(sentence.predicates)
            for name in names
            for sentence in formats.read(corpora / "framenet/fulltext" / name, "framenet")
        )
        for part, names in split.items()
    }
    assert counts == {"train": 19_437, "dev": 2_272, "test": 6_462}


def test_the_final_round_has_its_own_names(srl, write, tmp_path):
    source = write("a.json", json.dumps([SPLIT_TARGET]))
    assert srl("convert", source, tmp_path / "s.zip", "--to", "ccl_b")[0] == 0
    with zipfile.ZipFile(tmp_path / "s.zip") as submission:
        assert submission.namelist() == [f"B_task{task}_test.json" for task in (1, 2, 3)]


def test_a_target_that_was_a_list_stays_a_list(srl, trained, write, tmp_path):
    records = [SAME_TEXT, {**UNLABELLED, "target": [UNLABELLED["target"]]}]
    source, targets = write("a.json", json.dumps(records)), [record["target"] for record in records]
    assert [record["target"] for record in through_jsonl(source, tmp_path)] == targets
    _, output, _ = srl("label", source, "--model", trained("joint_cfn"), "--to", "cfn")
    assert [record["target"] for record in json.loads(output)] == targets
