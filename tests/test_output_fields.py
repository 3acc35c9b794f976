import json
from dataclasses import fields

import jsonschema
import pytest
import spacy
from spacy.tokens import Doc, DocBin

from srl_plugin import Argument, Predicate, Sentence, SrlError
from srl_plugin.errors import SrlWarning
from srl_plugin.formats import srl_jsonl
from srl_plugin.results import LabelledSentence, Role, Verb
from srl_plugin.server import openapi
from srl_plugin.server.limits import Limits
from srl_plugin.spacy_component import extension

WORDS = ("Ana", "and", "Bo", "gave", "it", "up", ",", "Al", "says")
FULL = Predicate(
    3,
    (Argument("ARG0", 0, 3, (0, 2), "a0", 0.5, "giver", "Donor", 0, ((0, 1), (2, 3))),),
    ((3, 4), (5, 6)),
    id=7,
    piece_pos=("v", "p"),
    target_is_list=True,
    lemma="give",
    pos="verb",
    lexical_unit="give up.v",
    sense="give_up.08",
    sense_score=0.25,
    score=0.75,
    next_senses=(("give.01", 0.125),),
    known_senses=(),
    exact=False,
    unexpressed=(("Reason", "INI"),),
    frame="Giving",
    frame_score=0.5,
    status="future",
    negated=False,
    source="Al",
    source_elsewhere=True,
)


def test_every_field_reaches_json_and_back_the_result_and_the_schema():
    sentence = Sentence(WORDS, (FULL,), complete=False, left_out=(8,), lemmas=WORDS, origin=2)
    record = json.loads(json.dumps(srl_jsonl.to_json(sentence)))
    [read] = srl_jsonl.from_json(record).predicates
    assert vars(read) == vars(FULL) and vars(read.arguments[0]) == vars(FULL.arguments[0])

    schemas = openapi.document(Limits())["components"]["schemas"]
    jsonschema.validate(record, {**schemas["Answer"], "components": {"schemas": schemas}})
    assert record.keys() <= schemas["Answer"]["properties"].keys()
    [verb] = record["verbs"]
    for cls, name, part in (Verb, "Verb", verb), (Role, "Argument", verb["arguments"][0]):
        names = {field.name for field in fields(cls)} - {"sentence", "source_words"}
        assert part.keys() == names == schemas[name]["properties"].keys()
    [shown] = LabelledSentence.of(sentence, None, "", None).verbs
    assert vars(shown).keys() == {field.name for field in fields(Verb)}


def test_entities_that_a_corrected_span_leaves_out_become_unknown():
    record = srl_jsonl.to_json(Sentence(WORDS, (FULL,)))
    [verb] = record["verbs"]
    verb["arguments"] = [{"role": "ARG0", "start": 2, "end": 3, "entities": [[0, 1], [2, 3]]}]
    del verb["description"], verb["tags"]
    assert srl_jsonl.from_json(record).predicates[0].arguments[0].entities is None


def test_a_misspelt_status_is_refused():
    with pytest.raises(SrlError, match="'hapened' is no status; choose from happened"):
        srl_jsonl.from_json({"words": ["Go"], "verbs": [{"index": 0, "status": "hapened"}]})


def test_spacy_follows_the_declarations_through_saving():
    reported = Sentence(WORDS, (FULL,), origin=4)
    doc = spacy.blank("en")("Oh. " + reported.text)
    extension.store(reported, doc)
    saved = json.loads(json.dumps(doc.to_json(underscore=["srl"])))
    packed = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [unpacked] = DocBin().from_bytes(packed).get_docs(doc.vocab)
    for copy in doc, Doc(doc.vocab).from_json(saved), unpacked, doc[2:].as_doc(copy_user_data=True):
        [gave] = copy._.srl
        assert gave.source == gave["source"] == "Al"
        assert [span.text for span in gave.arguments[0].entities] == ["Ana", "Bo"]


def test_entities_in_one_merged_token_come_once():
    reported = Sentence(WORDS, (FULL,))
    doc = spacy.blank("en")(reported.text)
    extension.store(reported, doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert [span.text for span in doc._.srl[0].arguments[0].entities] == ["Ana and Bo"]


def test_a_frame_parsers_frame_and_elements_follow_its_corrected_sense_and_roles():
    role = {"role": "Seller", "start": 0, "end": 1, "element": "Buyer", "core_number": 0}
    verb = {"index": 1, "sense": "Commerce_sell", "frame": "Commerce_buy", "arguments": [role]}
    record = {"words": ["Ana", "sold"], "verbs": [verb], "format_version": 2}
    with pytest.warns(SrlWarning, match='a:1: .* "frame" Commerce_buy, "element" Buyer'):
        [sold] = srl_jsonl.from_json(record, "a:1").predicates
    [seller] = sold.arguments
    assert (sold.frame, seller.element, seller.core_number) == ("Commerce_sell", "Seller", None)
