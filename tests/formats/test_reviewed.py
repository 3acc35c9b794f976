import json
from pathlib import Path

import pytest

from srl_plugin.errors import SrlError, SrlWarning
from srl_plugin.formats import reviewed
from tests.support import described


def line(subject, **fields):
    return {**described(f"[ARG0: {subject}] [V: bark]"), **fields}


@pytest.fixture
def read(write):
    def subjects(*lines):
        review = reviewed.read(write("labels.jsonl", "\n".join(map(json.dumps, lines))))
        return [[sentence.words[0] for sentence in part] for part in review]

    return subjects


def test_only_accepted_sentences_are_learned_once_the_editor_has_marked_any(read):
    document = {"sentences": [line("Dogs", accepted=True), line("Seals")]}
    with pytest.warns(SrlWarning, match="labels.jsonl:2: .* changed but not accepted.*: 1"):
        assert read(document, line("Foxes", accepted=False)) == [["Dogs"], ["Seals"]]


def test_every_labelled_sentence_is_learned_from_a_file_with_no_mark(read):
    with pytest.warns(SrlWarning, match="labels.jsonl:3: .* hold an error"):
        subjects = read(line("Dogs"), {"words": ["Seals"]}, {"error": "too long"}, line("Foxes"))
    assert subjects == [["Dogs", "Foxes"], ["Seals"]]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (line("Dogs", accepted=False), "no sentence is accepted"),
        ({"words": ["Dogs"]}, "no sentence has labels"),
        (line("Dogs", accepted="yes"), "labels.jsonl:1: accepted must be"),
    ],
)
def test_a_file_with_nothing_to_learn_is_refused(read, record, message):
    with pytest.raises(SrlError, match=message):
        read(record)


def test_acceptance_outlives_converting_but_not_labelling_again(srl, write):
    path = write("labels.jsonl", json.dumps(line("Dogs", accepted=True)))
    assert json.loads(srl("convert", path, "-", "--to", "srl_jsonl")[1])["accepted"] is True
    assert "accepted" not in json.loads(srl("label", path, "--from", "srl_jsonl")[1])


def test_labelling_does_not_write_over_corrections(srl, write):
    corrected = json.dumps(line("Dogs", accepted=False))
    path = write("labels.jsonl", corrected)
    status, _, message = srl("label", write("a.txt", "Dogs bark."), "-o", path)
    assert status != 0 and "has corrections" in message
    assert Path(path).read_text() == corrected
