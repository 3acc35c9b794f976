"""Names the roles and senses that fine-tuning adds to a model, since some are typing mistakes."""

import difflib
from collections import Counter
from collections.abc import Iterable

from srl_plugin import errors
from srl_plugin.annotation.sentence import Sentence

# A warning names this many, the rarest first, and counts the rest.
_MOST_NAMED = 20


class _Kind:
    """Roles, or senses."""

    def __init__(self, name: str, known: Iterable[str]) -> None:
        self._name, self._known = name, set(known)
        self._counts = Counter[str]()
        self._first_place: dict[str, str] = {}

    def note(self, label: str | None, place: str) -> None:
        if label and label not in self._known:
            self._counts[label] += 1
            self._first_place.setdefault(label, place)

    def warn(self) -> None:
        labels = sorted(self._counts, key=self._counts.__getitem__)
        lines = list(map(self._description, labels[:_MOST_NAMED]))
        if len(labels) > _MOST_NAMED:
            lines.append(f"and {len(labels) - _MOST_NAMED:,} more")
        if lines:
            heading = f"the model lacks these {self._name}, and will learn them as new ones:"
            errors.warn("\n  ".join([heading, *lines]))

    def _description(self, label: str) -> str:
        count = self._counts[label]
        times = "once, at" if count == 1 else f"{count:,} times, first at"
        nearest = difflib.get_close_matches(label.upper(), self._known, n=1, cutoff=0.7)
        nearest = nearest or difflib.get_close_matches(label, self._known, n=1, cutoff=0.8)
        hint = f" (the model has {nearest[0]})" if nearest else ""
        return f"{label}: {times} {self._first_place[label]}{hint}"


def warn(sentences: Iterable[Sentence], roles: Iterable[str], senses: Iterable[str]) -> None:
    """`roles` and `senses` are what the model has."""
    new_roles, new_senses = _Kind("roles", roles), _Kind("senses", senses)
    for sentence in sentences:
        for predicate in sentence.predicates:
            new_senses.note(predicate.sense, sentence.place)
            for argument in predicate.arguments:
                new_roles.note(argument.role, sentence.place)
    new_roles.warn()
    new_senses.warn()
