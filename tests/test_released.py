"""Files written by each release. Every later one has to open them, and answer as they record."""

import json
import shutil
from pathlib import Path

import pytest

import srl_plugin
from srl_plugin import formats
from srl_plugin.editor.labels_file import LabelsFile
from tests.support import FIXTURES

RELEASED = FIXTURES / "released"


def assert_holds(found, expected):
    """Later releases may add keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value)
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    else:
        assert found == (pytest.approx(expected, abs=0.02) if type(expected) is float else expected)


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.tar.gz")), ids=lambda path: path.name)
def test_a_released_model_gives_its_recorded_answers(path):
    recorded = path.with_name(path.name.replace(".tar.gz", ".jsonl"))
    expected = list(map(json.loads, recorded.read_text("utf-8").splitlines()))
    labeller = srl_plugin.load(path)
    assert all(each["verbs"] for each in expected)
    for each in expected:
        line = {key: each[key] for key in ("words", "pos", "heads", "deps") if key in each}
        assert_holds(labeller(line).to_json(), each)
    # The answers are themselves a released srl_jsonl file.
    assert_holds(
        list(map(formats.srl_jsonl.to_json, formats.read(recorded, "srl_jsonl"))), expected
    )


def test_released_labels_keep_their_pages_stems_sources_and_acceptance(tmp_path):
    # The editor opens only a file that it may write.
    path = Path(shutil.copy(RELEASED / "labels-0.3.0.jsonl", tmp_path))
    records = list(map(json.loads, path.read_text("utf-8").splitlines()))
    acceptance = [record.get("accepted", False) for record in records]
    assert [entry.is_accepted for entry in LabelsFile(str(path)).entries] == acceptance
    assert any(acceptance)

    sentences = list(formats.read(path, "srl_jsonl"))
    assert_holds(list(map(formats.srl_jsonl.to_json, sentences)), records)
    assert any(sentence.page for sentence in sentences)
    assert any(sentence.stems for sentence in sentences)
    assert any(verb.source_elsewhere for sentence in sentences for verb in sentence.predicates)
