"""Names the labels that fine-tuning adds to a model, since some are mistakes."""

import difflib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from srl_plugin import errors
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.joint.frame_links import NO_FRAME
from srl_plugin.senses.inventory import Entry

# A warning names this many, the rarest first, and counts the rest.
_MOST_NAMED = 20


def warn(sentences: Iterable[Sentence], roles: Iterable[str], senses: Iterable[str]) -> None:
    """`roles` and `senses` are what the model has."""
    role_places, sense_places = defaultdict(list), defaultdict(list)
    for sentence in sentences:
        for predicate in sentence.predicates:
            sense_places[predicate.sense or ""].append(sentence.place)
            for argument in predicate.arguments:
                role_places[argument.role].append(sentence.place)
    _warn_of("roles", role_places, set(roles))
    _warn_of("senses", sense_places, set(senses))


def warn_of_links(sentences: Iterable[Sentence], frame_counts: Iterable[Entry]) -> None:
    """A frame that is new to its roleset may have been left over when the sense was corrected."""
    places = defaultdict(list)
    for sentence in sentences:
        for verb in sentence.predicates:
            if verb.sense and verb.frame not in (None, NO_FRAME) and not verb.is_frame_target:
                places[f"{verb.sense} as {verb.frame}"].append(sentence.place)
    _warn_of("frames", places, {f"{sense} as {frame}" for sense, frame, _ in frame_counts})


def warn_of_elements(
    sentences: Iterable[Sentence], elements: Collection[tuple[str, str, str]]
) -> None:
    """Likewise a role that is new to a frame which the model has."""
    frames = {frame for frame, _, _ in elements}
    places = defaultdict(list)
    for sentence in sentences:
        for target in sentence.predicates:
            if target.is_frame_target and target.sense in frames:
                for argument in target.arguments:
                    places[f"{argument.role} of {target.sense}"].append(sentence.place)
    _warn_of("frame elements", places, {f"{role} of {frame}" for frame, role, _ in elements})


def _warn_of(kind: str, places: dict[str, list[str]], known: Collection[str]) -> None:
    new = [label for label in places if label and label not in known]
    new.sort(key=lambda label: len(places[label]))
    lines = [_description(label, places[label], known) for label in new[:_MOST_NAMED]]
    if len(new) > _MOST_NAMED:
        lines.append(f"and {len(new) - _MOST_NAMED:,} more")
    if lines:
        heading = f"the model lacks these {kind}, and will learn them as new ones:"
        errors.warn("\n  ".join([heading, *lines]))


def _description(label: str, places: Sequence[str], known: Collection[str]) -> str:
    times = "once, at" if len(places) == 1 else f"{len(places):,} times, first at"
    nearest = difflib.get_close_matches(label.upper(), known, n=1, cutoff=0.7)
    nearest = nearest or difflib.get_close_matches(label, known, n=1, cutoff=0.8)
    hint = f" (the model has {nearest[0]})" if nearest else ""
    return f"{label}: {times} {places[0]}{hint}"
