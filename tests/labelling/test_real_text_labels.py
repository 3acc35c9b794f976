"""Labels get back to the user's own characters, through every way in."""

import json

import pytest
import spacy

import srl_plugin
from srl_plugin import SrlError, formats
from srl_plugin.annotation.alignment import Alignment
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence
from srl_plugin.backends.requests import Answer
from srl_plugin.labelling import merging
from srl_plugin.labelling.readings import Prepared, Reading
from tests.support import FIXTURES

MESSY = "<p>The <b>sta\ufb00</b> pur-\nchased the **house**.[2]</p>"
LEASE = "The Tenant shall not (a) sell the house; (b) keep animals; or (c) paint the walls."
FOREIGN = [
    "Der Hund hat den Mann gestern gebissen.",
    "Nous avons vendu la maison hier.",
    "Ik heb mijn fiets aan de buurman verkocht.",
    "Собаки громко лают.",
]


@pytest.fixture(scope="module")
def label():
    return srl_plugin.load()


def roles_of(result, word):
    [verb] = [verb for verb in result.verbs if verb.verb == word]
    return {role.role: role.text for role in verb.arguments}


@pytest.mark.parametrize("key", ["text", "sentence"])
def test_offsets_are_into_the_text_as_it_was_typed(label, key):
    [verb] = label({key: MESSY}).verbs
    assert MESSY[verb.char_start : verb.char_end] == verb.verb == "pur-\nchased"
    assert verb.sense == "purchase.01"
    found = [MESSY[role.char_start : role.char_end] for role in verb.arguments]
    assert found == ["The <b>sta\ufb00", "the **house"]


def test_a_target_is_placed_by_the_users_characters(label):
    start = MESSY.index("pur-")
    [verb] = label({"sentence": MESSY, "targets": [[start, start + 11]]}).verbs
    assert (verb.verb, verb.sense) == ("pur-\nchased", "purchase.01")
    assert [verb.verb for verb in label({"sentence": MESSY, "targets": [[0, 3]]}).verbs] == ["<p>"]


def test_own_words_are_cleaned_for_the_model_and_come_back_unchanged(label):
    words = ("<i>", "We", "con\ufb01rmed", "New York", "</i>")
    result = label(words)
    assert result.sentences[0].words == words
    assert [(verb.index, verb.sense) for verb in result.verbs] == [(2, "confirm.01")]


@pytest.mark.parametrize("target", ["srl_jsonl", "conll2012", "conll2005"])
def test_a_broken_word_reads_back(srl, write, tmp_path, target):
    output = tmp_path / "out"
    assert srl("label", write("in.txt", MESSY), "--to", target, "--lossy", "-o", output)[0] == 0
    [sentence] = formats.read(output, target)
    word = sentence.words[sentence.predicates[0].index]
    assert word == ("pur-\nchased" if target == "srl_jsonl" else "purchased")


def test_chinese_keeps_its_offsets():
    text = "<p>小王**买**\u200b书。</p>"
    label = srl_plugin.load(FIXTURES / "released/joint_cfn.tar.gz")
    [verb] = label({"sentence": text, "targets": [[7, 8]]}).verbs
    [plain] = label({"sentence": "小王买书。", "targets": [[2, 3]]}).verbs
    assert (verb.verb, verb.char_start, verb.sense) == ("买", 7, plain.sense)
    found = [(role.role, text[role.char_start : role.char_end]) for role in verb.arguments]
    assert found == [(role.role, role.text) for role in plain.arguments] != []


@pytest.mark.parametrize("way", ["text", "sentence", "words"])
def test_each_item_has_the_stems_subject_modal_and_negation(label, way):
    result = label({way: label(LEASE).sentences[0].words if way == "words" else LEASE})
    stem = {"ARG0": "The Tenant", "ARGM-MOD": "shall", "ARGM-NEG": "not"}
    assert roles_of(result, "sell") == {**stem, "ARG1": "the house"}
    assert roles_of(result, "paint") == {**stem, "ARG1": "the walls"}


def test_a_verb_of_the_stem_is_given_once_and_governs_all_the_items(label):
    result = label("Ana wants to (a) sell the house; and (b) buy a boat.")
    assert roles_of(result, "wants")["ARG1"] == "to (a) sell the house; and (b) buy a boat"


def test_an_argument_that_runs_into_an_item_leaves_out_the_items_before_it():
    words = tuple("Lock all ( a ) doors ; ( b ) side windows".split())
    read = [[0, 1, 5], [0, 1, 10, 11]]
    readings = [Reading(tuple(words[at] for at in row), Alignment.of_indices(row)) for row in read]
    verb = Predicate(3, (Argument("ARG1", 1, 3, heads=(2,)),))
    answers = [Answer(Sentence(readings[0].words)), Answer(Sentence(readings[1].words, (verb,)))]
    [merged] = merging.merged(Prepared(Sentence(words), True, "en", readings), answers).predicates
    assert merged.arguments == (Argument("ARG1", 1, 2), Argument("C-ARG1", 10, 11, heads=(10,)))


def test_each_piece_of_a_transcript_says_that_it_was_cut(label):
    transcript = "so we drove to the lake and we found a boat i think it was blue " * 6
    with pytest.warns(UserWarning, match="was cut by guessing"):
        first, *pieces = label(f"Ana sold her bike.\n\n{transcript}").to_json()["sentences"]
    assert "warning" not in first and len(pieces) > 2
    assert all("was cut" in piece["warning"] for piece in pieces)


def test_the_word_limit_applies_to_each_item(label):
    items = (f"({number}) sell the old red house by the lake" for number in range(1, 111))
    result = label({"sentence": "Ana must not " + "; ".join(items)})
    assert len(result.sentences[0].words) > 1000
    assert [verb.arguments[0].text for verb in result.verbs] == ["Ana"] * 110


def test_the_spacy_component_reads_the_same_text():
    nlp = spacy.blank("en")
    nlp.add_pipe("srl")
    with pytest.warns(UserWarning, match="not in English"):
        purchased, *items = nlp(f"{MESSY}\n\n{LEASE} {FOREIGN[0]}")._.srl
    assert (purchased.span.text, purchased.sense) == ("pur-\nchased", "purchase.01")
    assert [item.arguments[0].span.text for item in items] == ["The Tenant"] * 3


@pytest.mark.parametrize("text", FOREIGN)
def test_another_language_gets_a_warning_and_no_verbs(label, text):
    with pytest.warns(UserWarning, match="name the model"):
        result = label(f"Ana sold her bike. {text}")
    assert [verb.verb for verb in result.verbs] == ["sold"]
    assert [bool(sentence.warning) for sentence in result.sentences] == [False, True]


@pytest.mark.parametrize(
    "text", ["We flew to Rio de Janeiro.", "Ludwig van der Berg died.", "Try the chili con carne."]
)
def test_foreign_names_do_not_make_a_sentence_foreign(label, text):
    assert label(text).sentences[0].warning is None


def test_naming_the_model_or_giving_the_predicates_forces_it(label, srl, write):
    with pytest.warns(UserWarning, match="not in English"):
        assert label({"sentence": FOREIGN[0], "targets": [[30, 38]]}).verbs[0].verb == "gebissen"
    path = write("in.txt", FOREIGN[0])
    warnings = [json.loads(srl("label", path, *own)[1])["warning"] for own in ([], ["--model=en"])]
    assert ["name the model" in warning for warning in warnings] == [True, False]


@pytest.mark.parametrize(
    "sentences",
    [["Ana sold her bike.", "Go!", "Dogs bark."], ["dogs bark", "cats sleep"], ["他买了书。"]],
)
def test_a_list_of_sentences_is_not_taken_for_words(label, sentences):
    with pytest.raises(SrlError, match="look like sentences"):
        label(sentences)
