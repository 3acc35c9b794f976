"""From a reviewed file to an export: what is learned, held back and rehearsed."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from srl_plugin import errors, pretrained
from srl_plugin.annotation.roles import long_spelling
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.errors import SrlError
from srl_plugin.formats import reviewed
from srl_plugin.joint.frames import FrameTask
from srl_plugin.joint.task import Task
from srl_plugin.language import identifying
from srl_plugin.loading import load
from srl_plugin.plugin.dataset_readers.example import Example
from srl_plugin.plugin.export import exporting
from srl_plugin.plugin.fine_tuning import scores, training
from srl_plugin.plugin.fine_tuning.rehearsal import rehearsal
from srl_plugin.plugin.terminal.quiet import quietly

_MOST_HELD_BACK = 500
# The corrections are repeated until an epoch has this many, or the rehearsal would drown them.
_LEAST_PER_EPOCH, _MOST_REPEATS = 600, 5
# With less rehearsal than this, a warning says that the model may forget.
_LITTLE_REHEARSAL = 100


class Options(NamedTuple):
    # A bundled model's name or a path. None chooses the bundled one for the sentences.
    model: str | None = None
    # The share of the sentences that is held back.
    hold_back: float = 0.2
    # Of the config, as JSON.
    overrides: str = ""


def fine_tune(review: reviewed.Review, output: str, options: Options) -> None:
    """Write an export, and print its scores beside the starting model's."""
    model = options.model or _bundled_model_for(review.accepted)
    config = training.settings(model, options.overrides)
    start = load(model, auxiliaries=True, workers=1)
    task = getattr(start.backend, "task", None)
    if task is None:
        raise SrlError(f"{model}: only a joint_srl model, or its export, can be fine-tuned")
    learned, held_back = _divided(_fit_for(task, review.accepted, model), options.hold_back)
    checked = {sentence.words for sentence in review.accepted}
    others = [sentence for sentence in review.others if sentence.words not in checked]
    general, contrasts, unrehearsed = rehearsal(start, learned, _in_language(task, others))
    print(
        f"Starting from {model}. Sentences to learn: {len(learned):,}; held back: "
        f"{len(held_back):,}; to rehearse: {len(general) + len(contrasts):,}.",
        flush=True,
    )
    if len(general) < _LITTLE_REHEARSAL:
        errors.warn("there is little to rehearse, so the model may forget; add unchecked sentences")

    # Only the user's own sentences, once, add to the model's labels and counts.
    repeats = min(math.ceil(_LEAST_PER_EPOCH / len(learned)), _MOST_REPEATS)
    uncounted = [*learned * (repeats - 1), *general, *contrasts * 2]
    examples = [*map(Example, learned), *(Example(sentence, True) for sentence in uncounted)]
    with quietly(shows_bars=False):
        exporting.export_loaded(training.trained(config, examples), model, output)

    tuned = load(output, auxiliaries=True, workers=1)
    sets = {"held back": held_back, "learned": learned[:_MOST_HELD_BACK], "kept": unrehearsed}
    columns = {
        name: (scores.scores_of(start, sentences), scores.scores_of(tuned, sentences))
        for name, sentences in sets.items()
        if sentences
    }
    print()
    scores.print_changes(columns)
    print()
    if unrehearsed:
        print(f"kept: agreement with {model}, on general text that was not rehearsed.")
    if held_back:
        print("To learn the sentences that were held back too, run again with --hold-back 0.")


def _bundled_model_for(sentences: Sequence[Sentence]) -> str:
    if reviewed.has_frames(sentences):
        return "frames"
    codes = [found.code for s in sentences if (found := identifying.language_of(s.text))]
    by_language = {pretrained.MODELS[name].language: name for name in pretrained.DEFAULTS}
    return by_language[codes[0]] if 2 * len(codes) > len(sentences) else pretrained.DEFAULTS[0]


def _in_language(task: Task, sentences: Sequence[Sentence]) -> list[Sentence]:
    def is_foreign(sentence: Sentence) -> bool:
        mismatch = identifying.mismatch_of(sentence.words, task.language, sentence.text)
        return bool(mismatch and mismatch.is_certain)

    return [sentence for sentence in sentences if not is_foreign(sentence)]


def _fit_for(task: Task, sentences: Sequence[Sentence], model: str) -> list[Sentence]:
    """Those in the model's language, with roles such as A0 in the model's spelling."""
    fitting, name = _in_language(task, sentences), task.language.name
    if not fitting:
        raise SrlError(f"no sentence is in {name}, as {model} is; name another with --model")
    if len(fitting) < len(sentences):
        errors.warn(
            f"sentences that are not in {name}, and are not learned: "
            f"{len(sentences) - len(fitting):,}; for those, run again with another --model"
        )
    has_frames = reviewed.has_frames(fitting)
    if has_frames not in (None, isinstance(task, FrameTask)):
        kind = "frames and their elements" if has_frames else "PropBank's"
        raise SrlError(f"these labels are {kind}, unlike {model}'s; name another with --model")
    spellings = {long_spelling(role): role for role in task.labels.roles}

    def respelled(sentence: Sentence) -> Sentence:
        predicates = []
        for predicate in sentence.predicates:
            arguments = (
                replace(span, role=spellings.get(long_spelling(span.role), span.role))
                for span in predicate.arguments
            )
            predicates.append(predicate.changed(arguments=tuple(arguments)))
        return sentence.with_predicates(predicates)

    return list(map(respelled, fitting))


def _divided(sentences: Sequence[Sentence], share: float) -> tuple[list[Sentence], list[Sentence]]:
    """Those to learn and those held back. The text decides, so a repeat is never in both."""
    texts = sorted({s.text for s in sentences}, key=lambda text: (zlib.crc32(text.encode()), text))
    held_back = set(texts[: min(int(share * len(texts)), _MOST_HELD_BACK)])
    return (
        [sentence for sentence in sentences if sentence.text not in held_back],
        [sentence for sentence in sentences if sentence.text in held_back],
    )
