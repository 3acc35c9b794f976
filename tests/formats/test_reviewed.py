import json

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
