"""One pass of a transformer over the sentence, and light heads for predicates, senses and roles."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from torch import Tensor, nn

from srl_plugin.annotation import bio
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.decoding import Constraints
from srl_plugin.joint.frames import FrameTask
from srl_plugin.joint.propbank import PropBankTask
from srl_plugin.joint.task import LATER, NOTHING, REACH, START, Job, jobs_of, stacked
from srl_plugin.joint.word_pieces import Pieces, WordPieces
from srl_plugin.labelling.batching import batches_by_size
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.models.base import Outcome
from srl_plugin.plugin.models.bio_model import BioModel, Experts, mean_logits
from srl_plugin.plugin.models.joint import fine_tuning, pretrained_encoder
from srl_plugin.plugin.models.joint.role_tagger import RoleTagger
from srl_plugin.plugin.models.joint.sense_heads import FrameHead, RolesetHead
from srl_plugin.plugin.models.joint.syntax_loss import SyntaxLoss
from srl_plugin.plugin.models.joint.word_encoder import WordEncoder
from srl_plugin.plugin.models.predicate_finding import IGNORED
from srl_plugin.plugin.modules.precision import fast_products

# Outside training, the most pieces or words in one pass of the encoder or the tagger.
_PASS_SIZE = 2048
# Losses are summed and not averaged, so that every word counts the same in any batch.
_LOSS_SCALE = 0.01
# Roles have a loss for every word of every predicate, which would drown the other two.
_FINDER_WEIGHT, _SENSE_WEIGHT = 3.0, 2.0
# How much a frame's name counts. Archives store the vectors, each at its own length.
_NAME_LENGTH = 2.0


class Encoded(NamedTuple):
    # Shapes: (total_words, word_dim) and (total_words, 2 * hidden_size)
    words: Tensor
    for_tagger: Tensor


@Model.register("joint_srl")
class JointSrl(BioModel):
    """
    network: the arguments of `pretrained_encoder.build`. A vocabulary from an archive has them.
    piece_dropout: the share of word pieces that training reads as the unknown piece.
    syntax_weight: how much the corpus's tags and trees count as extra losses.
    gold_senses: in `evaluate`, tag the roles of the corpus's frame, and not of the chosen one.
    bfloat16: whether training may use bfloat16 products on a CPU that has them.
    initializer: {"archive": path}, to start from that model's weights.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        network: Optional[dict[str, Any]] = None,
        dropout: float = 0.1,
        piece_dropout: float = 0.0,
        syntax_weight: float = 0.5,
        gold_senses: bool = False,
        bfloat16: bool = True,
        initializer: Optional[dict[str, str]] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self._syntax_weight, self._gold_senses = syntax_weight, gold_senses
        self._piece_dropout, self._bfloat16 = piece_dropout, bfloat16
        self._spans_set_aside = 0
        transformer = pretrained_encoder.build(vocab, **network or {})
        self.blueprint = plan = vocabulary.blueprint(vocab)
        self.word_pieces = WordPieces(plan.tokenizer, plan.window)
        self.task = (FrameTask if plan.frames else PropBankTask)(vocabulary.labels(vocab))
        self.can_find_predicates |= plan.frames
        defaults = Constraints(confidence=self.task.confidence)
        self.constraints = defaults.updated(kwargs.get("constraints"))
        senses, word_dim = ["", *self.task.labels.senses], transformer.config.hidden_size
        if plan.frames and len(senses) == 1:
            raise ConfigurationError("the training data has no frames")

        self.encoder = WordEncoder(transformer, transformer.config.num_hidden_layers, word_dim)
        self.dropout = nn.Dropout(dropout)
        self.finder = nn.Sequential(nn.Linear(word_dim, 128), nn.ReLU(), nn.Linear(128, 3))
        self.sense_head = (
            FrameHead(self.name_vectors(self.encoder), self.task.feature_weights)
            if plan.frames
            else RolesetHead(word_dim, senses, self.task.feature_weights)
        )
        self.tagger = RoleTagger(
            word_dim,
            plan.hidden_size,
            plan.num_layers,
            num_places=2 * REACH + 1,
            num_tags=len(self.task.tag_set),
            num_frames=len(senses) * plan.frames,
            dropout=dropout,
        )
        self.syntax = SyntaxLoss(word_dim, vocabulary.numbered(vocab, vocabulary.POS))
        if initializer:
            fine_tuning.copy_weights(self, **initializer)

    def name_vectors(self, encoder: WordEncoder) -> Tensor:
        """For `FrameHead`, from the embeddings of the pieces in each frame's name."""
        table = encoder.transformer.get_input_embeddings().weight.detach()
        names = (re.split("[_ ]", name.lower()) for name in ["", *self.task.labels.senses])
        vectors = torch.stack([table[list(self.word_pieces.split(n).ids)].mean(0) for n in names])
        vectors = _NAME_LENGTH * nn.functional.normalize(vectors - vectors.mean(dim=0), dim=1)
        # Some encoders have embeddings that are narrower than their layers.
        return nn.functional.pad(vectors, (0, len(encoder.norm.weight) - vectors.shape[1]))

    def new_scorer(self) -> Any:
        return self.task.new_scorer()

    def from_corpus(self, predicate: Predicate) -> Predicate:
        return self.task.given(predicate)

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = super().get_metrics(reset)
        if self._spans_set_aside:
            metrics["spans-set-aside"] = self._spans_set_aside
        self._spans_set_aside *= not reset
        return metrics

    def _tensors(self, *arrays: Any) -> list[Tensor]:
        return [torch.as_tensor(each, device=self.encoder.norm.weight.device) for each in arrays]

    def _precision(self) -> Any:
        return fast_products(self.encoder.norm.weight.device, self._bfloat16 and self.training)

    def encode(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> Encoded:
        indexed = next(iter(tokens.values()))
        if "sizes" not in indexed:
            raise ConfigurationError('joint_srl needs the token indexer "word_pieces"')
        pieces = indexed["ids"]
        if self.training and self._piece_dropout:
            hidden = torch.rand(pieces.shape, device=pieces.device) < self._piece_dropout
            pieces = pieces.masked_fill(hidden, self.word_pieces.unknown)
        rows = zip(pieces.tolist(), indexed["sizes"].tolist(), sentences, strict=True)
        split = [Pieces(ids[: sum(sizes)], sizes[: len(each.words)]) for ids, sizes, each in rows]
        by_sentence: dict[int, Tensor] = {}
        lengths = [len(each.ids) + 2 for each in split]
        with self._precision():
            for batch in batches_by_size(lengths, _PASS_SIZE, padding=0.2):
                windows = self.word_pieces.windows([split[number] for number in batch])
                states = self.encoder(*self._tensors(*windows))
                sizes = [len(split[number].sizes) for number in batch]
                by_sentence.update(zip(batch, states.split(sizes), strict=True))
            words = self.dropout(torch.cat([by_sentence[n] for n in range(len(split))])).float()
            return Encoded(words, self.tagger.word_projection(words))

    def find_by(self, experts: Experts, sentences: Sequence[Sentence], with_loss: bool) -> Outcome:
        logits = mean_logits(experts, lambda model, encoded: model.finder(encoded.words))
        loss = None
        if with_loss:
            kinds = [kind for each in sentences for kind in self._kinds(each)]
            loss = _FINDER_WEIGHT * _summed_loss(logits, kinds)
        if self.training:
            if with_loss and self._syntax_weight:
                extra = self.syntax(experts[0][1].words, sentences)
                loss = loss + self._syntax_weight * _LOSS_SCALE * extra
            return loss, []
        return loss, self.task.found_in(sentences, logits.detach().softmax(dim=1).cpu().numpy())

    def _kinds(self, sentence: Sentence) -> list[int]:
        kinds = [NOTHING if sentence.complete else IGNORED] * len(sentence.words)
        own = [self.task.own_words(predicate) for predicate in sentence.predicates]
        for word in (word for words in own for word in words):
            kinds[word] = LATER
        for words in own:
            kinds[words[0]] = START
        return kinds

    def label_by(
        self,
        experts: Experts,
        sentences: Sequence[Sentence],
        with_loss: bool,
        constraints: Constraints,
    ) -> Outcome:
        jobs = jobs_of(sentences)
        losses = []
        answers: dict[int, Predicate] = {}
        sizes = [len(job.sentence.words) for job in jobs]
        for numbers in batches_by_size(sizes, 4 * _PASS_SIZE, padding=0.3):
            batch = [jobs[number] for number in numbers]
            sense_loss, chosen = self._choose_senses(experts, batch, with_loss)
            if with_loss:
                logits = mean_logits(experts, JointSrl._tag_logits, batch)
                losses.append(sense_loss + self._role_loss(logits, batch))
            if not self.training:
                # Only a frame's elements depend on the sense that was chosen.
                if not with_loss or self.blueprint.frames:
                    logits = mean_logits(experts, JointSrl._tag_logits, chosen)
                padded = logits.detach().log_softmax(dim=2).cpu().numpy()
                scores = [each[: sizes[n]] for each, n in zip(padded, numbers, strict=True)]
                labelled = self.task.decode(chosen, scores, constraints)
                answers.update(zip(numbers, labelled, strict=True))
        in_order = (answers[number] for number in sorted(answers))
        return (
            torch.stack(losses).sum() if losses else None,
            [list(islice(in_order, len(sentence.predicates))) for sentence in sentences],
        )

    def _choose_senses(
        self, experts: Experts, jobs: Sequence[Job], with_loss: bool
    ) -> tuple[Any, list[Job]]:
        options = [self.task.options(job, self.training) for job in jobs]
        edges, ids, features, counts = self._tensors(
            self.task.edges(jobs), *stacked(options), [len(each.names) for each in options]
        )
        logits = mean_logits(
            experts,
            lambda model, encoded: model.sense_head(encoded.words[edges].mean(1), ids, features),
        )
        logits = logits.masked_fill(
            torch.arange(ids.shape[1], device=ids.device) >= counts[:, None], -1e4
        )
        loss = None
        if with_loss:
            gold = [
                each.names.index(sense) if (sense := job.predicate.sense) in each.names else IGNORED
                for job, each in zip(jobs, options, strict=True)
            ]
            loss = _SENSE_WEIGHT * _summed_loss(logits, gold)
        if self.training:
            return loss, []
        chosen = []
        for job, each, row in zip(jobs, options, logits.detach().cpu().numpy(), strict=True):
            told = job._replace(predicate=self.task.given(job.predicate)) if with_loss else job
            predicate = self.task.with_sense(told, each, row[: len(each.names)])
            if self._gold_senses and job.predicate.sense:
                predicate = replace(predicate, sense=job.predicate.sense)
            chosen.append(job._replace(predicate=predicate))
        return loss, chosen

    def _tag_logits(self, encoded: Encoded, jobs: Sequence[Job]) -> Tensor:
        """Shape: (num_predicates, longest, num_tags)"""
        edges, lengths, rows, *inputs = self._tensors(
            self.task.edges(jobs),
            [len(job.sentence.words) for job in jobs],
            *self.task.tagger_inputs(jobs),
        )
        mask = torch.arange(rows.shape[1], device=edges.device) < lengths[:, None]
        words = nn.functional.embedding(rows, encoded.for_tagger)
        with self._precision():
            return self.tagger(words, encoded.words[edges].mean(1), *inputs, mask)

    def _role_loss(self, logits: Tensor, jobs: Sequence[Job]) -> Tensor:
        gold = []
        for sentence, predicate, _ in jobs:
            spans, set_aside = self.task.gold_spans(predicate)
            self._spans_set_aside += set_aside * self.training
            # A label that training never saw has no output to be scored on.
            tag_ids = self.task.tags_of(predicate.sense).tag_ids
            tags = bio.spans_to_tags(spans, len(sentence.words))
            if self.blueprint.frames and predicate.sense is None:
                tags = []
            gold += [tag_ids.get(tag, IGNORED) for tag in tags]
            gold += [IGNORED] * (logits.shape[1] - len(tags))
        return _summed_loss(logits.flatten(0, 1), gold)


def _summed_loss(logits: Tensor, gold: Sequence[int]) -> Tensor:
    targets = torch.tensor(gold, dtype=torch.long, device=logits.device)
    return _LOSS_SCALE * nn.functional.cross_entropy(logits, targets, reduction="sum")
