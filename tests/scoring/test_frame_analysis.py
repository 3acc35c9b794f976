import json

import pytest

from srl_plugin import Sentence, formats
from tests.pages.test_pages import NASTY, Page
from tests.support import predicate

# The target word, its gold frame, the system's choices, and the frames that it knew for the word.
CASES = [
    ("run", "Motion", ["Motion", "Leadership"], ("Motion", "Leadership")),
    ("run", "Motion", ["Motion", "Leadership"], ("Motion", "Leadership")),
    ("run", "Leadership", ["Motion", "Leadership"], ("Motion", "Leadership")),
    ("buy", "Buying", ["Buying", "Getting"], ("Buying",)),
    (NASTY, "Selling", [NASTY, "Giving"], ()),
]


@pytest.fixture
def files(tmp_path):
    gold, predicted = [], []
    for number, (word, frame, choices, known) in enumerate(CASES):
        words = (str(number), word)
        gold.append(
            Sentence(words, (predicate(1, ("Agent", 0, 1), sense=frame, lexical_unit=word),))
        )
        answer = predicate(
            1, sense=choices[0], score=0.7, next_senses=((choices[1], 0.2),), known_senses=known
        )
        predicted.append(Sentence(words, (answer,)))
    paths = tmp_path / "gold.jsonl", tmp_path / "predicted.jsonl"
    for sentences, path in zip((gold, predicted), paths, strict=True):
        formats.write(sentences, path, "srl_jsonl")
    return paths


def test_the_figures_are_those_counted_by_hand(srl, files):
    figures = json.loads(srl("score", *files, "--json")[1])
    assert figures["accuracy"] == 3 / 5
    assert figures["accuracy-by-word"] == pytest.approx((2 / 3 + 1 + 0) / 3)
    assert figures["analysis"]["top-k-accuracy"] == {"1": 3 / 5, "2": 4 / 5}
    assert figures["analysis"]["frame-confusion"] == [
        {"gold": "Leadership", "predicted": "Motion", "count": 1},
        {"gold": "Selling", "predicted": NASTY, "count": 1},
    ]


def test_the_report_of_a_frame_identifier_has_only_the_wrong_frames(srl, files, tmp_path):
    assert srl("score", *files, "--report", tmp_path / "report.html")[0] == 0
    page = Page((tmp_path / "report.html").read_text("utf-8"))
    listed = [
        attributes["data-errors"] for _, attributes in page.tags if "data-errors" in attributes
    ]
    assert [json.loads(errors)[0]["group"] for errors in listed] == ["ambiguous", "unseen"]
    assert "runners-up" in "".join(page.texts) and NASTY in page.texts
    assert "img" not in {tag for tag, _ in page.tags}
    assert "oracle" not in {attributes.get("id") for _, attributes in page.tags}


def test_the_report_of_a_frame_parser_also_has_its_roles(srl, files, tmp_path):
    srl("score", files[0], files[0], "--report", tmp_path / "report.html")
    page = Page((tmp_path / "report.html").read_text("utf-8"))
    assert {"groups", "oracle"} <= {attributes.get("id") for _, attributes in page.tags}
