import csv
import json
import sys

import pyarrow
import pyarrow.parquet
import pytest
import spacy
from spacy.tokens import Doc

from srl_plugin import Argument, Predicate, Sentence, formats
from srl_plugin.errors import SetupError, SrlError, SrlWarning
from srl_plugin.events import COLUMNS, Triple, events_of, triples_of
from srl_plugin.formats import arrow_tables, srl_jsonl, table
from tests.scripted import scripted

LABEL = scripted()
SOLD = Sentence(
    tuple("Ana and Mr Li sold the bike to Bo".split()),
    (
        Predicate(
            4,
            (
                Argument("ARG0", 0, 4, entities=((0, 1), (2, 4))),
                Argument("ARG1", 5, 7, entities=((6, 7),), element="Goods"),
                Argument("ARG2", 7, 9, entities=((8, 9),)),
            ),
            lemma="sell",
            sense="sell.01",
            frame="Commerce_sell",
            status="possible",
            negated=True,
            source="police",
        ),
    ),
)


def pairs_of(*arguments):
    sentence = SOLD.with_predicates([SOLD.predicates[0].changed(arguments=arguments)])
    return [(triple["subject"], triple["object"]) for triple in triples_of(sentence)]


def test_a_triple_pairs_each_entity_of_the_first_role_with_each_of_a_later_one():
    assert pairs_of(*SOLD.predicates[0].arguments) == [
        ("Ana", "bike"),
        ("Ana", "Bo"),
        ("Mr Li", "bike"),
        ("Mr Li", "Bo"),
    ]
    triple = triples_of(SOLD)[1]
    assert tuple(triple) == tuple(Triple.__annotations__)
    assert list(triple.values()) == [
        *("Ana", "sell", "Bo", "ARG0", "ARG2", "Commerce_sell", "possible", True, "police"),
        *(SOLD.text, 14, 18),
    ]
    assert events_of(SOLD)[0]["arg0_head"] == "Ana"


def test_with_one_role_or_a_clause_there_is_no_object():
    bike, clause = Argument("ARG1", 5, 7, entities=((6, 7),)), Argument("ARG2", 7, 9, entities=())
    assert pairs_of(bike) == pairs_of(bike, clause) == [("bike", None)]
    assert pairs_of(clause) == pairs_of() == []


def test_a_head_or_the_text_stands_in_for_unknown_entities():
    assert pairs_of(Argument("ARG1", 5, 7, (6,)), Argument("ARG2", 7, 9)) == [("bike", "to Bo")]


@pytest.mark.parametrize("rows", ["events", "triples"])
def test_a_table_has_the_same_types_whatever_its_rows(rows):
    texts = ["Ana won.", None, "Bo lost. Cy left."]
    found = LABEL.table(pyarrow.chunked_array([texts]), rows)
    assert found.schema == LABEL.table([], rows).schema
    assert pyarrow.null() not in found.schema.types
    assert found.to_pylist() == [
        {"input": number, **row}
        for number in (0, 2)
        for row in getattr(LABEL(texts[number]), rows)()
    ]


def test_a_table_refuses_what_it_cannot_make(monkeypatch):
    with pytest.raises(SrlError, match="triples"):
        LABEL.table([], "roles")
    with pytest.raises(TypeError, match="one column"):
        LABEL.table(pyarrow.table({"text": ["Ana won."]}))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(SetupError, match=r"\[files\]"):
        LABEL.table(["Ana won."])


@pytest.mark.parametrize("rows", ["events", "triples"])
def test_the_outputs_ending_chooses_its_form(rows, srl, write, tmp_path, monkeypatch):
    monkeypatch.setattr("srl_plugin.cli.labeller_options.load", lambda *_, **__: LABEL)
    monkeypatch.setattr(arrow_tables, "_BATCH_ROWS", 2)
    text = 'Ana said, "We won. They lost." Bo left. Cy ran.'
    path = write("in.csv", 'n,text\n07,"{}"\n'.format(text.replace('"', '""')))
    for ending in ("csv", "jsonl", "parquet"):
        options = "--text-column", "text", "--to", rows, "-o", tmp_path / f"out.{ending}"
        assert srl("label", path, *options)[0] == 0
    expected = [{"n": "07", **row} for row in getattr(LABEL(text), rows)()]
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist() == expected
    assert list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())) == expected
    cells = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [row["source"] for row in cells] == ["", "Ana", "Ana", "", ""]


def test_a_corpus_converts_to_parquet(srl, write, tmp_path):
    path = write("in.jsonl", "".join(srl_jsonl.write([SOLD])))
    assert srl("convert", path, tmp_path / "out.parquet")[0] == 0
    found = pyarrow.parquet.read_table(tmp_path / "out.parquet")
    assert found.to_pylist() == events_of(SOLD) and tuple(found.column_names) == COLUMNS


def test_the_terminal_shows_status_source_frame_and_entities():
    assert table.render(SOLD).splitlines()[1:4] == [
        "  sold (sell.01, Commerce_sell)  possible, negated, source: police",
        "    ARG0       Ana and Mr Li  [Ana | Mr Li]",
        "    ARG1       the bike",
    ]


def test_only_srl_jsonl_keeps_the_fields_and_other_formats_say_so(tmp_path):
    formats.write([SOLD], tmp_path / "a.jsonl", "srl_jsonl")
    assert list(formats.read(tmp_path / "a.jsonl", "srl_jsonl")) == [SOLD]
    with pytest.warns(SrlWarning, match="of arguments, frames, negation, sources, statuses"):
        formats.write([SOLD], tmp_path / "a.conll2012", "conll2012")


@pytest.mark.filterwarnings("error")
def test_a_models_own_fields_are_dropped_in_silence(tmp_path):
    formats.write(LABEL(["Ana", "won"]).sentences, tmp_path / "a.conll2012", "conll2012")
    assert "ARG0" in (tmp_path / "a.conll2012").read_text()


def corrected(without=(), **changes):
    record = srl_jsonl.to_json(SOLD)
    verb = {key: value for key, value in record["verbs"][0].items() if key not in without}
    return srl_jsonl.from_json({**record, "verbs": [verb | changes]}).predicates[0]


def test_a_correction_keeps_what_it_does_not_touch():
    sold = SOLD.predicates[0]
    assert corrected(status="happened", source="") == sold.changed(status="happened", source=None)
    description = "[ARG0: Ana and Mr Li] [V: sold] [ARG1: the bike to Bo]"
    verb = corrected(("tags", "arguments"), description=description)
    assert (verb.status, verb.source, verb.frame) == ("possible", "police", "Commerce_sell")
    assert [span.entities for span in verb.arguments] == [None, None]
    with pytest.raises(SrlError, match="choose from happened"):
        corrected(status="true")


def test_spacy_gives_entities_as_spans():
    nlp = spacy.blank("en")
    vars(nlp.add_pipe("srl"))["_labeller"] = LABEL
    doc = nlp("It is late. Ana won.")
    for copy in (doc, Doc(nlp.vocab).from_json(doc.to_json(underscore=["srl"]))):
        [won] = copy._.srl
        assert won.status == "happened" and won.arguments[0].entities == (copy[4:5],)
