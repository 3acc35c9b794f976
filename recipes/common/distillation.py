"""The stage that trains a student to give its teacher's word vectors and probabilities.

The teacher's encoder runs once, and its vectors are stored. Its heads are cheap, and run each time.
"""

import random
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from recipes.common import finishing, models
from recipes.common.distillation_loss import Example, batches, examples_of, loss
from recipes.common.stages import CHECKPOINT_SECONDS, Workspace, logger, missing_shards
from srl_plugin import Sentence, formats
from srl_plugin.backends.batching import batches_by_size
from srl_plugin.joint.exported import ExportedModel
from srl_plugin.plugin.dataset_readers import vocabulary
from srl_plugin.plugin.models.joint.model import JointSrl
from srl_plugin.storage import outputs
from srl_plugin.storage.runs import ARCHIVE

_CHECKPOINT = "checkpoint.th"
_ENCODING_WORDS = 4000
_LOGGED_STEPS = 50
# The shares of the sentences that the student reads in lower case, and in capitals.
_LOWER_CASED, _UPPER_CASED = 0.07, 0.03


class Settings(NamedTuple):
    num_epochs: int = 2
    encoder_rate: float = 2e-4
    head_rate: float = 3e-4
    # The share of the steps over which the learning rates rise. They then fall to 0.
    warm_up: float = 0.03
    # The most word pieces in a step.
    pieces: int = 768
    # Pretrained embeddings are better left alone, but those of a narrowed model have errors.
    trains_embeddings: bool = False


def student_from(
    workspace: Workspace,
    teacher: Path,
    start: Path,
    labels: Mapping[str, Any] | None = None,
    marks_capitals: bool = False,
) -> Path:
    """The archive of a student with the weights of `start`, and the teacher's labels.

    The loss compares the two models output by output, so `start`'s own labels would not do.
    labels: fields of `Labels` that the student has beyond the teacher's.
    """

    def build(folder: Path) -> None:
        plan = vocabulary.blueprint(vocabulary.stored_vocabulary(str(start)))
        known = vocabulary.labels(vocabulary.stored_vocabulary(str(teacher)))
        vocab = vocabulary.vocabulary_of(
            replace(plan, marks_capitals=plan.marks_capitals or marks_capitals),
            replace(known, **labels or {}),
        )
        model = JointSrl(vocab, initializer={"archive": str(start)})
        if marks_capitals and not plan.marks_capitals:
            types = model.encoder.transformer.embeddings.token_type_embeddings.weight
            types.data[1] = types.data[0]
        models.write_archive(teacher, folder / ARCHIVE, model)

    return workspace.stage("student", [teacher, start, labels, marks_capitals], build) / ARCHIVE


def distil(
    workspace: Workspace, teacher: Path, student: Path, data: Path, settings: Settings
) -> Path:
    """The archive of the student, once it has learned from the teacher's archive.

    student: from `pruning.prune` or `student_from`.
    data: srl_jsonl. Any labels in it are learned too. A sentence that is repeated counts more.
    """
    settings = workspace.overridden("distillation", settings)

    def build(folder: Path) -> None:
        dataset = with_vectors(workspace, teacher, list(formats.read(data, "srl_jsonl")))
        model = models.load(student)
        _train(model, models.load(teacher), dataset, settings, folder / _CHECKPOINT)
        models.rewrite_archive(student, folder / ARCHIVE, model.state_dict())

    folder = workspace.stage("distillation", [teacher, student, data, settings], build)
    (folder / _CHECKPOINT).unlink(missing_ok=True)
    return folder / ARCHIVE


def with_vectors(
    workspace: Workspace, teacher: Path, sentences: Sequence[Sentence]
) -> list[Example]:
    """The sentences with the teacher's vectors, which stay on disk until they are needed."""
    all_words = sorted({sentence.words for sentence in sentences}, key=lambda w: (len(w), w))
    distinct, exported = list(map(Sentence, all_words)), finishing.export(workspace, teacher)

    def build(folder: Path) -> None:
        model = models.exported(exported)
        for shard, path in missing_shards(distinct, folder, ".npy"):
            with outputs.open_bytes(str(path)) as stream:
                np.save(stream, _encoded(model, shard))

    folder = workspace.stage("vectors", [exported, all_words], build)
    vectors_of, remaining = {}, iter(distinct)
    for path in sorted(folder.glob("*.npy")):
        vectors = np.asarray(np.load(path, mmap_mode="r"))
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
    epochs = [batches(student, sentences, rng, settings.pieces) for _ in range(settings.num_epochs)]
    steps = list(chain.from_iterable(epochs))
    projection = _projection(student, teacher)
    optimizer = _optimizer(student, projection, settings)
    weights = [weight for group in optimizer.param_groups for weight in group["params"]]
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: min((step + 1) / len(steps) / settings.warm_up, 1 - step / len(steps)),
    )
    parts: dict[str, Any] = {"student": student, "projection": projection}
    parts |= {"optimizer": optimizer, "schedule": schedule}
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, weights_only=True).items():
            parts[name].load_state_dict(state)

    def gradients_of(batch: Sequence[Example]) -> tuple[float, Sequence[Tensor | None]]:
        distance = loss(student, teacher, batch, projection, in_bfloat16=True)
        return distance.item(), torch.autograd.grad(distance, weights, allow_unused=True)

    losses, last_saved = [], time.monotonic()
    with _thread_for_each_core() as (pool, num_threads):
        for step in range(schedule.last_epoch, len(steps)):
            rng = random.Random(step)
            batch = [_recased(dataset[position], student, rng) for position in steps[step]]
            shares = filter(None, (batch[first::num_threads] for first in range(num_threads)))
            distances, gradients = zip(*pool.map(gradients_of, shares), strict=True)
            for weight, terms in zip(weights, zip(*gradients, strict=True), strict=True):
                used = [term for term in terms if term is not None]
                weight.grad = reduce(torch.add, used).contiguous() if used else None
            nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
            optimizer.step()
            schedule.step()
            losses.append(sum(distances))
            if len(losses) == _LOGGED_STEPS:
                logger.info("step %d of %d: %.3f", step + 1, len(steps), np.mean(losses))
                losses.clear()
            if time.monotonic() - last_saved >= CHECKPOINT_SECONDS:
                with outputs.open_bytes(str(checkpoint)) as stream:
                    torch.save({name: part.state_dict() for name, part in parts.items()}, stream)
                last_saved = time.monotonic()


@contextmanager
def _thread_for_each_core() -> Iterator[tuple[ThreadPoolExecutor, int]]:
    """A student's operations are small, so cores do better on a share of the batch each."""
    count = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            yield pool, count
    finally:
        torch.set_num_threads(count)


def _recased(example: Example, student: JointSrl, rng: random.Random) -> Example:
    """A student that sees capitals must also manage without them, and with a headline's."""
    chance = rng.random()
    if not student.blueprint.marks_capitals or chance >= _LOWER_CASED + _UPPER_CASED:
        return example
    recase = str.lower if chance < _LOWER_CASED else str.upper
    sentence = example.sentence
    predicates = [
        predicate.changed(source=predicate.source and recase(predicate.source))
        for predicate in sentence.predicates
    ]
    words = tuple(map(recase, sentence.words))
    return example._replace(
        sentence=replace(sentence, words=words, text="", predicates=tuple(predicates))
    )


def _projection(student: JointSrl, teacher: JointSrl) -> nn.Module:
    """It starts at zero, so that it disturbs the student only once it has learned something."""
    sizes = [len(model.encoder.norm.weight) for model in (student, teacher)]
    if sizes[0] == sizes[1]:
        return nn.Identity()
    projection = nn.Linear(sizes[0], sizes[1])
    for weight in projection.parameters():
        nn.init.zeros_(weight)
    return projection


def _optimizer(
    student: JointSrl, projection: nn.Module, settings: Settings
) -> torch.optim.Optimizer:
    transformer = student.encoder.transformer
    transformer.requires_grad_(True).embeddings.requires_grad_(settings.trains_embeddings)
    transformer.embeddings.token_type_embeddings.requires_grad_(student.blueprint.marks_capitals)
    encoder = [weight for weight in transformer.parameters() if weight.requires_grad]
    heads = [weight for name, weight in student.named_parameters() if "transformer" not in name]
    groups = [
        {"params": encoder, "lr": settings.encoder_rate},
        {"params": [*heads, *projection.parameters()], "lr": settings.head_rate},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
