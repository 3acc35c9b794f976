"""He, Lee, Lewis and Zettlemoyer, "Deep Semantic Role Labeling: What Works and What's Next"."""

import logging
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from allennlp.nn.util import get_mask_from_sequence_lengths
from torch import Tensor, nn

from srl_plugin.annotation import bio
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.backends.batching import batches_by_size
from srl_plugin.backends.jobs import Job, Predicates, by_sentence, jobs_of, map_in_groups
from srl_plugin.decoding import Constraints, Decoder, Problem, TagSet
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.models.deep_bilstm.highway_lstm import HighwayLstm
from srl_plugin.plugin.models.expert import Expert
from srl_plugin.plugin.models.predicate_finding import finder_loss, found_predicates
from srl_plugin.plugin.modules.losses import IGNORED, summed_cross_entropy
from srl_plugin.plugin.modules.packing import Packing
from srl_plugin.plugin.modules.precision import fast_products
from srl_plugin.scoring.spans import SpanScorer

# Outside training, the most words in one pass, counting a sentence once for each predicate.
_PASS_WORDS = 8000


# A model with its word vectors, or each of an ensemble's. Shape: (num_sentences, longest, word_dim)
Encoded = list[tuple["DeepBiLstmSrl", Tensor]]


@Model.register("deep_bilstm_srl")
class DeepBiLstmSrl(Expert[Encoded]):
    """A highway BiLSTM tags the sentence once for each predicate. A smaller one finds them.

    The defaults are the paper's.

    encoder: any of AllenNLP's, in place of the tagger's highway BiLSTM. It reads a word's vector
        joined to the embedding of "is the predicate".
    hidden_size, num_layers: of that BiLSTM.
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
        encoder: Optional[Seq2SeqEncoder] = None,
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
        input_dim = word_dim + predicate_dim
        if encoder is None:
            encoder = HighwayLstm(input_dim, hidden_size, num_layers, dropout)
        if encoder.get_input_dim() != input_dim:
            raise ConfigurationError(
                f"model.encoder takes inputs of size {encoder.get_input_dim()}, and needs "
                f"{input_dim}: {word_dim} for the word, and {predicate_dim} for predicate_dim"
            )
        self.encoder = encoder
        self.tag_projection = nn.Linear(encoder.get_output_dim(), len(self.tag_set))
        self.finder = HighwayLstm(word_dim, finder_hidden_size, finder_num_layers, dropout)
        self.finder_projection = nn.Linear(finder_hidden_size, 2)
        if initializer is not None:
            initializer(self)

    def new_scorer(self) -> SpanScorer:
        return SpanScorer()

    def encode(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Encoded:
        return [(self, self.embedding_dropout(self.embedder(tokens)))]

    def pooled(self, members: Sequence[Encoded]) -> Encoded:
        return [pair for member in members for pair in member]

    def loss(self, encoded: Encoded, gold: Sequence[Sentence]) -> Tensor:
        """The loss, summed over words, and averaged over the sentences or the predicates."""
        [(_, words)] = encoded
        loss = finder_loss(self.finder_logits(words, gold), gold)
        jobs = jobs_of(gold)
        for positions in self._passes(jobs):
            batch = [jobs[position] for position in positions]
            tags = [tag for job in batch for tag in self._gold_tags(job)]
            logits = self.tag_logits(words, batch)
            loss = loss + summed_cross_entropy(logits, tags) / len(jobs)
        return loss

    def find(self, encoded: Encoded, sentences: Sequence[Sentence]) -> Predicates:
        logits = _mean([model.finder_logits(words, sentences) for model, words in encoded])
        return found_predicates(logits, sentences)

    def label(
        self, encoded: Encoded, sentences: Sequence[Sentence], constraints: Constraints
    ) -> Predicates:
        decoder = Decoder(self.tag_set, constraints)

        def label(batch: list[Job]) -> list[Predicate]:
            logits = _mean([model.tag_logits(words, batch) for model, words in encoded])
            scores = logits.detach().log_softmax(dim=-1).cpu().split([job.length for job in batch])
            problems = [
                Problem(
                    job_scores.numpy(),
                    job.predicate.unlabelled(),
                    job.sentence.phrases if constraints.syntax else None,
                )
                for job, job_scores in zip(batch, scores, strict=True)
            ]
            return decoder.label(problems)

        jobs = jobs_of(sentences)
        return by_sentence(map_in_groups(label, jobs, self._passes(jobs)), sentences)

    def _passes(self, jobs: Sequence[Job]) -> Iterator[list[int]]:
        return batches_by_size([job.length for job in jobs], None if self.training else _PASS_WORDS)

    def finder_logits(self, words: Tensor, sentences: Sequence[Sentence]) -> Tensor:
        """Whether each word is a predicate. Shape: (total_words, 2)"""
        packing = Packing([len(sentence.words) for sentence in sentences], words.device)
        hidden = self.finder.packed(_rows(words, packing.sequence, packing.position), packing)
        return packing.in_sequence_order(self.finder_projection(hidden))

    def tag_logits(self, words: Tensor, jobs: Sequence[Job]) -> Tensor:
        """The tags' scores, for one job after another. Shape: (total_words, num_tags)"""
        packing = Packing([job.length for job in jobs], words.device)
        sentence_of = torch.tensor([job.row for job in jobs], device=words.device)[packing.sequence]
        index_of = torch.tensor([job.predicate.index for job in jobs], device=words.device)
        is_predicate = (index_of[packing.sequence] == packing.position).long()
        # Shape: (total_words, word_dim + predicate_dim)
        inputs = torch.cat(
            [_rows(words, sentence_of, packing.position), self.predicate_embedding(is_predicate)],
            dim=1,
        )
        if not isinstance(self.encoder, HighwayLstm):
            return self.tag_projection(
                self._through_padding(packing.in_sequence_order(inputs), jobs)
            )
        with fast_products(words.device, self._bfloat16 and self.training):
            logits = self.tag_projection(self.encoder.packed(inputs, packing))
        return packing.in_sequence_order(logits)

    def _through_padding(self, inputs: Tensor, jobs: Sequence[Job]) -> Tensor:
        """The states of an encoder that takes a padded batch. Shape: (total_words, output_dim)"""
        lengths = [job.length for job in jobs]
        padded = nn.utils.rnn.pad_sequence(list(inputs.split(lengths)), batch_first=True)
        mask = get_mask_from_sequence_lengths(
            torch.tensor(lengths, device=inputs.device), max(lengths)
        )
        return self.encoder(padded, mask)[mask]

    def _gold_tags(self, job: Job) -> list[int]:
        spans = bio.flat_spans(job.predicate)
        if len(spans) < len(job.predicate.pieces) + len(job.predicate.arguments):
            _warn_of_nested_spans()
        # A label that training never saw has no output to be scored on.
        tags = bio.spans_to_tags(spans, job.length)
        return [self.tag_set.tag_ids.get(tag, IGNORED) for tag in tags]


def _mean(logits: Sequence[Tensor]) -> Tensor:
    """The members' mean logits, which are their mean log-probabilities up to a constant."""
    return logits[0] if len(logits) == 1 else torch.stack(list(logits)).mean(dim=0)


@cache
def _warn_of_nested_spans() -> None:
    logging.getLogger(__name__).warning(
        "Some arguments overlap another or the predicate. One row of tags cannot hold those, "
        "so they are not learned, though they are scored."
    )


def _rows(words: Tensor, sentence: Tensor, position: Tensor) -> Tensor:
    """`words[sentence, position]`, with a faster backward pass."""
    return words.flatten(0, 1).index_select(0, sentence * words.shape[1] + position)
