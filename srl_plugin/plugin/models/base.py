"""What every model does with a batch: learn from it, be scored on it, or label it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from torch import Tensor

from srl_plugin.annotation.sentence import Predicate, Sentence, Span
from srl_plugin.decoding import Constraints
from srl_plugin.errors import located
from srl_plugin.formats import srl_jsonl
from srl_plugin.labelling.requests import Request, check_request
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.dataset_readers.example import Example

# A loss (None if none was asked for), and each sentence's predicates (empty in training).
Outcome = tuple[Optional[Tensor], list[list[Predicate]]]


class SrlModel(Model, ABC):
    """
    constraints: the default penalties of the decoder, which a predictor can override.
    """

    default_predictor = "constrained_srl"
    # The spaCy pipeline whose trees the model was trained on, if it reads trees.
    parser: Optional[str] = None

    def __init__(
        self, vocab: Vocabulary, constraints: Optional[dict[str, Any]] = None, **kwargs: Any
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.constraints = Constraints().updated(constraints)
        self.language = next(iter(vocabulary.listed(vocab, vocabulary.LANGUAGES)), "en")
        self.can_find_predicates = bool(vocabulary.listed(vocab, vocabulary.COMPLETE))
        self._scorer: Any = None

    @abstractmethod
    def encode(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Any:
        """The work on a batch that does not depend on its predicates."""

    @abstractmethod
    def find(self, encoded: Any, sentences: Sequence[Sentence], with_loss: bool) -> Outcome:
        """Find each sentence's predicates."""

    @abstractmethod
    def label(
        self, encoded: Any, sentences: Sequence[Sentence], with_loss: bool, constraints: Constraints
    ) -> Outcome:
        """Label the predicates that the sentences hold. Only the loss may read their labels."""

    @abstractmethod
    def new_scorer(self) -> Any:
        """Something with the `add`, `summary` and `details` of a `RoleScorer`."""

    def from_corpus(self, predicate: Predicate) -> Predicate:
        """A corpus gives a predicate's word. Its other pieces are part of the answer."""
        return replace(predicate, pieces=())

    def check(self, example: Example, constraints: Constraints) -> None:
        """Raise an `SrlError` if the model needs something that the sentence lacks."""
        request = Request(example.sentence, example.find_predicates)
        needs_tree = bool(constraints.syntax) and not self.training
        check_request(request, self.can_find_predicates, needs_tree)

    def forward(
        self,
        tokens: TextFieldTensors,
        examples: list[Example],
        constraints: Optional[Constraints] = None,
    ) -> dict[str, Any]:
        """Gives "loss" for gold examples and, outside training, the "labelled" sentences."""
        constraints = constraints or self.constraints
        for example in examples:
            with located(example.sentence.place):
                self.check(example, constraints)
        sentences = [example.sentence for example in examples]
        is_gold = all(example.is_gold for example in examples)
        if not any(sentence.words for sentence in sentences):
            return {"loss": self._total([]), "labelled": sentences}

        encoded = self.encode(tokens, sentences)
        finder_loss, found = None, [[] for _ in sentences]  # type: ignore[var-annotated]
        if is_gold or any(example.find_predicates for example in examples):
            finder_loss, found = self.find(encoded, sentences, is_gold)
        if not is_gold:
            sentences = [
                example.sentence.with_predicates(own)
                if example.find_predicates
                else example.sentence
                for example, own in zip(examples, found, strict=True)
            ]
        loss, labelled = self.label(encoded, sentences, is_gold, constraints)

        output: dict[str, Any] = {"loss": self._total([finder_loss, loss])} if is_gold else {}
        if not self.training:
            output["labelled"] = list(map(Sentence.with_predicates, sentences, labelled))
            if is_gold:
                self._score(encoded, examples, output["labelled"], found, constraints)
        return output

    def _total(self, losses: Sequence[Optional[Tensor]]) -> Tensor:
        weights = [parameter for parameter in self.parameters() if parameter.requires_grad]
        total = sum((loss for loss in losses if loss is not None), weights[0].new_zeros(()))
        # A batch with no predicate leaves weights unused, which distributed training forbids.
        if self.training and (is_distributed() or not total.requires_grad):
            total = total + 0 * torch.cat([weight.flatten()[:1] for weight in weights]).sum()
        return total

    def _score(
        self,
        encoded: Any,
        examples: Sequence[Example],
        labelled: Sequence[Sentence],
        found: Sequence[Sequence[Predicate]],
        constraints: Constraints,
    ) -> None:
        if is_distributed() and not all(example.is_held_out for example in examples):
            raise ConfigurationError(
                "distributed validation would see only part of the data: "
                'add a validation_dataset_reader with "held_out": true'
            )
        # The pipeline view needs labels only for the found predicates that were not given.
        # A corpus's lexical unit is a hint that raw text lacks, so such a target is labelled again.
        known = [
            {self._place(each) for each in example.sentence.predicates if not each.lexical_unit}
            for example in examples
        ]
        unlabelled = [
            example.sentence.with_predicates([p for p in own if self._place(p) not in given])
            for example, own, given in zip(examples, found, known, strict=True)
        ]
        _, further = self.label(encoded, unlabelled, False, constraints)
        self._scorer = self._scorer or self.new_scorer()
        for example, answer, own, given, more in zip(
            examples, labelled, found, known, further, strict=True
        ):
            if example.sentence.is_annotated:
                shared = set(map(self._place, own)) & given
                reused = [each for each in answer.predicates if self._place(each) in shared]
                self._scorer.add(example.sentence, answer, answer.with_predicates(reused + more))

    def _place(self, predicate: Predicate) -> tuple[Span, ...]:
        return self.from_corpus(predicate).pieces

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
