from collections import Counter

import pytest
from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.data.dataset_readers.dataset_reader import DistributedInfo, WorkerInfo

import srl_plugin.plugin  # noqa: F401
from srl_plugin import formats
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.dataset_readers.sampler import BudgetBatchSampler
from tests.support import CORPORA

ENGLISH = CORPORA / "english.gold_conll"


def reader(**options):
    return DatasetReader.from_params(Params({"type": "conll2012", **options}))


def sentences(instances):
    return [instance["examples"].metadata.sentence for instance in instances]


@pytest.mark.parametrize("name", formats.READABLE)
def test_each_format_has_a_reader(name):
    assert reader(type=name).format_name == name


def test_processes_and_workers_together_read_each_sentence_once():
    shares = []
    for rank in range(2):
        for worker in range(3):
            share_reader = reader()
            share_reader._set_distributed_info(DistributedInfo(2, rank))
            share_reader._set_worker_info(WorkerInfo(3, worker))
            shares.append(sentences(share_reader.read(ENGLISH)))
    assert all(shares)
    assert Counter(sum(shares, [])) == Counter(formats.read(ENGLISH, "conll2012"))


def test_loader_workers_give_the_same_vocabulary_as_one_process():
    def built(workers):
        loader = MultiProcessDataLoader(reader(), ENGLISH, batch_size=4, num_workers=workers)
        vocab = Vocabulary.from_params(Params({"type": "srl"}), instances=loader.iter_instances())
        return {name: vocabulary.listed(vocab, name) for name in vocab.get_namespaces()}

    assert built(2) == built(0)


def test_held_out_data_adds_no_labels():
    assert Vocabulary.from_instances(reader(held_out=True).read(ENGLISH)).get_namespaces() == {
        "tokens"
    }


def test_batches_keep_to_the_budget_and_hold_each_sentence_once():
    instances = list(reader().read(ENGLISH))
    batches = list(BudgetBatchSampler(max_predicates=4, max_words=25).get_batch_indices(instances))
    assert sorted(sum(batches, [])) == list(range(len(instances)))
    for batch in batches:
        batched = sentences(instances[number] for number in batch)
        assert sum(len(sentence.predicates) for sentence in batched) <= 4
        assert sum(len(sentence.predicates) * len(sentence.words) for sentence in batched) <= 25
