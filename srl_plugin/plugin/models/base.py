"""What every model does with a batch: learn from it, be scored on it, or label it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, Generic, Optional, TypeVar

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from torch import Tensor

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.backends.jobs import Predicates, answer_requests
from srl_plugin.backends.requests import Answer, Request, check_request
from srl_plugin.decoding import Constraints
from srl_plugin.errors import located
from srl_plugin.formats import srl_jsonl
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.dataset_readers.example import Example
from srl_plugin.scoring.scorer import Scorer

# Whatever a model computes once for a batch, before it looks at any predicate.
Encoded = TypeVar("Encoded")


class SrlModel(Model, ABC, Generic[Encoded]):
    """The base of every model. A subclass writes `encode`, `loss`, `find` and `label`.

    Only `loss` is given the gold annotation. The other three get sentences without it.

    constraints: the default penalties of the decoder, which a predictor can override.
    """

    default_predictor = "constrained_srl"
    # The spaCy pipeline whose trees the model was trained on, if it reads trees.
    parser: Optional[str] = None
    reads_trees = False
    # Whether validation also scores the predicates that the model finds.
    validates_finding = True
    # Whether the predicates that it labels have a `pos`.
    gives_pos = False
    # Whether it finds the words of raw text itself.
    reads_characters = False

    def __init__(
        self, vocab: Vocabulary, constraints: Optional[dict[str, Any]] = None, **kwargs: Any
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.constraints = Constraints().updated(constraints)
        self.language = vocabulary.language_code(vocab)
        self.can_find_predicates = bool(vocabulary.listed(vocab, vocabulary.COMPLETE))
        self._scorer: Optional[Scorer] = None

    @classmethod
    def check_plain_sections(cls, config: Mapping[str, Any]) -> None:
        """Check the arguments that are plain dicts. Training calls this before it reads data."""
        Constraints().updated(config.get("constraints"))

    @abstractmethod
    def encode(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Encoded:
        """The work on a batch that does not depend on its predicates."""

    @abstractmethod
    def loss(self, encoded: Encoded, gold: Sequence[Sentence]) -> Tensor:
        """How far the model is from the sentences' annotation."""

    @abstractmethod
    def find(self, encoded: Encoded, sentences: Sequence[Sentence]) -> Predicates:
        """Find each sentence's predicates."""

    @abstractmethod
    def label(
        self, encoded: Encoded, sentences: Sequence[Sentence], constraints: Constraints
    ) -> Predicates:
        """Give the predicates that the sentences hold their senses and arguments."""

    @abstractmethod
    def new_scorer(self) -> Scorer:
        """What validation and `allennlp evaluate` count with."""

    def from_corpus(self, predicate: Predicate) -> Predicate:
        """What the model is told of a corpus's predicate. Its later pieces are the answer too."""
        return replace(predicate.unlabelled(), pieces=())

    def check(self, request: Request, constraints: Constraints) -> None:
        """Raise an `SrlError` if the model needs something that the sentence lacks."""
        needs_tree = bool(constraints.syntax) and not self.training
        check_request(request, self.can_find_predicates, needs_tree)

    def predict(
        self, encoded: Encoded, requests: Sequence[Request], constraints: Constraints
    ) -> list[Answer]:
        """Find the predicates of the requests that ask for it, and label all predicates."""
        label = partial(self.label, encoded, constraints=constraints)
        return answer_requests(requests, partial(self.find, encoded), label)

    @contextmanager
    def validating(self) -> Iterator[None]:
        """Label with no confidence threshold, which would cut most of an early epoch's answers."""
        usual = self.constraints
        self.constraints = replace(usual, confidence=0.0)
        try:
            yield
        finally:
            self.constraints = usual

    def forward(
        self,
        tokens: TextFieldTensors,
        examples: list[Example],
        constraints: Optional[Constraints] = None,
    ) -> dict[str, Any]:
        """Gives the "loss" and, outside training, the "labelled" sentences."""
        constraints = constraints or self.constraints
        gold = [example.sentence for example in examples]
        requests = list(map(self._request, gold))
        for request in requests:
            with located(request.sentence.place):
                self.check(request, constraints)
        if not any(sentence.words for sentence in gold):
            return {"loss": self._trainable(self.no_loss()), "labelled": gold}

        encoded = self.encode(tokens, [request.sentence for request in requests])
        loss = self._trainable(self.loss(encoded, gold))
        if self.training:
            return {"loss": loss}
        labelled = [answer.sentence for answer in self.predict(encoded, requests, constraints)]
        self._validate(encoded, examples, labelled, constraints)
        return {"loss": loss, "labelled": labelled}

    def _request(self, gold: Sentence) -> Request:
        """The sentence without its answer."""
        given = [self.from_corpus(predicate) for predicate in gold.predicates]
        return Request(gold.with_predicates(given), find_predicates=False)

    def no_loss(self) -> Tensor:
        """Zero, on the model's device."""
        return next(self.parameters()).new_zeros(())

    def _trainable(self, loss: Tensor) -> Tensor:
        """A batch with no predicate leaves weights unused, which distributed training forbids."""
        if self.training and (is_distributed() or not loss.requires_grad):
            weights = [weight for weight in self.parameters() if weight.requires_grad]
            return loss + 0 * torch.cat([weight.flatten()[:1] for weight in weights]).sum()
        return loss

    def _validate(
        self,
        encoded: Encoded,
        examples: Sequence[Example],
        labelled: Sequence[Sentence],
        constraints: Constraints,
    ) -> None:
        if is_distributed() and not all(example.is_held_out for example in examples):
            raise ConfigurationError(
                "distributed validation would see only part of the data: "
                'add a validation_dataset_reader with "held_out": true'
            )
        scorer = self._scorer or self.start_scoring()
        gold = [example.sentence for example in examples]
        found = self._with_own_predicates(encoded, gold, labelled, constraints)
        for sentence, with_given, with_found in zip(gold, labelled, found, strict=True):
            if sentence.is_annotated:
                scorer.add(sentence, with_given, with_found)

    def start_scoring(self) -> Scorer:
        """The scorer that counts from now until the metrics are reset."""
        self._scorer = self.new_scorer()
        return self._scorer

    def _with_own_predicates(
        self,
        encoded: Encoded,
        gold: Sequence[Sentence],
        labelled: Sequence[Sentence],
        constraints: Constraints,
    ) -> list[Sentence]:
        """The sentences as raw text would be labelled.

        A found predicate that was also given is not labelled twice, unless it was given with a
        lexical unit, which is a hint that raw text lacks.
        """
        bare = [sentence.with_predicates(()) for sentence in labelled]
        if not self.validates_finding:
            return bare
        reused, unlabelled = [], []
        for sentence, answer, found in zip(gold, labelled, self.find(encoded, bare), strict=True):
            known = {
                self.from_corpus(given).pieces: answered
                for given, answered in zip(sentence.predicates, answer.predicates, strict=True)
                if not given.lexical_unit
            }
            reused.append([known[verb.pieces] for verb in found if verb.pieces in known])
            new = [verb for verb in found if verb.pieces not in known]
            unlabelled.append(answer.with_predicates(new))
        further = self.label(encoded, unlabelled, constraints)
        return [
            sentence.with_predicates(old + new)
            for sentence, old, new in zip(bare, reused, further, strict=True)
        ]

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        """Nothing is decoded in training, so only validation and `evaluate` have scores."""
        scorer = self._scorer
        if scorer is None:
            return {}
        if not reset:
            return scorer.summary()
        self._scorer = None
        return {**scorer.summary(), **scorer.details()}

    def make_output_human_readable(self, output_dict: Mapping[str, Any]) -> dict[str, Any]:
        return {**output_dict, "labelled": list(map(srl_jsonl.to_json, output_dict["labelled"]))}
