"""One dataset reader per format. Each gives one instance per sentence, for any model."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Optional

from allennlp.data import DatasetReader, Instance, Token, TokenIndexer
from allennlp.data.fields import TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer

from srl_plugin import errors, formats
from srl_plugin.annotation.folds import Fold, is_in_fold
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.language import parsing, resegmenting
from srl_plugin.language.table import CHINESE
from srl_plugin.plugin.dataset_readers.example import Example, ExampleField


class SrlReader(DatasetReader):
    """
    token_indexers: how words become numbers; by default, one id for each lower-cased word.
    held_out: for validation and test data. Every process of a distributed run reads all of it,
        since AllenNLP stops validating when the first runs out, and it adds no labels.
    parser: a spaCy pipeline, by name or path, whose trees and tags replace those of the corpus.
        Prediction uses it too.
    lemmas: whether to keep the corpus's lemmas. Without them a model lemmatises, as on raw text.
    segment: join a Chinese corpus's characters into the parser's words, or else jieba's.
    leave_out, only: [k, n] leaves out fold k of n, counting from 0, or reads that fold alone.
    """

    format_name: str

    def __init__(
        self,
        token_indexers: Optional[dict[str, TokenIndexer]] = None,
        held_out: bool = False,
        parser: Optional[str] = None,
        lemmas: bool = True,
        segment: bool = False,
        leave_out: Optional[Fold] = None,
        only: Optional[Fold] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        self._indexers = token_indexers or {"tokens": SingleIdTokenIndexer(lowercase_tokens=True)}
        self.parser = parser or None
        self._held_out, self._lemmas, self._segments = held_out, lemmas, segment
        self._leave_out, self._only = leave_out, only
        self._format_options: dict[str, Any] = {}
        if held_out:
            self._set_distributed_info(None)

    def _read(self, file_path: str | os.PathLike[str]) -> Iterator[Instance]:
        sentences = self._own_share(file_path)
        if self._segments:
            split = CHINESE.splitter(self.parser)
            sentences = (resegmenting.in_words(sentence, split) for sentence in sentences)
        for sentence in parsing.parse(sentences, self.parser) if self.parser else sentences:
            if not self._lemmas:
                sentence = replace(sentence, lemmas=None)
            yield self.text_to_instance(Example(sentence, is_held_out=self._held_out))

    def _own_share(self, path: str | os.PathLike[str]) -> Iterator[Sentence]:
        process, worker = self.get_distributed_info(), self.get_worker_info()
        share, shares = (process.global_rank, process.world_size) if process else (0, 1)
        if worker:
            share, shares = share + shares * worker.id, shares * worker.num_workers
        sentences = formats.read(path, self.format_name, **self._format_options)
        has_targets = has_answers = False
        for number, sentence in enumerate(filter(self._is_wanted, sentences)):
            for predicate in sentence.predicates:
                has_targets = True
                has_answers |= bool(predicate.arguments or predicate.lexical_unit)
            if number % shares == share:
                yield sentence
        if has_targets and not has_answers and not self._held_out:
            errors.warn(
                f"{path} has predicates and no roles, like a blind test file; "
                "a model that is trained on it learns to give none"
            )

    def _is_wanted(self, sentence: Sentence) -> bool:
        if self._leave_out and is_in_fold(sentence, self._leave_out):
            return False
        return not self._only or is_in_fold(sentence, self._only)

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


@DatasetReader.register("conll2009")
class Conll2009Reader(SrlReader):
    """
    columns: "gold" for LEMMA, POS, HEAD and DEPREL, or "predicted" for PLEMMA and the rest.
    """

    format_name = "conll2009"

    def __init__(self, columns: str = "gold", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._format_options = {"columns": columns}


@DatasetReader.register("conllu_srl")
class ConlluSrlReader(SrlReader):
    format_name = "conllu_srl"


@DatasetReader.register("ltp")
class LtpReader(SrlReader):
    format_name = "ltp"


@DatasetReader.register("deep_srl")
class DeepSrlReader(SrlReader):
    format_name = "deep_srl"


@DatasetReader.register("cfn")
class CfnReader(SrlReader):
    format_name = "cfn"


@DatasetReader.register("framenet")
class FrameNetReader(SrlReader):
    format_name = "framenet"


@DatasetReader.register("srl_jsonl")
class SrlJsonlReader(SrlReader):
    format_name = "srl_jsonl"
