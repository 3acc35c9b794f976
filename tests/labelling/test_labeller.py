import dataclasses
import pickle
import shutil
import warnings
from pathlib import Path

import pytest

import srl_plugin
from srl_plugin import Predicate, Sentence, SrlError, formats, pretrained
from srl_plugin.backends.requests import Answer
from srl_plugin.labelling.labeller import Labeller
from tests.support import CORPORA, FIXTURES

CORPUS = CORPORA / "english.gold_conll"


@pytest.fixture(scope="module")
def labeller():
    return srl_plugin.load("en", auxiliaries=True)


class Unlabelling:
    """A back end that gives each sentence back as it came."""

    parser = None
    reads_characters = False

    def __init__(self, language):
        self.language = language

    def given(self, predicate):
        return predicate

    def check(self, request):
        pass

    def label(self, batch):
        return [Answer(request.sentence) for request in batch]


@pytest.mark.parametrize("predicates", ["given", "find"])
@pytest.mark.parametrize("target", ["conll2012", "srl_jsonl"])
def test_read_pipe_and_write_give_the_commands_output(labeller, srl, tmp_path, predicates, target):
    ours, commands = tmp_path / "ours", tmp_path / "commands"
    gold = formats.read(CORPUS, "conll2012")
    results = labeller.pipe(gold, find_predicates=predicates == "find")
    formats.write((sentence for result in results for sentence in result.sentences), ours, target)
    assert srl("label", CORPUS, "--predicates", predicates, "--to", target, "-o", commands)[0] == 0
    assert ours.read_text() == commands.read_text()
    assert "ARG0" in ours.read_text()


def test_a_results_sentences_equal_those_read_back_from_a_file(labeller, tmp_path):
    sentences = labeller({"id": 7, "text": "Dogs bark. Ana sold her bike."}).sentences
    formats.write(sentences, tmp_path / "out", "srl_jsonl")
    read_back = tuple(formats.read(tmp_path / "out", "srl_jsonl"))
    assert read_back == sentences and hash(read_back) == hash(sentences)
    assert read_back[0] != sentences[1]
    assert [(sentence.id, sentence.char_start) for sentence in read_back] == [(7, 0), (7, 11)]


def test_a_sentences_predicates_are_found_only_if_it_gives_none(labeller):
    def verbs_of(sentence, **options):
        return [verb.verb for verb in labeller(sentence, **options).verbs]

    bare = Sentence(("Dogs", "bark", "and", "cats", "sleep"))
    assert verbs_of(bare) == ["bark", "sleep"]
    assert verbs_of(bare.with_predicates([Predicate(4)])) == ["sleep"]
    assert verbs_of(bare.with_predicates([Predicate(4)]), find_predicates=True) == ["bark", "sleep"]
    assert verbs_of(dataclasses.replace(bare, from_corpus=True)) == []


def test_a_batch_is_labelled_with_no_error_raised_and_no_warning(labeller):
    inputs = [
        "Dogs bark.",
        3,
        ["word"] * 1001,
        Sentence(("Dogs", "bark"), text="Cats sleep"),
        "Собаки лают.",
    ]
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        results = labeller.label([labeller.read(value, "here") for value in inputs])
    kinds = [[problem.kind for problem in result.problems] for result in results]
    assert kinds == [[], ["error"], ["error"], ["error"], ["warning"]]
    assert str(results[4].problems[0]).startswith("here: warning: this text is mostly in another")


def test_a_warning_points_at_the_callers_line(labeller):
    with pytest.warns(UserWarning, match="mostly in Chinese") as caught:
        labeller("他买书。")
        list(labeller.pipe(["他买书。"]))
    assert [warning.filename for warning in caught] == [__file__] * 2


def test_a_verb_knows_its_sentence_and_its_characters(labeller):
    text = "Dogs bark.  Ana sold her bike."
    result = labeller(text)
    assert [text[verb.char_start : verb.char_end] for verb in result.verbs] == ["bark", "sold"]
    assert result.verbs[1].sentence is result.sentences[1]
    assert pickle.loads(pickle.dumps(result)).verbs == result.verbs


@pytest.mark.parametrize(
    "model, line",
    [
        ("en", {"text": "Dogs bark. He gave it up."}),
        ("en", {"words": ["He", "gave", "it", "up"], "predicates": [[1, 3]]}),
        (FIXTURES / "released/joint_cfn.tar.gz", {"sentence": "小王买书", "targets": [[2, 3]]}),
        (
            FIXTURES / "released/dependency_path.tar.gz",
            {"words": ["Dogs", "bark"], "pos": ["NNS", "VBP"], "heads": [1, -1]}
            | {"deps": ["nsubj", "root"], "predicates": [1]},
        ),
    ],
)
def test_verbs_and_roles_have_every_field_of_the_json(model, line):
    def as_json(value):
        return [as_json(item) for item in value] if isinstance(value, tuple) else value

    result = srl_plugin.load(model)(line)
    record = result.to_json()
    records = [verb for part in record.get("sentences", [record]) for verb in part["verbs"]]
    assert records
    for verb, fields in zip(result.verbs, records, strict=True):
        for role, wanted in zip(verb.arguments, fields.pop("arguments"), strict=True):
            assert {key: as_json(getattr(role, key)) for key in wanted} == wanted
        next_senses = [(other["sense"], other["score"]) for other in fields.pop("next_senses", [])]
        assert list(verb.next_senses) == next_senses
        assert {key: as_json(getattr(verb, key)) for key in fields} == fields


def test_where_a_sentence_was_read_does_not_change_its_labels(labeller):
    text = "The Tenant shall not (a) sell the house; (b) keep animals; or (c) paint the walls."
    [[sentence]] = (result.sentences for result in labeller.pipe([text]))
    assert sentence.place == "input 0"
    verbs = labeller(sentence, find_predicates=True).verbs
    negated = [verb.verb for verb in verbs if "B-ARGM-NEG" in verb.tags]
    assert negated == ["sell", "keep", "paint"]
    assert labeller(Sentence(("Dogs", "bark"), place="notes.txt:1")).verbs


def test_a_model_is_given_the_words_of_its_own_language():
    [sentence] = Labeller(Unlabelling("de"))("Tee bzw. Kaffee").sentences
    assert (sentence.words, sentence.warning) == (("Tee", "bzw.", "Kaffee"), None)
    with pytest.warns(UserWarning, match="mostly in Latin script"):
        Labeller(Unlabelling("ru"))("Dogs bark.")


def test_a_name_is_a_bundled_model_and_a_path_is_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SrlError, match="no such model file; the bundled models are: en"):
        srl_plugin.load("./en")
    shutil.copy(FIXTURES / "released/export-1.tar.gz", "en")
    assert pretrained.resolve("./en") == pretrained.resolve(Path("en")) == str(tmp_path / "en")
    line = "Ana sold her bike."
    assert srl_plugin.load("en")(line) == srl_plugin.load()(line) != srl_plugin.load("./en")(line)


def test_a_pickle_holds_only_a_bundled_models_name(labeller):
    content = pickle.dumps(labeller)
    assert len(content) < 10_000
    assert [verb.verb for verb in pickle.loads(content)("She is walking.").verbs] == [
        "is",
        "walking",
    ]
