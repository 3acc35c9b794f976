"""The example of docs/guide.md, from a folder of documents to its picture."""

import runpy

import pandas
import pytest

from tests.support import ROOT

DOCUMENTS = {
    "monday.txt": "Orbix bought Fitlane. Orbix bought a factory. Okafor was arrested.",
    "tuesday.md": "Orbix bought **Fitlane** in May. Orbix may sue Okafor. She sued Orbix.",
    "friday.html": "<p>Okafor said that Fitlane bribed Tanaka.<p>Orbix allegedly bought votes."
    "<p>Tanaka did not sue Fitlane.",
}


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(ROOT / "examples/who_did_what.py"))


@pytest.fixture
def triples_of(srl, tmp_path):
    def labelled(documents):
        folder, path = tmp_path / "news", str(tmp_path / "triples.parquet")
        folder.mkdir()
        for name, text in documents.items():
            (folder / name).write_text(text)
        status, _, _ = srl("label", str(folder), "--verbs-only", "--to", "triples", "-o", path)
        assert status == 0
        return path

    return labelled


def test_it_counts_what_names_did_by_document_and_voice(example, triples_of, tmp_path):
    path = triples_of(DOCUMENTS)
    deeds = example["deeds_of"](pandas.read_parquet(path))
    assert example["chart_of"](deeds).T.to_dict("list") == {
        "Orbix: buy": [2, 0, 1],
        "Fitlane: bribe": [0, 1, 0],
    }
    assert set(example["graph_of"](deeds).edges(data="documents")) == {
        ("allegedly", "Orbix: buy", 1),
        ("Okafor", "Fitlane: bribe", 1),
    }
    example["main"](path, str(tmp_path / "deeds.png"))
    assert (tmp_path / "deeds.png").read_bytes().startswith(b"\x89PNG")


def test_one_document_with_no_source_is_drawn(example, triples_of, tmp_path):
    example["main"](triples_of({"a.txt": "Orbix bought a factory."}), str(tmp_path / "deeds.png"))
    assert (tmp_path / "deeds.png").exists()


def test_a_name_is_told_from_a_word_that_starts_a_sentence(example):
    subjects, objects = ["US", "People", "She", "I"], ["us", "people", "Orbix", None]
    triples = pandas.DataFrame({"subject": subjects, "object": objects})
    assert example["names_in"](triples) == {"US", "Orbix"}


def test_it_says_when_there_is_nothing_to_draw(example, triples_of, tmp_path):
    path = triples_of({"a.txt": "It rained.", "b.txt": "She left."})
    with pytest.raises(SystemExit, match="no name"):
        example["main"](path, str(tmp_path / "deeds.png"))
