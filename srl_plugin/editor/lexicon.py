"""What a model knows of senses, frames and roles: the choices, and their meanings."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from srl_plugin.annotation.roles import MODIFIER_MEANINGS, VERB, base_role, long_spelling
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence
from srl_plugin.backends.jobs import Job
from srl_plugin.joint.frame_links import FEATURE_WEIGHTS, NO_FRAME
from srl_plugin.joint.propbank import NUMBERED, PropBankTask
from srl_plugin.joint.spans import SpanTask
from srl_plugin.joint.task import Options, Task
from srl_plugin.pages import legend
from srl_plugin.senses import word_classes
from srl_plugin.senses.inventory import form_at

# A continuation, a reference, or an argument that is direct speech.
_RARE_ROLE = re.compile(r"^[CR]-|\d-DSP")


class Choice(NamedTuple):
    name: str
    meaning: str = ""
    # If false, it is offered only to someone who searches for it.
    is_likely: bool = True


class Lexicon:
    """task: that of a joint model. Any other model has no lexicon, and leaves a few plain choices.

    has_frames: whether a predicate's sense is a frame, and its roles are that frame's elements.
    """

    def __init__(self, task: Task | None, has_frames: bool) -> None:
        self.has_frames, self._task = has_frames, task
        self._links = task.links if isinstance(task, SpanTask) else None
        # By sense and role.
        self._meanings: dict[str | None, dict[str, str]] = defaultdict(dict)
        self._core_numbers: dict[str | None, dict[str, int]] = defaultdict(dict)
        for sense, role, meaning in task.labels.elements if task else ():
            self._meanings[sense][role] = meaning or self._meanings[sense].get(role, "")
        for (frame, element), number in task.labels.core_numbers().items() if task else ():
            self._core_numbers[frame][element] = number

    @property
    def has_senses(self) -> bool:
        return self._task is None or bool(self._task.labels.senses)

    def gloss(self, sense: str | None) -> str:
        """A roleset's definition. A model has none for a frame, so its core elements stand in."""
        return self._meanings[sense].get(VERB) or ", ".join(self._core_numbers[sense])

    def senses(self, sentence: Sentence, predicate: Predicate) -> list[Choice]:
        if self._task is None or not self.has_senses:
            return []
        options = self._task.options(Job(sentence, replace(predicate, lexical_unit=None)))
        likely = options.names
        if len(likely) >= len(self._task.labels.senses) and self.has_frames:
            likely = likely[: len(options.units)]
        names = dict.fromkeys([*likely, *(self._task.labels.senses if self.has_frames else ())])
        return [Choice(name, self.gloss(name), name in likely) for name in names]

    def particle(self, sentence: Sentence, predicate: Predicate, sense: str | None) -> str | None:
        """The further word that the predicate must have for that sense, as "up" for give_up.07."""
        if sense is None or not isinstance(self._task, PropBankTask):
            return None
        return self._task.rolesets.needed_word(form_at(sentence, predicate.index), sense)

    def frames(self, sentence: Sentence, predicate: Predicate) -> list[Choice]:
        """The frames beside a roleset, each with the elements that the numbered roles would be."""
        if self._links is None:
            return []
        options = self._frame_options(sentence, predicate)
        likely = list(options.names) if options else []
        roles = tuple(Argument(role, 0, 1) for role in NUMBERED)
        probe = self.with_lemma(sentence, predicate).changed(arguments=roles)
        choices = []
        for frame in dict.fromkeys([*likely, *self._links.frames]):
            arguments = self.described(probe.changed(frame=frame)).arguments * (frame in likely)
            elements = [f"{span.role} {span.element}" for span in arguments if span.element]
            choices.append(Choice(frame, ", ".join(elements), frame in likely))
        return [choice for choice in choices if choice.name != NO_FRAME]

    def frame_for_sense(self, sentence: Sentence, predicate: Predicate) -> str | None:
        """Its own frame if training had that with its sense, or else the commonest that it had."""
        options = self._frame_options(sentence, predicate)
        if options is None:
            return None
        has_had = options.features[:, 0] > 0
        weights = options.features @ np.array(FEATURE_WEIGHTS)
        frames = [options.names[number] for number in np.argsort(-weights) if has_had[number]]
        if predicate.frame in frames:
            return predicate.frame
        return frames[0] if frames and frames[0] != NO_FRAME else None

    def _frame_options(self, sentence: Sentence, predicate: Predicate) -> Options | None:
        given = self.with_lemma(sentence, predicate).changed(score=1.0)
        return self._links.options(given, sentence.words) if self._links else None

    def with_lemma(self, sentence: Sentence, predicate: Predicate) -> Predicate:
        """With the lemma that its sense implies. One that has no part of speech is a verb."""
        if self._task is None:
            return predicate
        pos, word = predicate.pos or word_classes.VERB, form_at(sentence, predicate.index)
        if not predicate.sense:
            word = sentence.text[slice(*sentence.characters(*predicate.pieces[0]))].lower()
        lemma = word_classes.lemma_of(word, pos, predicate.sense, self._task.language)
        return predicate.changed(lemma=predicate.lemma or lemma, pos=pos)

    def takes(self, sense: str | None, role: str) -> bool:
        """False only for a role that the lexicon's entry for the sense lacks."""
        roles, base = self._meanings[sense], base_role(role)
        if self.has_frames:
            return not roles or role in roles or base in roles
        return base not in NUMBERED or base in roles or not any(map(roles.get, NUMBERED))

    def roles(self, predicate: Predicate) -> list[Choice]:
        """A frame's core elements, or a roleset's numbered roles, come first."""
        if self.has_frames:
            core = self._core_numbers[predicate.sense]
            names = dict.fromkeys([*core, *self._meanings[predicate.sense]])
            return [Choice(name, "core" if name in core else "") for name in names]
        known = self._task.labels.roles if self._task else [*NUMBERED, *MODIFIER_MEANINGS]
        roles = sorted(known, key=lambda role: (base_role(role) != long_spelling(role), role))
        probe = predicate.changed(arguments=tuple(Argument(role, 0, 1) for role in roles))
        return [
            Choice(
                span.role,
                span.meaning or span.element or legend.gloss(span.role) or "",
                self.takes(predicate.sense, span.role) and not _RARE_ROLE.search(span.role),
            )
            for span in self.described(probe).arguments
        ]

    def described(self, predicate: Predicate) -> Predicate:
        """With each argument's meaning and element as its role, the sense and the frame give."""
        arguments = tuple(self._described(predicate, span) for span in predicate.arguments)
        predicate = predicate.changed(arguments=arguments)
        if self._links is None or predicate.frame in (None, NO_FRAME):
            return predicate
        only = Options([predicate.frame or ""], np.zeros(1, np.int64), np.zeros((1, 0), np.float32))
        framed = self._links.with_frame(predicate, only, np.zeros(1, np.float32))
        return predicate.changed(arguments=framed.arguments)

    def _described(self, predicate: Predicate, argument: Argument) -> Argument:
        role = base_role(argument.role)
        if self.has_frames:
            element = role if predicate.frame else None
            number = self._core_numbers[predicate.sense].get(role)
            return replace(argument, meaning=None, element=element, core_number=number)
        meaning = self._meanings[predicate.sense].get(role) or MODIFIER_MEANINGS.get(role)
        return replace(argument, meaning=meaning, element=None)
