import pytest

from recipes.common import corpora
from recipes.common.stages import Workspace
from recipes.english.data import overlap_filter
from srl_plugin import Sentence
from srl_plugin.language.table import ENGLISH


def sentences(*texts):
    return [Sentence(tuple(text.split()), complete=False) for text in texts]


def test_a_stage_is_keyed_by_the_content_of_its_inputs_and_not_their_place(tmp_path, write):
    workspace, built = Workspace(tmp_path / "runs"), []

    def stage(folder, rate=1):
        return workspace.stage("count", {"data": tmp_path / folder, "rate": rate}, built.append)

    write("first/deep/a.txt", "one")
    write("second/deep/a.txt", "one")
    assert stage("first") == stage("second") and len(built) == 1
    write("second/deep/a.txt", "two")
    assert len({stage("first"), stage("second"), stage("first", rate=2)}) == len(built) == 3


def test_a_stopped_stage_is_not_taken_for_finished_and_keeps_its_work(tmp_path):
    def build(folder):
        if not (folder / "half").exists():
            (folder / "half").touch()
            raise KeyboardInterrupt
        (folder / "whole").touch()

    with pytest.raises(KeyboardInterrupt):
        Workspace(tmp_path).stage("count", 1, build)
    assert (Workspace(tmp_path).stage("count", 1, build) / "whole").exists()


def test_overlap_is_eight_words_in_a_row_or_a_whole_short_sentence():
    without_overlap = overlap_filter(sentences("a b c d , e f g h i", "Thank you !"))
    kept = sentences("x b c d e f g h x", "Thank you all")
    assert list(without_overlap([*sentences("x B c d e f g h i", "thank you"), *kept])) == kept


def test_text_is_split_and_srl_jsonl_keeps_its_words_without_labels(tmp_path, write):
    write("text/a.txt", "\ufeffDogs bark.\r\nCats don't.")
    write("text/b.jsonl", '{"words": ["Don\'t", "go"], "verbs": [{"index": 1, "sense": "go.02"}]}')
    write("text/README.md", "Not text.")
    found = list(corpora.unlabelled([tmp_path / "text"], ENGLISH, ENGLISH.split))
    assert [" ".join(sentence.words) for sentence in found] == [
        "Dogs bark .",
        "Cats do n't .",
        "Don't go",
    ]
    assert not any(sentence.is_annotated for sentence in found)
