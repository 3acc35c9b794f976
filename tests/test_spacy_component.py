import json
import pickle
import shutil

import pytest
import spacy
from spacy.tokens import Doc

from srl_plugin import SrlError
from srl_plugin.storage import archives
from tests.support import FIXTURES, TOO_LONG

RELEASED = FIXTURES / "released"
SOLD = "Ana sold her bike."
TEXTS = [SOLD, f"{TOO_LONG} {SOLD}", SOLD]


def pipeline(model=RELEASED / "export-1.tar.gz"):
    nlp = spacy.blank("en")
    nlp.add_pipe("srl", config={"model": str(model)})
    return nlp


def senses(doc):
    return [predicate.sense for predicate in doc._.srl]


def test_a_sentence_that_is_too_long_costs_no_other():
    nlp = pipeline()
    with pytest.warns(UserWarning, match="token 0: error: .*limit of 100,000"):
        docs = list(nlp.pipe(TEXTS))
    assert list(map(senses, docs)) == [["sell.01"]] * 3
    assert [len(doc._.srl_errors) for doc in docs] == [0, 1, 0]
    with pytest.raises(SrlError, match="limit of 100,000"):
        nlp(TEXTS[1])


def test_the_error_handler_gets_the_doc_at_fault():
    nlp, calls = pipeline(), []
    nlp.set_error_handler(lambda name, _, docs, error: calls.append((name, docs[0].text)))
    assert len(list(nlp.pipe(TEXTS))) == 3 and senses(nlp(TEXTS[1])) == ["sell.01"]
    assert calls == [("srl", TEXTS[1])] * 2


def test_a_saved_pipeline_has_its_model_whatever_becomes_of_the_file(tmp_path):
    model = shutil.copy(RELEASED / "export-1.tar.gz", tmp_path / "model.tar.gz")
    nlp = pipeline(model)
    expected = nlp(SOLD)._.srl
    model.write_bytes(b"another file")
    nlp.to_disk(tmp_path / "saved")
    assert spacy.load(tmp_path / "saved")(SOLD)._.srl == expected != []
    model.unlink()
    assert spacy.load(tmp_path / "saved")(SOLD)._.srl == expected
    assert type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())(SOLD)._.srl == expected
    assert pickle.loads(pickle.dumps(nlp))(SOLD)._.srl == expected


def test_a_missing_or_damaged_model_is_refused_as_the_component_is_added(write, tmp_path):
    with pytest.raises(SrlError, match="no such model file"):
        pipeline(tmp_path / "missing.tar.gz")
    with pytest.raises(SrlError, match="cut.tar.gz: .*damaged"):
        pipeline(write("cut.tar.gz", (RELEASED / "export-1.tar.gz").read_bytes()[:-99]))


def test_a_pipeline_that_was_saved_without_its_model_still_loads(tmp_path):
    pipeline().to_disk(tmp_path)
    shutil.rmtree(tmp_path / "srl")
    assert senses(spacy.load(tmp_path)(SOLD)) == ["sell.01"]


def test_the_folder_of_a_run_is_saved_too(write, tmp_path):
    for name, content in archives.members(str(RELEASED / "joint.tar.gz")):
        write(f"run/{name}", content)
    pipeline(tmp_path / "run").to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "run")
    assert senses(spacy.load(tmp_path / "saved")(SOLD)) == ["sell.01"]


def test_merging_tokens_keeps_every_predicate():
    doc = pipeline()(f"{SOLD} {SOLD}")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:7])
    assert [predicate.span.text for predicate in doc._.srl] == [f"{SOLD} Ana sold"] * 2
    assert doc._.srl[1].arguments[-1].span.text == "her bike"


def test_the_predicates_go_to_json_and_back():
    doc = pipeline()(SOLD)
    saved = json.loads(json.dumps(doc.to_json(underscore=["srl"])))
    [sold] = saved["_"]["srl"]
    assert (sold["text"], sold["sense"], sold["char_start"]) == ("sold", "sell.01", 4)
    assert [(role["role"], role["text"]) for role in sold["arguments"]] == [
        ("ARG0", "Ana"),
        ("ARG1", "her bike"),
    ]
    assert Doc(doc.vocab).from_json(saved)._.srl == doc._.srl


def test_predicates_have_lemmas_and_arguments_have_heads():
    nlp = spacy.blank("en")
    nlp.add_pipe("srl")
    doc = nlp("The old engineer gave it up.")
    saved = json.loads(json.dumps(doc.to_json(underscore=["srl"])))
    for copy in (doc, Doc(doc.vocab).from_json(saved)):
        [gave] = copy._.srl
        assert (gave.lemma, gave.pos, gave.head) == ("give", "verb", copy[3])
        assert [argument.head for argument in gave.arguments] == [copy[2], copy[4]]


def test_a_doc_that_0_1_0_saved_still_has_its_predicates():
    doc = spacy.blank("en")(SOLD)
    spans = [["V", 0, 4, None, None], ["ARG0", -4, -1, 0.9, "seller"]]
    doc.user_data["._.", "srl_stored", 4, None] = ["sell.01", 1.0, spans]
    [sold] = doc._.srl
    assert (sold.lemma, sold.arguments[0].span.text, sold.arguments[0].head) == (None, "Ana", None)


def test_a_doc_without_sentences_gets_ours():
    texts = [f" Dr. Lee left. {SOLD}", "", " ", SOLD]
    docs = list(pipeline().pipe(texts))
    assert [doc.text for doc in docs] == texts
    assert [sentence.text.strip() for sentence in docs[0].sents] == ["Dr. Lee left.", SOLD]


def test_a_tree_model_uses_the_docs_parse():
    nlp = pipeline(RELEASED / "dependency_path.tar.gz")
    doc = Doc(
        nlp.vocab,
        words=["Dogs", "\n", "bark", "."],
        tags=["NNS", "_SP", "VBP", "."],
        heads=[1, 2, 2, 2],
        deps=["nsubj", "dep", "root", "punct"],
    )
    [bark] = nlp(doc)._.srl
    assert [(role.span.label_, role.head) for role in bark.arguments] == [("A0", doc[0])]


def test_the_factory_declares_what_it_changes():
    nlp = spacy.blank("en")
    nlp.add_pipe("srl")
    declared = nlp.analyze_pipes()["summary"]["srl"]
    assert len(nlp("他喜欢音乐")) > len(nlp.make_doc("他喜欢音乐")) and declared["retokenizes"]
    assert "doc._.srl" in declared["assigns"]
