"""The bundled FrameNet parser, through each way in."""

import json
import pickle

import pytest
import spacy

import srl_plugin
from tests.support import ROOT

BOUGHT = "Ana bought a bike from a neighbour for 50 euros."
ELEMENTS = ["Buyer", "Goods", "Seller", "Money"]


@pytest.fixture(scope="module")
def parser():
    return srl_plugin.load("frames")


def test_it_gives_frames_elements_and_heads(parser):
    bought, bike, *_ = pickle.loads(pickle.dumps(parser))(BOUGHT).verbs
    assert (bought.sense, bought.frame, bought.lexical_unit) == ("Commerce_buy",) * 2 + ("buy.v",)
    assert [role.role for role in bought.arguments] == ELEMENTS
    assert [role.head for role in bought.arguments] == [0, 3, 6, 9]
    assert [(role.element, role.text) for role in bike.arguments] == [("Vehicle", "bike")]


def test_a_core_element_comes_once_unless_it_is_in_pieces(parser):
    bought = parser("Orbix bought Fitlane for $2 billion.").verbs[0]
    assert [role.role for role in bought.arguments] == ["Buyer", "Goods", "Money"]
    verbs = parser("The woman who bought the farm is rich.").verbs
    [bought] = [verb for verb in verbs if verb.verb == "bought"]
    assert [role.text for role in bought.arguments if role.role == "Buyer"] == ["The woman", "who"]


def test_whoever_acts_comes_first_in_an_event(parser):
    result = parser("Officials say the council will not sell the bridge. Rebels attacked the town.")
    events = {event["lemma"]: event for event in result.events()}
    assert (events["sell"]["arg0"], events["sell"]["arg0_meaning"]) == ("the council", "Seller")
    assert (events["say"]["negated"], events["sell"]["negated"]) == (False, True)
    triples = [(row["subject"], row["predicate"], row["object"]) for row in result.triples()]
    assert {("council", "sell", "bridge"), ("Rebels", "attack", "town")} <= set(triples)


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("The council didn’t sell the bridge.", True),
        ("The council never sold the bridge.", True),
        ("The bridge has not yet been sold.", True),
        ("Nobody sold the bridge.", True),
        ("Sell the bridge.", False),
        ("The council not only sold the bridge, but also the road.", False),
        ("The council did not wait, and sold the bridge.", False),
    ],
)
def test_an_event_is_negated_though_framenet_has_no_element_for_that(parser, text, negated):
    [sold] = [event for event in parser(text).events() if event["lemma"] == "sell"]
    assert sold["negated"] is negated


def test_the_part_of_speech_chooses_the_unit(parser):
    lines = [["They", "plant", "trees"], ["The", "plant", "closed"]]
    verbs = [parser({"words": words, "predicates": [1]}).verbs[0] for words in lines]
    assert [verb.lexical_unit for verb in verbs] == ["plant.v", "plant.n"]


def test_the_command_spacy_and_the_predictor_take_its_name(srl, write):
    status, output, _ = srl("label", write("a.txt", BOUGHT), "--model", "frames", "--verbs-only")
    [bought] = json.loads(output)["verbs"]
    assert (status, bought["frame"]) == (0, "Commerce_buy")
    nlp = spacy.blank("en")
    nlp.add_pipe("srl", config={"model": "frames"})
    assert [role.span.label_ for role in nlp(BOUGHT)._.srl[0].arguments] == ELEMENTS
    answer = srl_plugin.Predictor.from_path("frames").predict(BOUGHT)
    assert answer["verbs"][0]["description"].startswith("[Buyer: Ana] [V: bought]")


def test_chinese_is_pointed_to_its_own_model(parser):
    with pytest.warns(match="--model zh"):
        assert not parser("他昨天把书交给了张三。").verbs


def test_fine_tuning_keeps_what_it_knew(parser, write, tmp_path, monkeypatch):
    from tests.training import train

    data = write("mine.jsonl", json.dumps(parser("Tom sold the farm.").to_json()))
    for name in ("SRL_TRAIN_DATA_PATH", "SRL_VALIDATION_DATA_PATH"):
        monkeypatch.setenv(name, data)
    monkeypatch.setenv("SRL_ARCHIVE_PATH", "frames")
    overrides = {"trainer.num_epochs": 1, "trainer.cuda_device": -1}
    run = train(ROOT / "training_config/joint_finetune.jsonnet", tmp_path / "run", overrides)
    assert srl_plugin.load(run)(BOUGHT).verbs[0].description == parser(BOUGHT).verbs[0].description
