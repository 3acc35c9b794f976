import pytest

from srl_plugin.annotation.sense_names import split_sense


@pytest.mark.parametrize(
    "sense, parts",
    [
        ("give_up.07", ("give_up", "07")),
        ("o.k..01", ("o.k.", "01")),
        ("01", ("", "01")),
        (None, ("", "")),
    ],
)
def test_a_sense_splits_at_its_last_dot(sense, parts):
    assert split_sense(sense) == parts
