"""The stage that trains a student to give its teacher's word vectors and probabilities.

The teacher's encoder runs once, and its vectors are stored. Its heads are cheap, and run each time.
"""

import random
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from recipes.common import finishing, models
from recipes.common.distillation_loss import Example, batches, examples_of, loss
from recipes.common.stages import CHECKPOINT_SECONDS, Workspace, logger, missing_shards
from srl_plugin import Sentence, formats
from srl_plugin.backends.batching import batches_by_size
from srl_plugin.errors import SrlError
from srl_plugin.joint.exported import ExportedModel
from srl_plugin.plugin.models.joint.model import JointSrl
from srl_plugin.storage import archives, outputs
from srl_plugin.storage.runs import ARCHIVE

_CHECKPOINT = "checkpoint.th"
_ENCODING_WORDS = 4000
_LOGGED_STEPS = 50


class Settings(NamedTuple):
    num_epochs: int = 2
    encoder_rate: float = 2e-4
    head_rate: float = 3e-4
    # The share of the steps over which the learning rates rise. They then fall to 0.
    warm_up: float = 0.03


def with_encoder(workspace: Workspace, teacher: Path, start: Path) -> Path:
    """The archive of a student that has the teacher's heads and labels, on the encoder of `start`.

    The loss compares the two models output by output, so `start`'s own heads would not do.
    """

    def build(folder: Path) -> None:
        teacher_model, start_model = models.load(teacher), models.load(start)
        if teacher_model.encoder.norm.weight.shape != start_model.encoder.norm.weight.shape:
            raise SrlError(f"{start}: its word vectors have another size than the teacher's")
        weights = teacher_model.state_dict()
        weights = {name: weights[name] for name in weights if not name.startswith("encoder.")}
        weights |= start_model.encoder.state_dict(prefix="encoder.")
        fields = ("encoder", "tokenizer", "window", "drops_blank_pieces")
        changes = {name: getattr(start_model.blueprint, name) for name in fields}
        models.rewrite_archive(teacher, folder / ARCHIVE, weights, **changes)

    return workspace.stage("student", [teacher, start], build) / ARCHIVE


def distil(
    workspace: Workspace, teacher: Path, student: Path, data: Path, settings: Settings
) -> Path:
    """The archive of the student, once it has learned from the teacher's archive.

    student: from `pruning.prune` or `with_encoder`.
    data: srl_jsonl. Any labels in it are learned too. A sentence that is repeated counts more.
    """
    settings = workspace.overridden("distillation", settings)

    def build(folder: Path) -> None:
        dataset = _dataset(workspace, teacher, data)
        model = models.load(student)
        _train(model, models.load(teacher), dataset, settings, folder / _CHECKPOINT)
        models.rewrite_archive(student, folder / ARCHIVE, model.state_dict())

    folder = workspace.stage("distillation", [teacher, student, data, settings], build)
    (folder / _CHECKPOINT).unlink(missing_ok=True)
    return folder / ARCHIVE


def _dataset(workspace: Workspace, teacher: Path, data: Path) -> list[Example]:
    """The sentences of `data`, with vectors that stay on disk until they are needed."""
    sentences = list(formats.read(data, "srl_jsonl"))
    distinct = list(map(Sentence, dict.fromkeys(sentence.words for sentence in sentences)))
    exported = finishing.export(workspace, teacher)

    def build(folder: Path) -> None:
        model = ExportedModel(dict(archives.members(str(exported))), str(exported))
        for shard, path in missing_shards(distinct, folder, ".npy"):
            with outputs.open_bytes(str(path)) as stream:
                np.save(stream, _encoded(model, shard))

    folder = workspace.stage("vectors", [exported, data], build)
    vectors_of, remaining = {}, iter(distinct)
    for path in sorted(folder.glob("*.npy")):
        vectors = np.load(path, mmap_mode="r")
        while len(vectors):
            words = next(remaining).words
            vectors_of[words], vectors = vectors[: len(words)], vectors[len(words) :]
    return [Example(sentence, vectors_of[sentence.words]) for sentence in sentences]


def _encoded(teacher: ExportedModel, sentences: Sequence[Sentence]) -> np.ndarray:
    """The word vectors in half precision. Shape: (total_words, word_dim)"""

    def encode(positions: list[int]) -> list[Example]:
        batch = [sentences[position] for position in positions]
        return examples_of(batch, teacher.encode(batch).words.astype(np.float16))

    lengths = [len(sentence.words) for sentence in sentences]
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        encoded = pool.map(encode, batches_by_size(lengths, _ENCODING_WORDS))
        vectors_of = {sentence.words: vectors for batch in encoded for sentence, vectors in batch}
    return np.concatenate([vectors_of[sentence.words] for sentence in sentences])


def _train(
    student: JointSrl,
    teacher: JointSrl,
    dataset: Sequence[Example],
    settings: Settings,
    checkpoint: Path,
) -> None:
    """Train from the checkpoint on, if there is one. No sentence comes often, so no dropout."""
    rng, sentences = random.Random(0), [example.sentence for example in dataset]
    steps = [
        batch for _ in range(settings.num_epochs) for batch in batches(student, sentences, rng)
    ]
    optimizer = _optimizer(student, settings)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: min((step + 1) / len(steps) / settings.warm_up, 1 - step / len(steps)),
    )
    parts: dict[str, Any] = {"student": student, "optimizer": optimizer, "schedule": schedule}
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, weights_only=True).items():
            parts[name].load_state_dict(state)

    losses, last_saved = [], time.monotonic()
    for positions in steps[schedule.last_epoch :]:
        distance = loss(student, teacher, [dataset[position] for position in positions])
        distance.backward()
        nn.utils.clip_grad_norm_(student.parameters(), 1.0, foreach=True)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(distance.item())
        if len(losses) == _LOGGED_STEPS:
            logger.info("step %d of %d: %.3f", schedule.last_epoch, len(steps), np.mean(losses))
            losses.clear()
        if time.monotonic() - last_saved >= CHECKPOINT_SECONDS:
            with outputs.open_bytes(str(checkpoint)) as stream:
                torch.save({name: part.state_dict() for name, part in parts.items()}, stream)
            last_saved = time.monotonic()


def _optimizer(student: JointSrl, settings: Settings) -> torch.optim.Optimizer:
    """For all but the embeddings, which it freezes."""
    transformer = student.encoder.transformer
    transformer.requires_grad_(True).embeddings.requires_grad_(False)
    heads = [weight for name, weight in student.named_parameters() if "transformer" not in name]
    groups = [
        {"params": transformer.encoder.parameters(), "lr": settings.encoder_rate},
        {"params": heads, "lr": settings.head_rate},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
