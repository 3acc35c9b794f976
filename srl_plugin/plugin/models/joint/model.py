"""One pass of a transformer over the sentence, and light heads for predicates, senses and roles."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from torch import Tensor, nn

from srl_plugin import errors
from srl_plugin.annotation.roles import VERB
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.backends.batching import batches_by_size
from srl_plugin.backends.jobs import Job, jobs_of, map_in_groups
from srl_plugin.decoding import Constraints
from srl_plugin.joint import characters, frame_links
from srl_plugin.joint.frame_spans import FrameSpanTask
from srl_plugin.joint.network import Head, MeanNetwork, Network
from srl_plugin.joint.spans import SpanTask
from srl_plugin.joint.tasks import task_for
from srl_plugin.joint.word_pieces import Pieces
from srl_plugin.plugin.compat import keys
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.models.expert import Expert
from srl_plugin.plugin.models.joint import fine_tuning, head_losses, pretrained_encoder
from srl_plugin.plugin.models.joint.calibrating import StoredCalibration
from srl_plugin.plugin.models.joint.element_tagger import ElementTagger
from srl_plugin.plugin.models.joint.event_tagger import EventTagger
from srl_plugin.plugin.models.joint.role_tagger import PredicateReader, RoleTagger, Sizes
from srl_plugin.plugin.models.joint.sense_heads import FrameHead, LinkHead, RolesetHead, UnitHead
from srl_plugin.plugin.models.joint.span_tagger import SpanReader, SpanTagger
from srl_plugin.plugin.models.joint.syntax_loss import SyntaxLoss
from srl_plugin.plugin.models.joint.torch_network import TorchNetwork
from srl_plugin.plugin.models.joint.word_encoder import WordEncoder
from srl_plugin.plugin.models.networks import NetworkModel
from srl_plugin.plugin.modules.precision import fast_products

# The most word pieces in one pass of the encoder.
_PASS_PIECES = 2048
# Losses are summed and not averaged, so that every word counts the same in any batch.
_LOSS_SCALE = 0.01
# Roles have a loss for every word of every predicate, which would drown the other two.
_FINDER_WEIGHT, _SENSE_WEIGHT = 3.0, 2.0
# How much a sense's name counts. Archives store the vectors, each at its own length.
_NAME_LENGTH = 2.0
# How many of its roles' meanings a roleset's name counts for.
_NAME_REPEATS = 3


@Model.register("joint_srl")
class JointSrl(NetworkModel, Expert[Network]):
    """Finds predicates, their senses or frames, and their roles, with a pretrained encoder.

    network: the arguments of `pretrained_encoder.build`. A vocabulary from an archive has them.
    piece_dropout: the share of word pieces that training reads as the unknown piece.
    encoder_dropout: the rate of every dropout inside the encoder, in place of its own.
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
        encoder_dropout: Optional[float] = None,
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
        self._has_begun_training = False
        transformer = pretrained_encoder.build(vocab, self.serialization_dir, **network or {})
        for module in transformer.modules():
            if isinstance(module, nn.Dropout) and encoder_dropout is not None:
                module.p = encoder_dropout
        self.blueprint = plan = vocabulary.blueprint(vocab)
        self.word_pieces = plan.word_pieces()
        self.task = task_for(
            vocabulary.labels(vocab),
            frames=plan.frames,
            spans=plan.spans,
            characters=plan.characters,
        )
        self.reads_characters = plan.characters
        self.can_find_predicates |= plan.frames
        self.gives_pos = self.task.gives_pos
        defaults = Constraints(confidence=self.task.confidence)
        self.constraints = defaults.updated(kwargs.get("constraints"))
        senses, word_dim = ["", *self.task.labels.senses], transformer.config.hidden_size
        if plan.frames and len(senses) == 1:
            raise ConfigurationError("the training data has no frames")

        self.encoder = WordEncoder(
            transformer, transformer.config.num_hidden_layers, word_dim, plan.marks_capitals
        )
        self.dropout = nn.Dropout(dropout)
        self.finder = nn.Sequential(
            nn.Linear(word_dim, 128), nn.ReLU(), nn.Linear(128, self.task.finder_choices)
        )
        self.sense_head: nn.Module
        if plan.frames:
            head = UnitHead if plan.spans else FrameHead
            self.sense_head = head(self.sense_vectors(self.encoder), self.task.feature_weights)
        else:
            has_glosses = any(role == VERB for _, role, _ in self.task.labels.elements)
            glosses = self.sense_vectors(self.encoder) if has_glosses else None
            self.sense_head = RolesetHead(word_dim, senses, self.task.feature_weights, glosses)
        self.links = self.task.links if isinstance(self.task, SpanTask) else None
        if self.links:
            self.link_head = LinkHead(word_dim, len(self.links.frames), frame_links.FEATURE_WEIGHTS)
        self.tagger: PredicateReader
        sizes = Sizes(word_dim, plan.hidden_size, plan.num_layers, dropout)
        if isinstance(self.task, FrameSpanTask):
            self.tagger = ElementTagger(sizes, self.task)
        elif plan.spans:
            has_events = self.task.labels.has_statuses or self.task.labels.has_entities
            self.tagger = (EventTagger if has_events else SpanTagger)(sizes, self.task)
        else:
            num_frames = len(senses) if plan.frames else 0
            self.tagger = RoleTagger(sizes, len(self.task.tag_set), num_frames)
        if plan.spans:
            self.calibration = StoredCalibration(self.task)
        self.syntax = SyntaxLoss(word_dim, vocabulary.numbered(vocab, vocabulary.POS))
        if initializer:
            fine_tuning.copy_weights(self, **initializer)

    @classmethod
    def check_plain_sections(cls, config: Mapping[str, Any]) -> None:
        super().check_plain_sections(config)
        keys.check("model.network.", config.get("network") or {}, pretrained_encoder.OPTIONS)
        keys.check("model.initializer.", config.get("initializer") or {}, ["archive"])

    def sense_vectors(self, encoder: WordEncoder) -> Tensor:
        """The mean embedding of each frame's name, or of what a roleset and its roles mean."""
        texts = {name: name if self.blueprint.frames else "" for name in ["", *self.task.sense_ids]}
        for sense, role, meaning in self.task.labels.elements:
            if meaning:
                texts[sense] += f" {meaning}" * (_NAME_REPEATS if role == VERB else 1)
        separators = "[_ ]" if self.blueprint.frames else r"[\W_]+"
        names = (re.split(separators, text.strip().lower()) for text in texts.values())
        pieces = [torch.tensor(self.word_pieces.split(words).ids) for words in names]
        table = encoder.transformer.get_input_embeddings().weight.detach()
        vectors = torch.stack([table[ids].mean(dim=0) for ids in pieces])
        vectors = _NAME_LENGTH * nn.functional.normalize(vectors - vectors.mean(dim=0), dim=1)
        # Some encoders have embeddings that are narrower than their layers.
        return nn.functional.pad(vectors, (0, len(encoder.norm.weight) - vectors.shape[1]))

    def from_corpus(self, predicate: Predicate) -> Predicate:
        given = self.task.given(predicate)
        return replace(given, sense=predicate.sense) if self._gold_senses else given

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = super().get_metrics(reset)
        if self._spans_set_aside:
            metrics["spans-set-aside"] = self._spans_set_aside
        if reset:
            self._spans_set_aside = 0
        return metrics

    def encode(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> TorchNetwork:
        split = self._pieces_of(tokens, sentences)
        device = self.encoder.norm.weight.device

        def encode(batch: list[Pieces]) -> Sequence[Tensor]:
            windows = self.word_pieces.windows(batch)
            states = self.encoder(*(torch.as_tensor(part, device=device) for part in windows))
            return states.split([len(sentence.sizes) for sentence in batch])

        lengths = [len(sentence.ids) + 2 for sentence in split]
        passes = batches_by_size(lengths, _PASS_PIECES, padding=0.2)
        in_bfloat16 = self._bfloat16 and self.training
        with fast_products(device, in_bfloat16):
            words = self.dropout(torch.cat(map_in_groups(encode, split, passes))).float()
        return self.network_of(words, in_bfloat16)

    def network_of(self, words: Tensor, in_bfloat16: bool = False) -> TorchNetwork:
        """The heads, over the encoder's vectors. Shape of `words`: (total_words, word_dim)"""
        heads: dict[Head, nn.Module] = {"senses": self.sense_head}
        if self.links:
            heads["frames"] = self.link_head
        return TorchNetwork(self.task, words, self.finder, heads, self.tagger, in_bfloat16)

    def _pieces_of(self, tokens: TextFieldTensors, sentences: Sequence[Sentence]) -> list[Pieces]:
        indexed = next(iter(tokens.values()))
        if "sizes" not in indexed:
            raise ConfigurationError('joint_srl needs the token indexer "word_pieces"')
        pieces = indexed["ids"]
        if self.training and self._piece_dropout:
            hidden = torch.rand(pieces.shape, device=pieces.device) < self._piece_dropout
            pieces = pieces.masked_fill(hidden, self.word_pieces.unknown)
        rows = zip(pieces.tolist(), indexed["sizes"].tolist(), sentences, strict=True)
        return [
            Pieces(ids[: sum(sizes)], sizes[: len(self.task.read_as(sentence.words))])
            for ids, sizes, sentence in rows
        ]

    def pooled(self, members: Sequence[Network]) -> Network:
        return MeanNetwork(members)

    def loss(self, encoded: Network, gold: Sequence[Sentence]) -> Tensor:
        assert isinstance(encoded, TorchNetwork)
        if self.training and not self._has_begun_training:
            self._has_begun_training = True
            self._warn_of_unlearned_fields()
        loss = _FINDER_WEIGHT * head_losses.finder_loss(self.task, encoded.finder_logits(), gold)
        if self.reads_characters:
            gold = list(map(characters.spelled, gold))
        if self.training and self._syntax_weight:
            loss = loss + self._syntax_weight * self.syntax(encoded.words, gold)
        jobs = jobs_of(gold)
        for positions in encoded.passes(jobs):
            batch = [jobs[position] for position in positions]
            senses = head_losses.sense_loss(self.task, encoded, batch, self.training)
            frames = head_losses.frame_loss(self.links, encoded, batch)
            loss = loss + _SENSE_WEIGHT * senses + frames
            if tagged := [job for job in batch if self.task.has_roles(job.predicate)]:
                loss = loss + self._role_loss(encoded, tagged)
        return _LOSS_SCALE * loss

    def _warn_of_unlearned_fields(self) -> None:
        labels = self.task.labels
        in_data = {
            "statuses": labels.has_statuses,
            "entities": labels.has_entities,
            "frames beside rolesets": labels.frame_counts,
        }
        names = [name for name, is_present in in_data.items() if is_present]
        if names and not isinstance(self.task, SpanTask):
            errors.warn(
                f"this model will not learn the training data's {' and '.join(names)}; that takes "
                'a model of PropBank\'s roles with "network": {"spans": true}'
            )

    def _role_loss(self, network: TorchNetwork, jobs: Sequence[Job]) -> Tensor:
        gold = []
        for job in jobs:
            spans, set_aside = self.task.gold_spans(job.predicate)
            gold.append(spans)
            if self.training:
                self._spans_set_aside += set_aside
        outputs = network.role_outputs(jobs)
        if isinstance(self.tagger, SpanReader):
            return self.tagger.loss(outputs, jobs, gold)
        return head_losses.tag_loss(self.task, outputs[0], jobs, gold)
