"""He, Lee, Lewis and Zettlemoyer, "Deep Semantic Role Labeling: What Works and What's Next"."""

import logging
from collections.abc import Sequence
from functools import cache
from typing import Any, Optional

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from torch import Tensor, nn

from srl_plugin.annotation import bio
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.decoding import Constraints, Decoder, Problem, TagSet
from srl_plugin.labelling.batching import batches_by_size
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.models.base import Outcome
from srl_plugin.plugin.models.bio_model import BioModel, Experts, mean_logits
from srl_plugin.plugin.models.deep_bilstm.highway_lstm import HighwayLstm
from srl_plugin.plugin.models.predicate_finding import IGNORED, find_predicates
from srl_plugin.plugin.modules.packing import Packing
from srl_plugin.plugin.modules.precision import fast_products
from srl_plugin.scoring.spans import SpanScorer

# Outside training, the most words in one pass, counting a sentence once for each predicate.
_PASS_WORDS = 8000


@Model.register("deep_bilstm_srl")
class DeepBiLstmSrl(BioModel):
    """A highway BiLSTM tags the sentence once for each predicate. A smaller one finds them.

    The defaults are the paper's.

    predicate_dim: the size of the embedding of "is the predicate".
    dropout: the rate of the mask that each sequence draws once in each layer.
    embedding_dropout: dropout on the word vectors, which the paper does not have.
    bfloat16: whether training may use bfloat16 products on a CPU that has them.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        predicate_dim: int = 100,
        hidden_size: int = 300,
        num_layers: int = 8,
        finder_hidden_size: int = 100,
        finder_num_layers: int = 2,
        dropout: float = 0.1,
        embedding_dropout: float = 0.0,
        bfloat16: bool = True,
        initializer: Optional[InitializerApplicator] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.tag_set = TagSet(vocabulary.listed(vocab, vocabulary.ROLES))
        self._bfloat16 = bfloat16
        word_dim = text_field_embedder.get_output_dim()
        self.embedder = text_field_embedder
        self.embedding_dropout = nn.Dropout(embedding_dropout)
        self.predicate_embedding = nn.Embedding(2, predicate_dim)
        nn.init.normal_(self.predicate_embedding.weight, std=0.3)
        self.encoder = HighwayLstm(word_dim + predicate_dim, hidden_size, num_layers, dropout)
        self.tag_projection = nn.Linear(hidden_size, len(self.tag_set))
        self.finder = HighwayLstm(word_dim, finder_hidden_size, finder_num_layers, dropout)
        self.finder_projection = nn.Linear(finder_hidden_size, 2)
        if initializer is not None:
            initializer(self)

    def new_scorer(self) -> SpanScorer:
        return SpanScorer()

    def encode(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Tensor:
        # Shape: (num_sentences, num_words, word_dim)
        return self.embedding_dropout(self.embedder(tokens))

    def find_by(self, experts: Experts, sentences: Sequence[Sentence], with_loss: bool) -> Outcome:
        logits = mean_logits(experts, DeepBiLstmSrl._finder_logits, sentences)
        return find_predicates(logits, sentences, with_loss, self.training)

    def _finder_logits(self, encoded: Tensor, sentences: Sequence[Sentence]) -> Tensor:
        packing = Packing([len(sentence.words) for sentence in sentences], encoded.device)
        hidden = self.finder(_rows(encoded, packing.sequence, packing.position), packing)
        return packing.in_sequence_order(self.finder_projection(hidden))

    def label_by(
        self,
        experts: Experts,
        sentences: Sequence[Sentence],
        with_loss: bool,
        constraints: Constraints,
    ) -> Outcome:
        jobs = [
            (row, each) for row, sentence in enumerate(sentences) for each in sentence.predicates
        ]
        sizes = [len(sentences[row].words) for row, _ in jobs]
        decoder = Decoder(self.tag_set, constraints)
        constituents = [each.constituents if constraints.syntax else None for each in sentences]
        losses = []
        answers: dict[int, Predicate] = {}
        for numbers in batches_by_size(sizes, None if self.training else _PASS_WORDS):
            rows, predicates = zip(*(jobs[number] for number in numbers), strict=True)
            lengths = [sizes[number] for number in numbers]
            # Shape: (total_words, num_tags)
            logits = mean_logits(experts, DeepBiLstmSrl.tag_logits, rows, predicates, lengths)
            log_probabilities = logits.log_softmax(dim=-1)
            if with_loss:
                losses.append(self._loss(log_probabilities, predicates, lengths) / len(jobs))
            if not self.training:
                told = map(self.from_corpus, predicates) if with_loss else predicates
                problems = [
                    Problem(scores.numpy(), predicate.unlabelled(), constituents[row])
                    for scores, predicate, row in zip(
                        log_probabilities.detach().cpu().split(lengths),
                        told,
                        rows,
                        strict=True,
                    )
                ]
                answers.update(zip(numbers, decoder.label(problems), strict=True))

        labelled: list[list[Predicate]] = [[] for _ in sentences]
        for number, predicate in sorted(answers.items()):
            labelled[jobs[number][0]].append(predicate)
        return torch.stack(losses).sum() if losses else None, labelled

    def tag_logits(
        self,
        words: Tensor,
        rows: Sequence[int],
        predicates: Sequence[Predicate],
        lengths: Sequence[int],
    ) -> Tensor:
        """Tag sentence `rows[i]` for `predicates[i]`. The results come one after another."""
        packing = Packing(lengths, words.device)
        sentence_of = torch.tensor(rows, device=words.device)[packing.sequence]
        index_of = torch.tensor([each.index for each in predicates], device=words.device)
        is_predicate = (index_of[packing.sequence] == packing.position).long()
        # Shape: (total_words, word_dim + predicate_dim)
        inputs = torch.cat(
            [_rows(words, sentence_of, packing.position), self.predicate_embedding(is_predicate)],
            dim=1,
        )
        with fast_products(words.device, self._bfloat16 and self.training):
            logits = self.tag_projection(self.encoder(inputs, packing))
        return packing.in_sequence_order(logits)

    def _loss(
        self, log_probabilities: Tensor, predicates: Sequence[Predicate], lengths: Sequence[int]
    ) -> Tensor:
        gold = []
        for predicate, length in zip(predicates, lengths, strict=True):
            spans = bio.flat_spans(predicate)
            if len(spans) < len(predicate.pieces) + len(predicate.arguments):
                _warn_of_nested_spans()
            # A label that training never saw has no output to be scored on.
            gold += [
                self.tag_set.tag_ids.get(tag, IGNORED) for tag in bio.spans_to_tags(spans, length)
            ]
        targets = torch.tensor(gold, device=log_probabilities.device)
        return nn.functional.nll_loss(log_probabilities, targets, reduction="sum")


@cache
def _warn_of_nested_spans() -> None:
    logging.getLogger(__name__).warning(
        "Some arguments overlap another or the predicate. One row of tags cannot hold those, "
        "so they are not learned, though they are scored."
    )


def _rows(words: Tensor, sentence: Tensor, position: Tensor) -> Tensor:
    """`words[sentence, position]`, with a faster backward pass."""
    return words.flatten(0, 1).index_select(0, sentence * words.shape[1] + position)
