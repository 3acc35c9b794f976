"""A long list is reported in parts, each with its stem."""

import json

import pytest

import srl_plugin
from srl_plugin import SrlError, formats
from srl_plugin.labelling import long_lists


@pytest.fixture(scope="module")
def label():
    return srl_plugin.load()


def lease(count, separator="\n"):
    items = (f"({number}) sell the old house by the lake" for number in range(1, count + 1))
    return f"Dogs bark. The **Tenant** shall not:{separator}" + f";{separator}".join(items) + "."


def assert_offsets_are_right(text, result):
    for sentence in result.to_json()["sentences"]:
        extents = [*sentence.get("stems", ()), (sentence["char_start"], sentence["char_end"])]
        assert "".join(text[start:end] for start, end in extents) == sentence["sentence"]
        for verb in sentence["verbs"]:
            assert text[verb["char_start"] : verb["char_end"]] == verb["verb"]
            for role in verb["arguments"]:
                assert text[role["char_start"] : role["char_end"]] == role["text"]
    for verb in result.verbs:
        assert text[verb.char_start : verb.char_end] == verb.verb
        assert all(text[role.char_start : role.char_end] == role.text for role in verb.arguments)


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_the_stems_negation_reaches_every_item_of_every_part(label, separator):
    text = lease(60, separator)
    result = label(text)
    assert len(result.sentences) > 3
    assert_offsets_are_right(text, result)
    sales = [event for event in result.events() if event["lemma"] == "sell"]
    assert [text[sale["char_start"] : sale["char_end"]] for sale in sales] == ["sell"] * 60
    assert all(sale["negated"] and "Tenant" in sale["arg0"] for sale in sales)
    own_texts = [text[part.char_start : part.char_end] for part in result.sentences]
    assert "".join("".join(own_texts).split()) == "".join(text.split())
    assert all(own_text.startswith("(") for own_text in own_texts[2:])


@pytest.mark.parametrize(
    "text",
    [
        "Jo shall:\n(a) pay rent;\n(b) not:\n  (i) lend it;\n  (ii) sell it;\n(c) lock the door.",
        "Ana wants to (a) sell the house; (b) ; or (c) buy a boat.",
        "You may not do any of the following:\n- smoke\n- cook",
        "承租人不得：（一）转租房屋；（二）饲养动物；或者（三）更换门锁。",
    ],
)
def test_a_part_for_each_item_gives_the_events_of_the_whole(label, monkeypatch, text):
    def facts(result):
        return {(event["char_start"], event["negated"], event["arg0"]) for event in result.events()}

    whole = label(text)
    monkeypatch.setattr(long_lists, "_FULL", 1)
    parts = label(text)
    assert len(parts.sentences) > len(whole.sentences) == 1
    assert_offsets_are_right(text, parts)
    assert facts(parts) == facts(whole)


def test_output_grows_linearly_in_every_format(label):
    short, long = (label(lease(count)).sentences for count in (50, 150))
    for name in ("srl_jsonl", "events", "csv", "conll2012", "conll2005", "html", "table"):
        write = formats.writer(name)
        assert len("".join(write(long))) < 3.5 * len("".join(write(short))), name


def test_the_command_writes_parts_that_read_back(label, srl, write, tmp_path):
    output = tmp_path / "out.jsonl"
    assert srl("label", write("in.txt", lease(40)), "-o", output)[0] == 0
    read, labelled = list(formats.read(output, "srl_jsonl")), label(lease(40)).sentences
    assert [(part.text, part.stems, part.char_end) for part in read] == [
        (part.text, part.stems, part.char_end) for part in labelled
    ]
    assert read[-1].stems


@pytest.mark.parametrize(
    "name, stem, item",
    [("in.html", "<p>Tenants must not:</p><ul>", "<li>{}</li>"), ("in.md", "Do not:\n", "- {}\n")],
)
def test_a_list_in_markup_is_divided_too(srl, write, name, stem, item):
    text = stem + item.format("sell the old house by the lake") * 60
    sentences = list(map(json.loads, srl("label", write(name, text))[1].splitlines()))
    roles = [role for part in sentences for verb in part["verbs"] for role in verb["arguments"]]
    negations = [role for role in roles if role["role"] == "ARGM-NEG"]
    assert len(sentences) > 1
    assert [text[role["char_start"] : role["char_end"]] for role in negations] == ["not"] * 60


def test_a_very_long_list_is_refused_as_one_sentence(label):
    with pytest.raises(SrlError, match="limit for one sentence is 5,000"):
        label({"sentence": lease(500)})
