"""Files written by each release. Every later one has to open them, and answer as they record."""

import json

import pytest

import srl_plugin
from srl_plugin import formats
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
