"""Status, negation, source, entities and frames, learned by one model of PropBank's roles."""

import json

import pytest

import srl_plugin
from srl_plugin import Argument, Predicate, Sentence, formats
from srl_plugin.errors import SrlWarning
from srl_plugin.joint import frame_links
from srl_plugin.joint.event_fields import entities_in, entity_kinds, located_source
from srl_plugin.plugin.dataset_readers import incomplete_labels, new_labels
from tests.support import CORPORA, FIXTURES, ROOT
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


@pytest.mark.parametrize("bits", [None, 8])
def test_a_model_of_characters_learns_them_too(trained, exported, bits):
    name = "joint_zh_events"
    label = srl_plugin.load(exported(name, bits) if bits else trained(name))
    for gold in formats.read(CORPORA / "chinese_events.jsonl", "srl_jsonl"):
        for given in {"sentence": gold.text}, list(gold.words):
            [answer] = label(given).sentences
            assert (answer.words, events_of(answer)) == (gold.words, events_of(gold))


def test_a_model_of_tags_says_what_it_will_not_learn(tmp_path):
    overrides = {"model.network.spans": False, "trainer.num_epochs": 1}
    with pytest.warns(SrlWarning, match="will not learn .* statuses and entities and frames"):
        train(FIXTURES / "joint_events/experiment.jsonnet", tmp_path, overrides)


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
    with pytest.warns(SrlWarning, match="lacks these frames.*\\s+bark.01 as Make_noise: once"):
        answers = labelled(fine_tuned(start, lines, tmp_path, monkeypatch, epochs=40))
    [learned] = answers.pop(2).predicates
    assert (learned.status, learned.frame) == ("possible", "Make_noise")
    assert learned.arguments[0].element == "Sound_source"
    assert list(map(events_of, answers)) == list(map(events_of, GOLD[:2] + GOLD[3:]))


@pytest.mark.parametrize("name", ["export-4", "joint-0.2.0"])
def test_a_released_model_can_be_taught_statuses(name, tmp_path, monkeypatch):
    verb = {"description": "[ARG0: Dogs] [V: bark]", "status": "possible"}
    lines = [{"words": ["Dogs", "bark"], "verbs": [verb]}]
    with pytest.warns(SrlWarning, match='"status" but never "negated"'):
        run = fine_tuned(FIXTURES / f"released/{name}.tar.gz", lines, tmp_path, monkeypatch, 10)
    [bark] = srl_plugin.load(run)({"words": ["Dogs", "bark"], "predicates": [1]}).verbs
    assert bark.status == "possible"


def test_the_element_that_a_corrected_role_leaves_behind_is_not_learned():
    earlier = frame_links.role_elements(GOLD, [])
    role = Argument("ARG1", 0, 1, element="Seller")
    sold = Predicate(1, (role,), sense="sell.01", frame="Commerce_sell")
    with pytest.warns(SrlWarning, match="Seller is the element of ARG0 of sell.01"):
        assert frame_links.role_elements([Sentence(("It", "sold"), (sold,))], earlier) == earlier


def test_a_frame_with_nothing_to_link_it_to_is_named():
    sentence = Sentence(("Ana", "sold"), (Predicate(1, frame="Commerce_sell"),), place="a:1")
    with pytest.warns(SrlWarning, match='a:1: a "frame" is learned only beside a "sense"'):
        incomplete_labels.warn_of_frames([sentence])


def test_a_role_that_a_corrected_frame_lacks_is_named():
    got = Predicate(1, (Argument("Buyer", 0, 1),), sense="Getting")
    elements = [("Commerce_buy", "Buyer", ""), ("Getting", "Recipient", "")]
    with pytest.warns(SrlWarning, match="Buyer of Getting: once, at a:1"):
        new_labels.warn_of_elements([Sentence(("Ana", "got"), (got,), place="a:1")], elements)


def test_a_frame_parsers_targets_add_no_links():
    role = Argument("Seller", 0, 1, element="Buyer")
    sold = Predicate(1, (role,), sense="Commerce_sell", frame="Commerce_buy")
    sentences = [Sentence(("Ana", "sold"), (sold,))]
    assert frame_links.frame_counts(sentences, []) == frame_links.role_elements(sentences, []) == []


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


def test_a_quotation_mark_as_a_source_is_the_opening_one():
    sentence = Sentence(('"', "The", "ship", "sank", '"'))
    assert located_source(sentence, Predicate(3, source='"')) == (0, 1)
