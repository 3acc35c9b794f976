"""A FrameNet frame for a PropBank predicate, and an element for each of its roles.

The network chooses among the frames that training had for the predicate's sense or for its lexical
unit. Elements come from a table. In a model with no senses, the lemma stands for the sense, and an
element is its role's meaning too.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from srl_plugin import errors, language
from srl_plugin.annotation.roles import base_role, is_core
from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.decoding.viterbi import Scores
from srl_plugin.joint.blueprint import Labels, RoleElement
from srl_plugin.joint.task import Options
from srl_plugin.senses.inventory import Entry
from srl_plugin.senses.word_classes import VERB

# Whether the sense has had the frame, and the log of its share. Then the same for the unit.
FEATURE_WEIGHTS = (2.0, 1.0, 1.0, 0.5)
# A predicate that the model found gets no frame that is less likely than this.
_LEAST_PROBABILITY = 0.6
# As a frame in training data, this says that none fits. It can be chosen, and is not reported.
NO_FRAME = "none"


def link_keys(predicate: Predicate) -> tuple[str, str]:
    """What frames are counted under: "buy.01" and "buy.v". With no sense, "buy" and "buy.v"."""
    return _keys(predicate.sense, predicate.lemma, predicate.pos)


@lru_cache(maxsize=20_000)
def _keys(sense: str | None, lemma: str | None, pos: str | None) -> tuple[str, str]:
    of_sense = split_sense(sense).lemma
    unit = f"{of_sense if '_' in of_sense and pos == VERB else lemma}.{(pos or '')[:1]}"
    return sense or lemma or "", unit


def _linked(sentences: Iterable[Sentence]) -> Iterator[Predicate]:
    """A frame parser's own predicates have their frame as their sense, and need no link."""
    predicates = (predicate for sentence in sentences for predicate in sentence.predicates)
    return (verb for verb in predicates if verb.frame and not verb.is_frame_target)


def frame_counts(sentences: Iterable[Sentence], earlier: Iterable[Entry]) -> list[Entry]:
    """For `Labels`: the sentences' counts, added to a model's earlier ones."""
    counts = Counter({(key, frame): count for key, frame, count in earlier})
    for predicate in _linked(sentences):
        keys = link_keys(predicate) if predicate.lemma else filter(None, [predicate.sense])
        counts.update((key, predicate.frame or "") for key in set(keys))
    return [(key, frame, count) for (key, frame), count in sorted(counts.items())]


def role_elements(
    sentences: Iterable[Sentence], earlier: Iterable[RoleElement]
) -> list[RoleElement]:
    """For `Labels`: each role's commonest element in the sentences, or else its earlier one.

    Someone who corrects a role can leave the old role's element beside it. So a role does not
    take over an element that the earlier table gives to another, and a warning says so.
    """
    table = {entry[:3]: entry for entry in earlier}
    earlier_roles = defaultdict(list)
    for sense, frame, role, element in table.values():
        earlier_roles[sense, frame, element].append(role)
    counts = Counter[RoleElement]()
    for sentence in sentences:
        for entry in _role_elements_in(sentence):
            sense, frame, role, element = entry
            roles = [*earlier_roles[sense, frame, element], *earlier_roles["", frame, element]]
            if roles and role not in roles:
                errors.warn(
                    f"{sentence.place}: {element} is the element of {roles[0]} of {sense}, so it "
                    f'is not learned for {role}; correct or delete "element"'
                )
            else:
                counts[entry] += 1
    rarest_first = sorted(counts, key=lambda entry: (counts[entry], entry))
    return list((table | {entry[:3]: entry for entry in rarest_first}).values())


def _role_elements_in(sentence: Sentence) -> Iterator[RoleElement]:
    for predicate in _linked([sentence]):
        sense, frame = link_keys(predicate)[0], predicate.frame or ""
        for argument in predicate.arguments:
            if argument.element:
                yield sense, frame, base_role(argument.role), argument.element


class FrameLinks:
    """A model's tables of frames and elements."""

    def __init__(self, labels: Labels) -> None:
        self.frames = list(dict.fromkeys(frame for _, frame, _ in labels.frame_counts))
        self._frame_ids = {frame: number for number, frame in enumerate(self.frames)}
        self._counts: dict[str, dict[str, int]] = defaultdict(dict)
        for key, frame, count in labels.frame_counts:
            self._counts[key][frame] = count
        self._elements = {entry[:3]: entry[3] for entry in labels.role_elements}
        self._lemmatize = language.named(labels.language).lemmatize
        self._element = lru_cache(maxsize=20_000)(self._element_of)
        self._options = lru_cache(maxsize=20_000)(self._options_of)

    def options(self, predicate: Predicate, words: Sequence[str]) -> Options | None:
        """None where no frame fits the sense. One that was given still gets its words' best.

        words: those of its sentence.
        """
        sense, unit = link_keys(predicate)
        if predicate.score not in (None, 1):
            return self._options(sense, unit) if sense in self._counts else None
        # FrameNet has verbs that PropBank lacks, such as "there be" and the modals.
        phrase = "_".join(self._lemmatize(words[index]) for index in predicate.word_indices) + ".v"
        if phrase in self._counts and (unit not in self._counts or not predicate.is_one_word):
            unit = phrase
        is_known = sense in self._counts or unit in self._counts
        return self._options(sense, unit) if is_known else None

    def _options_of(self, sense: str, unit: str) -> Options:
        tables = [self._counts.get(key, {}) for key in (sense, unit)]
        names = list(tables[0] | tables[1])
        features = np.zeros((len(names), len(FEATURE_WEIGHTS)), np.float32)
        for column, counts in zip((0, 2), tables, strict=True):
            total = sum(counts.values()) + len(names)
            features[:, column] = [name in counts for name in names]
            features[:, column + 1] = [
                math.log((counts.get(name, 0) + 1) / total) for name in names
            ]
        ids = np.array([self._frame_ids[name] for name in names], np.int64)
        return Options(names, ids, features)

    def with_frame(self, predicate: Predicate, options: Options, logits: Scores) -> Predicate:
        """A predicate that was given gets its best frame, however unlikely that is."""
        frame, probability = options.best(logits, NO_FRAME)
        if frame == NO_FRAME or (probability < _LEAST_PROBABILITY and predicate.score != 1):
            return predicate
        sense = link_keys(predicate)[0]
        arguments = []
        for argument in predicate.arguments:
            element = self._element(sense, frame, argument.role)
            meaning = argument.meaning
            if element and not predicate.sense and is_core(argument.role):
                meaning = element.replace("_", " ").lower()
            arguments.append(argument.changed(element=element, meaning=meaning))
        return predicate.changed(frame=frame, frame_score=probability, arguments=tuple(arguments))

    def _element_of(self, sense: str, frame: str, role: str) -> str | None:
        """An entry with no sense is for any."""
        role = base_role(role)
        return self._elements.get((sense, frame, role)) or self._elements.get(("", frame, role))
