"""Names the roles and senses that fine-tuning adds to a model, since some are typing mistakes."""

import difflib
from collections import Counter
from collections.abc import Iterable, Iterator

from allennlp.data import Instance

from srl_plugin import errors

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


class NewLabels:
    def __init__(self, roles: Iterable[str], senses: Iterable[str]) -> None:
        """The arguments are what the model has."""
        self._roles, self._senses = _Kind("roles", roles), _Kind("senses", senses)

    def noting(self, instances: Iterable[Instance]) -> Iterator[Instance]:
        for instance in instances:
            example = instance["examples"].metadata
            for predicate in () if example.is_held_out else example.sentence.predicates:
                self._senses.note(predicate.sense, example.sentence.place)
                for argument in predicate.arguments:
                    self._roles.note(argument.role, example.sentence.place)
            yield instance

    def warn(self) -> None:
        self._roles.warn()
        self._senses.warn()
