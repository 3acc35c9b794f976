import random
from dataclasses import replace

import pytest
import torch
from allennlp.data import Batch
from allennlp.models import load_archive

from srl_plugin import formats
from srl_plugin.formats import srl_jsonl
from srl_plugin.plugin.dataset_readers.example import Example
from tests.support import CORPORA, FIXTURES
from tests.training import load_predictor, train

CORPUS_OF = {
    "deep_bilstm": ("english.gold_conll", "conll2012"),
    "dependency_path": ("english.conll2009", "conll2009"),
    "frame_identifier_cfn": ("chinese_frames.jsonl", "srl_jsonl"),
    "joint": ("english.gold_conll", "conll2012"),
    "joint_cfn": ("cfn.json", "cfn"),
    "product_of_experts": ("english.gold_conll", "conll2012"),
    "export-1": ("english.gold_conll", "conll2012"),
}


def validated(archive, sentences):
    reader = archive.validation_dataset_reader
    instances = [reader.text_to_instance(Example(sentence)) for sentence in sentences]
    for instance in instances:
        reader.apply_token_indexers(instance)
    batch = Batch(instances)
    batch.index_instances(archive.model.vocab)
    with torch.no_grad():
        return archive.model.eval()(**batch.as_tensor_dict())


def scrambled(sentences):
    """Each predicate with another's sense, and with other roles on its arguments."""
    choose = random.Random(0).choice
    predicates = [predicate for sentence in sentences for predicate in sentence.predicates]
    roles = [argument.role for predicate in predicates for argument in predicate.arguments]

    def scramble(predicate):
        arguments = tuple(replace(span, role=choose(roles)) for span in predicate.arguments[1:])
        return replace(predicate, sense=choose(predicates).sense, arguments=arguments)

    return [
        sentence.with_predicates(list(map(scramble, sentence.predicates))) for sentence in sentences
    ]


@pytest.mark.parametrize("name", CORPUS_OF)
def test_scrambling_the_gold_labels_changes_the_loss_and_no_prediction(name, monkeypatch):
    archive = load_archive(FIXTURES / f"released/{name}.tar.gz")
    gold = list(formats.read(CORPORA / CORPUS_OF[name][0], CORPUS_OF[name][1]))
    seen, predict = [], archive.model.predict

    def watched(encoded, requests, constraints):
        seen.extend(predicate for request in requests for predicate in request.sentence.predicates)
        return predict(encoded, requests, constraints)

    monkeypatch.setattr(archive.model, "predict", watched)
    true, false = validated(archive, gold), validated(archive, scrambled(gold))
    answers = [list(map(srl_jsonl.to_json, output["labelled"])) for output in (true, false)]
    assert answers[0] == answers[1]
    assert seen and not any(predicate.sense or predicate.arguments for predicate in seen)
    assert name == "export-1" or false["loss"] > true["loss"]


def test_a_config_states_the_language_of_words_and_lemmas(tmp_path):
    overrides = {"vocabulary.language": "de", "trainer.num_epochs": 1}
    predictor = load_predictor(train(FIXTURES / "joint/experiment.jsonnet", tmp_path, overrides))
    output = predictor.predict_json({"sentence": "Sie aß z.B. Äpfel usw.", "targets": [[4, 6]]})
    assert output["words"] == ["Sie", "aß", "z.B.", "Äpfel", "usw."]
    assert output["verbs"][0]["sense"] == "essen.01"
