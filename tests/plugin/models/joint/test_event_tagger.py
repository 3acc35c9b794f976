"""Status, negation, source, entities and frames, learned by one model of PropBank's roles."""

import json

import pytest

import srl_plugin
from srl_plugin import Predicate, Sentence, formats
from srl_plugin.joint.event_fields import entities_in, entity_kinds, located_source
from tests.support import CORPORA, ROOT
from tests.training import train

GOLD = list(formats.read(CORPORA / "events.jsonl", "srl_jsonl"))


def events_of(sentence):
    return [
        (verb.index, verb.status, verb.negated, verb.source, verb.frame)
        + tuple((role.start, role.end, role.entities) for role in verb.arguments)
        for verb in sentence.predicates
    ]


def labelled(model, sentences=GOLD):
    label = srl_plugin.load(model)
    return [label(list(sentence.words)).sentences[0] for sentence in sentences]


@pytest.mark.parametrize("bits", [None, 8])
def test_it_learns_every_field(trained, exported, bits):
    answers = labelled(exported("joint_events", bits) if bits else trained("joint_events"))
    assert list(map(events_of, answers)) == list(map(events_of, GOLD))
    elements = [role.element for role in answers[1].predicates[1].arguments]
    assert elements == ["Buyer", None, "Goods"]
    # One sense has two frames, and each has its own elements.
    assert [answer.predicates[0].arguments[0].element for answer in answers[3:5]] == [
        "Theme",
        "Employee",
    ]


def test_a_model_of_roles_alone_gives_none_of_them(exported):
    [verb] = srl_plugin.load(exported())("Ana sold her bike.").verbs
    assert (verb.status, verb.negated, verb.frame, verb.arguments[0].entities) == (None,) * 4


def fine_tuned(start, lines, tmp_path, monkeypatch, epochs):
    data = tmp_path / "corrected.jsonl"
    data.write_text("".join(json.dumps(line) + "\n" for line in lines))
    for name in ("SRL_TRAIN_DATA_PATH", "SRL_VALIDATION_DATA_PATH"):
        monkeypatch.setenv(name, str(data))
    monkeypatch.setenv("SRL_ARCHIVE_PATH", str(start))
    overrides = {"head_rate": 0.005, "trainer.num_epochs": epochs, "trainer.cuda_device": -1}
    overrides["trainer.validation_metric"] = "-loss"
    return train(ROOT / "training_config/joint_finetune.jsonnet", tmp_path / "run", overrides)


def test_corrections_to_an_exports_own_output_are_learned(exported, tmp_path, monkeypatch):
    start = exported("joint_events")
    lines = [srl_plugin.load(start)(list(sentence.words)).to_json() for sentence in GOLD]
    [bark] = lines[2]["verbs"]
    bark.update(status="possible", frame="Make_noise")
    bark["arguments"][0]["element"] = "Sound_source"
    answers = labelled(fine_tuned(start, lines, tmp_path, monkeypatch, epochs=40))
    [learned] = answers.pop(2).predicates
    assert (learned.status, learned.frame) == ("possible", "Make_noise")
    assert learned.arguments[0].element == "Sound_source"
    assert list(map(events_of, answers)) == list(map(events_of, GOLD[:2] + GOLD[3:]))


def test_entities_come_back_from_their_tags():
    for predicate in (predicate for sentence in GOLD for predicate in sentence.predicates):
        kinds = entity_kinds(predicate)
        for role in predicate.arguments:
            assert entities_in(role.start, role.end, kinds) == role.entities


@pytest.mark.parametrize(
    ("source", "span"), [("Ana's aunt", (0, 3)), ("aunt", (2, 3)), ("An", None), ("Jo", None)]
)
def test_a_source_is_located_by_whole_words(source, span):
    sentence = Sentence(("Ana", "'s", "aunt", "said", "it", "sank"))
    assert located_source(sentence, Predicate(5, source=source)) == span
