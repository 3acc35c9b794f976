import json
from dataclasses import dataclass, fields

import jsonschema
import pytest
import spacy
from spacy.tokens import Doc, DocBin

from srl_plugin import Argument, Predicate, Sentence, SrlError, output_fields
from srl_plugin.annotation.fields import Kind, output
from srl_plugin.formats import srl_jsonl
from srl_plugin.results import LabelledSentence, Role, Verb
from srl_plugin.server import openapi
from srl_plugin.server.limits import Limits
from srl_plugin.spacy_component import extension

WORDS = ("Ana", "and", "Bo", "gave", "it", "up", ",", "Al", "says")
FULL = Predicate(
    3,
    (Argument("ARG0", 0, 3, (0, 2), "a0", 0.5, "giver"),),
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
        names = {field.name for field in fields(cls)} - {"sentence"}
        assert part.keys() == names == schemas[name]["properties"].keys()
    [shown] = LabelledSentence.of(sentence, None, "", None).verbs
    assert vars(shown).keys() == {field.name for field in fields(Verb)}


@dataclass(frozen=True)
class Reported(Predicate):
    source: tuple | None = output(Kind.PHRASE, "Who says so.")


@dataclass(frozen=True)
class Named(Argument):
    entities: tuple = output(Kind.SPANS, "What it names.", ())


NAMED = Named("ARG0", 0, 3, entities=((0, 1), (2, 3)))
REPORTED = Sentence(WORDS, (Reported(3, (NAMED,), source=(7, 8)),), origin=4)


def test_fields_of_words_are_shown_as_text_or_spans():
    [verb] = REPORTED.predicates
    assert output_fields.to_json(verb, REPORTED, {}) == {"source": "Al"}
    assert output_fields.from_json(Reported, {"source": "Al"}, REPORTED) == {"source": (7, 8)}
    with pytest.raises(SrlError, match="no words of the sentence spell"):
        output_fields.from_json(Reported, {"source": "An"}, REPORTED)
    record = output_fields.to_json(NAMED, REPORTED, {})
    assert record == {"entities": [[0, 1], [2, 3]]}
    assert output_fields.from_json(Named, record, REPORTED) == {"entities": NAMED.entities}


def test_spacy_follows_the_declarations_through_saving(monkeypatch):
    monkeypatch.setattr(extension, "Predicate", Reported)
    monkeypatch.setattr(extension, "Argument", Named)
    doc = spacy.blank("en")("Oh. " + REPORTED.text)
    extension.store(REPORTED, doc)
    saved = json.loads(json.dumps(doc.to_json(underscore=["srl"])))
    packed = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [unpacked] = DocBin().from_bytes(packed).get_docs(doc.vocab)
    for copy in doc, Doc(doc.vocab).from_json(saved), unpacked, doc[2:].as_doc(copy_user_data=True):
        [gave] = copy._.srl
        assert gave.source == gave["source"] == "Al"
        assert [span.text for span in gave.arguments[0].entities] == ["Ana", "Bo"]
