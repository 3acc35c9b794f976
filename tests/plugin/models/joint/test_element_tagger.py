"""The frame parser that scores whole spans."""

import pytest
from allennlp.models import load_archive

import srl_plugin
from srl_plugin import formats
from tests.support import CORPORA, ROOT
from tests.training import train

GOLD = list(formats.read(CORPORA / "frames.jsonl", "srl_jsonl"))


def frames_of(sentence):
    return [
        (target.word_indices, target.lexical_unit, target.sense)
        + tuple((role.role, role.start, role.end, role.heads) for role in target.arguments)
        for target in sentence.predicates
    ]


@pytest.mark.parametrize("bits", [None, 8])
def test_it_finds_targets_units_frames_and_elements_from_words(trained, exported, bits):
    label = srl_plugin.load(exported("joint_frames", bits) if bits else trained("joint_frames"))
    for sentence in GOLD[:4]:
        assert frames_of(label(list(sentence.words)).sentences[0]) == frames_of(sentence)


def test_it_fills_the_fields_that_a_model_of_roles_has(exported):
    picked, parcel = srl_plugin.load(exported("joint_frames"))("Ana picked the parcel up.").verbs
    assert (picked.frame, picked.lemma, picked.pos) == ("Taking", "pick up", "verb")
    assert [(role.element, role.core_number) for role in picked.arguments] == [
        ("Agent", 0),
        ("Theme", 2),
    ]
    assert (parcel.pos, parcel.arguments[0].text) == ("noun", "parcel")


def test_a_given_word_that_no_unit_spells_gets_a_guess(exported):
    label = srl_plugin.load(exported("joint_frames"))
    [target] = label({"words": ["Dogs", "bark"], "predicates": [1]}).verbs
    assert target.sense and target.known_senses == ()


def test_examples_are_not_counted_and_elements_inherit(trained):
    model = load_archive(trained("joint_frames") / "model.tar.gz").model
    assert model.task.inventory.counts("pick up.v") == {"Taking": 2, "Getting": 0}
    rows = model.tagger.lineages[model.task.elements.index(("Taking", "Agent"))].tolist()
    lineage = [model.task.elements[row] for row in rows if row]
    assert lineage == [("Taking", "Agent"), ("Getting", "Recipient")]


def test_an_export_can_be_fine_tuned_on_its_own_output(exported, tmp_path, monkeypatch):
    start, data = exported("joint_frames"), tmp_path / "own.jsonl"
    before = [srl_plugin.load(start)(list(gold.words)).sentences[0] for gold in GOLD[:4]]
    formats.write(before, data, "srl_jsonl")
    for name in ("SRL_TRAIN_DATA_PATH", "SRL_VALIDATION_DATA_PATH"):
        monkeypatch.setenv(name, str(data))
    monkeypatch.setenv("SRL_ARCHIVE_PATH", str(start))
    overrides = {"trainer.num_epochs": 1, "trainer.cuda_device": -1}
    run = train(ROOT / "training_config/joint_finetune.jsonnet", tmp_path / "run", overrides)
    after = [srl_plugin.load(run)(list(gold.words)).sentences[0] for gold in GOLD[:4]]
    assert list(map(frames_of, after)) == list(map(frames_of, before))
