import itertools
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

import srl_plugin
from srl_plugin import SrlError, formats

TEXT = "Dogs bark.  Ana sold\nher bike."


@pytest.fixture(scope="module")
def labeller():
    return srl_plugin.load()


def roles_of(labeller, sentence):
    verbs = labeller({"sentence": sentence}).verbs
    return {
        verb.verb: {argument.role: argument.text for argument in verb.arguments} for verb in verbs
    }


def test_results_are_typed_and_slice_the_text(labeller):
    result = labeller(TEXT)
    sentence = result.sentences[1]
    [sold] = sentence.verbs
    assert (
        TEXT[sentence.char_start : sentence.char_end] == sentence.sentence == "Ana sold\nher bike."
    )
    assert sold.sense == "sell.01"
    assert [(a.role, TEXT[a.char_start : a.char_end], a.meaning) for a in sold.arguments] == [
        ("ARG0", "Ana", "seller"),
        ("ARG1", "her bike", "thing sold"),
    ]
    assert "ARG1       her bike" in str(result) and ">ARG1</span>" in result._repr_html_()


def test_curly_quotes_and_lower_case_change_no_role(labeller):
    plain = labeller("Ana didn't say \"I'm leaving\".").verbs
    typed = labeller("ana didn’t say “i’m leaving”.").verbs
    spans = [
        [(v.sense, a.role, a.start, a.end) for v in x for a in v.arguments] for x in (plain, typed)
    ]
    assert spans[0] == spans[1] != []


def test_auxiliaries_are_left_out_unless_given_or_asked_for(labeller):
    words = ["She", "is", "walking", "."]
    assert [verb.verb for verb in labeller(words).verbs] == ["walking"]
    assert labeller({"words": words, "predicates": [1]}).verbs[0].sense == "be.03"
    assert [verb.verb for verb in srl_plugin.load(auxiliaries=True)(words).verbs] == words[1:3]


def test_a_failure_raises_in_a_call_and_stays_in_its_place_in_a_stream(labeller):
    with pytest.raises(SrlError, match="limit is 1,000"):
        labeller(["word"] * 1001)
    with pytest.warns(UserWarning, match="input 1: error: expected a string"):
        first, second, third = labeller.pipe(["Dogs bark.", None, {"id": 7, "text": "Go!"}])
    assert first.verbs and second.errors and (third.id, third.errors) == (7, ())


def test_an_endless_stream_is_answered_in_order(labeller):
    results = labeller.pipe({"id": n, "sentence": "Dogs bark."} for n in itertools.count())
    assert [answer.id for answer in itertools.islice(results, 400)] == list(range(400))


def test_what_was_read_before_the_source_failed_is_answered(labeller):
    results = labeller.pipe(["Dogs bark.", np.array(["Go", "!"])][n] for n in range(3))
    assert [next(results).sentences[0].words[0] for _ in range(2)] == ["Dogs", "Go"]
    with pytest.raises(IndexError):
        next(results)


def test_threads_can_share_one(labeller):
    texts = [f"Ana sold {n} bikes" + " and left" * (n % 5) for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(labeller, texts)) == list(map(labeller, texts))


def test_a_long_sentence_is_decoded_a_few_predicates_at_a_time(monkeypatch):
    # The shared labeller may still be at work on a stream that an earlier test left.
    labeller = srl_plugin.load()
    task, sizes = labeller.backend.opened.task, []
    decode = task.decode

    def watched(jobs, scores, constraints):
        sizes.append(sum(job.length for job in jobs))
        return decode(jobs, scores, constraints)

    monkeypatch.setattr(task, "decode", watched)
    places = list(range(1, 200, 5))
    verbs = labeller(
        {"words": ["Ana", "sold", "her", "bike", ","] * 200, "predicates": places}
    ).verbs
    assert [verb.index for verb in verbs] == places
    assert sizes == [16_000, 16_000, 8000]


def test_a_pickle_needs_no_file(labeller, exported, tmp_path):
    assert pickle.loads(pickle.dumps(labeller))(TEXT) == labeller(TEXT)
    exported_labeller = srl_plugin.load(shutil.copy(exported(), tmp_path / "model"))
    (tmp_path / "model").unlink()
    assert pickle.loads(pickle.dumps(exported_labeller))(TEXT) == exported_labeller(TEXT)


def test_labelling_needs_neither_torch_nor_allennlp_nor_spacy():
    code = (
        "import sys; sys.modules.update(torch=None, allennlp=None, transformers=None, onnx=None);"
        "sys.modules.update(spacy=None);"
        "import srl_plugin; print(srl_plugin.load()('Ana sold her bike.').verbs[0].sense)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "sell.01\n"


@pytest.mark.corpus
def test_no_answer_on_ewt_dev_depends_on_its_neighbours(labeller, corpora):
    sentences = formats.read(corpora / "ewt/conll2012/dev.gold_conll", "conll2012")
    lines = [sentence.words for sentence in sentences]
    together = list(labeller.pipe(lines))
    for words, result in list(zip(lines, together, strict=True))[::4]:
        alone = labeller(words)
        assert [(v.sense, v.description) for v in alone.verbs] == [
            (v.sense, v.description) for v in result.verbs
        ]
        scores = [
            [a.score for v in answer.verbs for a in v.arguments] for answer in (alone, result)
        ]
        assert scores[0] == pytest.approx(scores[1], abs=2e-4)


@pytest.mark.parametrize("pipes", [["srl"], ["sentencizer", "srl"]])
def test_the_spacy_component_gives_spans_that_can_be_saved(pipes):
    nlp = spacy.blank("en")
    for name in pipes:
        nlp.add_pipe(name)
    doc, empty = nlp.pipe([TEXT, ""])
    [saved] = DocBin(store_user_data=True, docs=[doc]).get_docs(nlp.vocab)
    sliced, joined = doc[4:].as_doc(copy_user_data=True), spacy.tokens.Doc.from_docs([doc, doc])
    for variant in (doc, saved, sliced, joined):
        sold = variant._.srl[-1]
        assert (sold.span.text, sold.sense) == ("sold", "sell.01")
        assert [(r.span.label_, r.span.text) for r in sold.arguments] == [
            ("ARG0", "Ana"),
            ("ARG1", "her bike"),
        ]
    assert empty._.srl == [] and doc.spans["srl"][-1].text == "her bike"


def test_the_spacy_component_keeps_to_the_docs_own_sentences():
    nlp = spacy.blank("en")
    words, starts = ["Ana", "left", "New York", "dogs", "bark"], [True, False, False, True, False]
    doc = nlp.add_pipe("srl")(spacy.tokens.Doc(nlp.vocab, words, sent_starts=starts))
    assert [role.span.text for role in doc._.srl[0].arguments] == ["Ana", "New York"]


@pytest.mark.parametrize(
    "sentence, verb, roles",
    [
        ("The new chairs are cheap.", "are", {"ARG1": "The new chairs", "ARG2": "cheap"}),
        ("We went out to buy milk.", "buy", {"ARG0": "We", "ARG1": "milk"}),
        ("Mia gave the key to Tom.", "gave", {"ARG0": "Mia", "ARG1": "the key", "ARG2": "to Tom"}),
        (
            "The key was given to Tom by Mia.",
            "given",
            {"ARG0": "by Mia", "ARG1": "The key", "ARG2": "to Tom"},
        ),
    ],
)
def test_the_bundled_model_on_common_constructions(labeller, sentence, verb, roles):
    assert roles_of(labeller, sentence)[verb] == roles


def test_a_phrasal_sense_needs_its_particle(labeller):
    texts = ["The forms were handed to Ana.", "The forms were handed out."]
    assert [answer.verbs[0].sense for answer in labeller.pipe(texts)] == ["hand.01", "hand_out.03"]
