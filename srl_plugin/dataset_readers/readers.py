"""One dataset reader per format. Each gives one instance per sentence, for any model."""

import os
from collections.abc import Iterator
from typing import Any, Optional

from allennlp.data import DatasetReader, Instance, Token, TokenIndexer
from allennlp.data.fields import TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer

from srl_plugin import formats
from srl_plugin.annotation import Sentence
from srl_plugin.dataset_readers.example import Example, ExampleField


class SrlReader(DatasetReader):
    """
    token_indexers: how words become numbers; by default, one id for each lower-cased word.
    held_out: for validation and test data. Every process of a distributed run reads all of it,
        since AllenNLP stops validating when the first runs out, and it adds no labels.
    """

    format_name: str

    def __init__(
        self,
        token_indexers: Optional[dict[str, TokenIndexer]] = None,
        held_out: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        self._indexers = token_indexers or {"tokens": SingleIdTokenIndexer(lowercase_tokens=True)}
        self._held_out = held_out
        self._format_options: dict[str, Any] = {}
        if held_out:
            self._set_distributed_info(None)

    def _read(self, file_path: str | os.PathLike[str]) -> Iterator[Instance]:
        for sentence in self._own_share(file_path):
            yield self.text_to_instance(Example(sentence, is_held_out=self._held_out))

    def _own_share(self, path: str | os.PathLike[str]) -> Iterator[Sentence]:
        process, worker = self.get_distributed_info(), self.get_worker_info()
        share, shares = (process.global_rank, process.world_size) if process else (0, 1)
        if worker:
            share, shares = share + shares * worker.id, shares * worker.num_workers
        sentences = formats.read(path, self.format_name, **self._format_options)
        return (sentence for number, sentence in enumerate(sentences) if number % shares == share)

    def text_to_instance(self, example: Example) -> Instance:
        tokens = TextField([Token(word) for word in example.sentence.words])
        return Instance({"tokens": tokens, "examples": ExampleField(example)})

    def apply_token_indexers(self, instance: Instance) -> None:
        instance["tokens"].token_indexers = self._indexers


@DatasetReader.register("conll2005")
class Conll2005Reader(SrlReader):
    format_name = "conll2005"


@DatasetReader.register("conll2012")
class Conll2012Reader(SrlReader):
    format_name = "conll2012"


@DatasetReader.register("srl_jsonl")
class SrlJsonlReader(SrlReader):
    format_name = "srl_jsonl"
