import json
import os
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl_plugin import formats
from srl_plugin.editor.json_text import Patcher
from srl_plugin.editor.labels_file import ChangedOnDiskError, LabelsFile
from srl_plugin.editor.session import Session
from srl_plugin.errors import SrlError

BARK = '{"words": ["Dogs", "bark"], "verbs": [{"description": "[ARG0: Dogs] [V: bark]"}]}\n'
KEYS = st.sampled_from(["a", "b", "é", ', :"}'])
OBJECTS = st.recursive(
    st.dictionaries(KEYS, st.integers() | KEYS),
    lambda inner: st.dictionaries(KEYS, inner | st.lists(inner, max_size=3)),
    max_leaves=6,
)


def with_role(sentence, role, number=0):
    [verb] = sentence.predicates
    arguments = list(verb.arguments)
    arguments[number] = replace(arguments[number], role=role)
    return sentence.with_predicates([verb.changed(arguments=tuple(arguments))])


@given(OBJECTS, OBJECTS, st.sampled_from([None, 2]))
def test_a_patched_text_has_the_new_value(before, after, indent):
    assert json.loads(Patcher().patched(json.dumps(before, indent=indent), before, after)) == after


def test_only_the_changed_fields_lose_their_bytes(write):
    line = (
        '{ "mine" : 1.50,"words":["Zo\\u00eb","ate","it"],"verbs":[{"index":1,"score":0.123456789,'
        '"arguments":[{"role":"ARG1","start":2,"end":3,"note":"\\/"},'
        '{"start":0, "end":1, "role":"ARG0", "by":1e2}]}] }'
    )
    around = "\ufeff" + BARK.replace("\n", "\r\n\r\n  "), "  \r\n" + BARK.strip()
    path = Path(write("odd.jsonl", line.join(around)))
    path.chmod(0o600)
    file = LabelsFile(str(path))
    file.change(1, with_role(file.sentence(1), "ARG2"), is_accepted=True)
    file.save()
    first, second = line[line.index('{"role"') : line.index("]}] }")].split("},")
    swapped = f"{second.replace('ARG0', 'ARG2')},{first}}}"
    changed = line.replace(f"{first}}},{second}", swapped).replace("] }", '],"accepted": true }')
    assert path.read_bytes() == changed.join(around).encode()
    assert path.stat().st_mode & 0o777 == 0o600 and os.listdir(path.parent) == [path.name]


@pytest.mark.parametrize(
    "verb",
    [
        {"description": "[ARG0: Dogs] [V: ran] [C-V: off]"},
        {"tags": ["B-ARG0", "B-V", "B-C-V"], "arguments": None},
        {"index": 1, "verb": "ran", "tags": ["B-ARG0", "B-V", "I-V"]},
    ],
)
def test_a_short_line_that_was_written_by_hand_stays_valid(write, verb):
    path = write("short.jsonl", json.dumps({"words": ["Dogs", "ran", "off"], "verbs": [verb]}))
    file = LabelsFile(path)
    changed = with_role(file.sentence(0), "ARG1")
    file.change(0, changed, is_accepted=False)
    file.save()
    assert list(formats.read(path, "srl_jsonl")) == [changed]


def test_one_sentence_of_a_document_changes_and_its_offsets_stay_right(labeller, write):
    text = "The dog barked.  Ana sold her bike. 他走了。"
    document = labeller({"id": "d", "text": text}).to_json()
    path = write("document.jsonl", json.dumps(document) + "\n")
    session = Session(path, None)
    view = session.go({"number": 1})
    assert (view["total"], view["id"]) == (3, "d")
    session.edit(
        {**view, "kind": "span", "row": 0, "span": 2, "role": "ARG1", "start": 3, "end": 4}
    )
    session.save({})
    first, second, third = json.loads(Path(path).read_bytes())["sentences"]
    assert [first, third] == document["sentences"][::2]
    bike = second["verbs"][0]["arguments"][1]
    assert text[bike["char_start"] : bike["char_end"]] == bike["text"] == "bike"


def test_an_outside_edit_is_never_overwritten(write):
    path = Path(write("labels.jsonl", BARK))
    file = LabelsFile(str(path))
    file.change(0, file.sentence(0), is_accepted=True)
    path.write_text(BARK * 2)
    with pytest.raises(ChangedOnDiskError):
        file.save()
    assert path.read_text() == BARK * 2 and os.listdir(path.parent) == [path.name]


def test_a_save_that_fails_midway_leaves_the_file_whole_and_can_be_repeated(write, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    path = Path(write("labels.jsonl", BARK))
    file = LabelsFile(str(path))
    file.change(0, file.sentence(0), is_accepted=True)
    with monkeypatch.context() as patch, pytest.raises(SrlError, match="No space left"):
        patch.setattr(os, "fsync", fail)
        file.save()
    assert path.read_text() == BARK and os.listdir(path.parent) == [path.name]
    file.save()
    assert json.loads(path.read_text())["accepted"] and not file.num_unsaved


def test_the_least_sure_come_first_and_a_faulty_sentence_only_says_so(write):
    def line(score, **more):
        argument = {"role": "ARG0", "start": 0, "end": 1, "score": score}
        verb = {"index": 1, "score": 0.9, "arguments": [argument]}
        return json.dumps({"words": ["Dogs", "bark"], "verbs": [verb], **more}) + "\n"

    lines = line(0.8), line(0.1, accepted=True), '{"error": "too long"}\n', line(0.3), line("x")
    session, order = (
        Session(write("labels.jsonl", "".join(lines)), None),
        {"least_sure_first": True},
    )
    views = [session.go(order)]
    for _ in lines[1:]:
        views.append(session.go({**order, "number": views[-1]["number"], "step": 1}))
    assert [view["number"] for view in views] == [3, 0, 2, 4, 1]
    assert "labels.jsonl:3: this holds an error" in views[2]["error"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BARK + '{"words": [\n', ":2: not valid JSON"),
        (BARK.encode("utf-16"), ":1: this is not UTF-8"),
        (f"[{BARK}]", "srl convert"),
        ('{"sentence": "Dogs bark."}', "srl label"),
        ("\n", "no sentences"),
    ],
)
def test_a_file_that_cannot_be_edited_is_refused_with_the_cause(srl, write, content, message):
    status, _, error = srl("edit", write("labels.jsonl", content), "--no-browser")
    assert status == 1 and "labels.jsonl" in error and message in error
