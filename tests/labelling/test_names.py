"""A user's own names, from `load(names=...)` and `--names` to the result."""

import json
import pickle
from dataclasses import replace

import pytest
import spacy

import srl_plugin
from srl_plugin import Argument, Predicate, Sentence
from srl_plugin.annotation.alignment import Alignment
from srl_plugin.backends.requests import Answer, Request
from srl_plugin.labelling.stand_ins import Substitution
from tests.scripted import ScriptedBackend, scripted
from tests.support import predicate, spans_of

NAMES = [
    "Just Eat",
    "Save the Children",
    "Target",
    "Yahoo! Finance",
    "Mission: Impossible",
    "Panic! At The Disco",
    "什么值得买",
    "迈克尔·乔丹",
    "TCL科技",
    "360借条",
]


@pytest.fixture(scope="module")
def label():
    return srl_plugin.load(names=NAMES)


def roles(result):
    return {verb.verb: {role.role: role.text for role in verb.arguments} for verb in result.verbs}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("{} sued the bank.", "Just Eat"),
        ("{} sued the bank.", "Save the Children"),
        ("{} sued the bank.", "Save The\nChildren"),
        ("{} sued the bank.", "Just\nEat"),
        ("{} sued the bank.", "Yahoo! Finance"),
        ("{} sued the bank.", "Mission: Impossible"),
        ("{} sued the bank.", "Panic! At The Disco"),
        ("{}起诉了这家银行。", "什么值得买"),
        ("{}起诉了这家银行。", "什么值\n得买"),
        ("{}起诉了这家银行。", "迈克尔・乔丹"),
        ("{}起诉了这家银行。", "TCL 科技"),
        ("{}起诉了这家银行。", "360借条"),
    ],
)
def test_a_name_is_one_word_and_the_agent(label, text, name):
    [sentence] = label(text.format(name)).sentences
    [verb] = sentence.verbs
    assert sentence.words[0] == verb.arguments[0].text == name
    assert (verb.index, verb.arguments[0].role) == (1, "ARG0")


def test_no_sentence_ends_in_a_name_unless_its_paragraph_does(label):
    assert len(label("They ran. Panic! At The Disco won. We left.").sentences) == 3
    assert len(label("Just\n\nEat the cake.").sentences) == 2


def test_a_possessive_is_a_word_apart_and_the_verb_is_no_name(label):
    result = label("Target's rivals target students. Target the weak spots.")
    assert result.sentences[0].words[:2] == ("Target", "'s")
    assert [verb.verb for verb in result.verbs] == ["target", "Target"]


def test_events_and_triples_show_the_name_without_its_markup(label):
    result = label("**Just** Eat said that Save the <b>Children</b> bought Target.")
    said, bought = result.events()
    assert (said["arg0_head"], bought["source"]) == ("Just Eat", "Just Eat")
    triple = result.triples()[-1]
    assert (triple["subject"], triple["object"]) == ("Save the Children", "Target")
    assert "Jordan" not in json.dumps(result.to_json())


@pytest.mark.parametrize(
    ("words", "length"),
    [
        (["Save", "the", "Children", "sued", "the", "bank", "."], 3),
        (["Mission", ":", "Impossible", "sued", "the", "bank", "."], 3),
        (["什么", "值得", "买", "起诉", "了", "银行", "。"], 3),
    ],
)
def test_the_users_words_stay_and_spans_hold_the_name_whole(label, words, length):
    [sentence] = label(words).sentences
    [verb] = sentence.verbs
    assert list(sentence.words) == words
    assert (verb.index, spans_of(verb)[0]) == (length, ("ARG0", 0, length))


def test_a_target_wins_over_a_name(label):
    text = "Just Eat sued Save the Children."
    [sentence] = label({"sentence": text, "targets": [[14, 18]]}).sentences
    assert sentence.words == ("Just Eat", "sued", "Save", "the", "Children", ".")
    assert [verb.lemma for verb in sentence.verbs] == ["save"]
    [verb] = label({"sentence": "他喜欢什么值得买。", "targets": [[3, 8]]}).verbs
    assert verb.verb == verb.lemma == "什么值得买"
    [verb] = label({"words": ["Just", "Eat", "it"], "predicates": [1]}).verbs
    assert (verb.verb, verb.lemma) == ("Eat", "eat")


def test_the_frame_parser_finds_no_target_in_a_name():
    result = srl_plugin.load("frames", names=NAMES)("Save the Children bought a van.")
    assert roles(result)["bought"]["Buyer"] == "Save the Children"
    assert min(verb.index for verb in result.verbs) == 1


def test_names_stay_whole_in_every_item_of_a_long_list():
    items = "".join(f"({number}) say that We won Ltd paid the fee;\n" for number in range(1, 60))
    result = scripted(names=["We won Ltd"])(f"The firm shall:\n{items}")
    assert len(result.sentences) > 1
    assert [(verb.verb, verb.arguments[0].text) for verb in result.verbs] == [
        ("paid", "We won Ltd")
    ] * 59


def test_a_model_of_chinese_words_has_them_cut_at_a_name():
    backend = ScriptedBackend("zh")
    backend.reads_characters = False
    [sentence] = scripted(backend, names=["大走北"])("我们大走北京。").sentences
    assert sentence.words == ("我们", "大走北", "京", "。")


def test_words_with_a_tree_are_read_as_they_are_and_the_labels_are_moved_off_the_name():
    tree = {"heads": [1, 3, 1, -1], "deps": ["nsubj", "nsubj", "flat", "root"]}
    [verb] = scripted(names=["We won Ltd"])({"words": ["We", "won", "Ltd", "paid"], **tree}).verbs
    assert (verb.verb, spans_of(verb)) == ("paid", [("ARG0", 0, 3)])
    assert verb.arguments[0].entities == ((0, 3),)


def test_a_parsers_columns_come_back_for_the_words_of_a_name():
    part = Substitution.of(Request(Sentence(("Just", "Eat", "won")), True), [(0, 2)], "en")
    syntax = {"lemmas": ("jordan", "win"), "heads": (1, -1), "deps": ("nsubj", "root")}
    parsed = replace(part.request.sentence, predicates=(predicate(1, ("ARG0", 0, 1)),), **syntax)
    restored = part.restored(Answer(parsed)).sentence
    assert (restored.lemmas, restored.heads) == (("Just", "Eat", "win"), (1, 2, -1))
    assert restored.predicates == (predicate(2, ("ARG0", 0, 2)),)


def test_a_name_that_a_model_joins_to_a_predicate_is_taken_out_of_it():
    part = Substitution.of(Request(Sentence(("饿了么", "赢", "了")), True), [(0, 1)], "zh")
    joined = Predicate(0, (Argument("ARG1", 2, 3),), ((0, 2),), lemma="林肯赢")
    answer = Answer(part.request.sentence.with_predicates([joined]), Alignment.of_edges([0, 2, 3]))
    sentence, found_words = part.restored(answer)
    assert sentence.predicates == (predicate(1, ("ARG1", 2, 3), lemma="赢"),)
    assert list(found_words.starts) == [0, 1, 2]


def test_a_pickle_holds_the_names_and_not_their_file(tmp_path):
    path = tmp_path / "names.txt"
    path.write_text("We won Ltd\n")
    pickled = pickle.dumps(scripted(names=path))
    path.unlink()
    assert roles(pickle.loads(pickled)("We won Ltd paid.")) == {"paid": {"ARG0": "We won Ltd"}}


def test_the_command_takes_a_file_of_names_and_will_not_write_over_it(srl, write):
    names = write("names.txt", "Panic! At The Disco\n")
    text = write("news.txt", "Panic! At The Disco sued the bank.\n")
    status, output, _ = srl("label", text, "--names", names)
    assert (status, json.loads(output)["words"][0]) == (0, "Panic! At The Disco")
    assert srl("label", text, "--names", names, "-o", names, "--to", "srl_jsonl")[0] != 0


def test_the_spacy_component_takes_names_and_keeps_them_when_saved(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("srl", config={"names": ["Save the Children", "A$AP Rocky"]})
    nlp.to_disk(tmp_path)
    [verb] = spacy.load(tmp_path)("Save the Children sued the bank.")._.srl
    assert (verb.span.text, verb.arguments[0].span.text) == ("sued", "Save the Children")
    with pytest.raises(srl_plugin.SrlError, match="file of names"):
        spacy.blank("en").add_pipe("srl", config={"names": "Just Eat"})
