"""What the roles on a page mean."""

from collections.abc import Iterable
from typing import NamedTuple

from srl_plugin.annotation import bio
from srl_plugin.annotation.roles import MODIFIER_MEANINGS, base_role, long_spelling
from srl_plugin.annotation.sentence import Predicate
from srl_plugin.pages.drawing import hue

_GLOSSES = {
    "V": "the predicate, or its sense",
    "ARG0": "mostly the agent",
    "ARG1": "mostly what is acted on",
    "ARG2": "a recipient, result or attribute",
    "ARG3": "often a starting point",
    "ARG4": "often an end point",
    "ARG5": "a further participant",
    "ARGM": "a modifier",
    **MODIFIER_MEANINGS,
}
_PREFIX_GLOSSES = {"C-": "continues a span", "R-": "refers to a span, as “who” does"}


class Entry(NamedTuple):
    label: str
    # None for what has no colour of its own.
    hue: int | None
    gloss: str


def gloss(role: str) -> str | None:
    """What a role means with any predicate."""
    return _GLOSSES.get(base_role(role))


class Legend:
    """Gathers the roles of a page as it is written, so that its sentences can be a stream."""

    def __init__(self, predicates: Iterable[Predicate] = ()) -> None:
        self._roles: set[str] = set()
        self._has_elements = False
        self.add(predicates)

    def add(self, predicates: Iterable[Predicate]) -> None:
        for predicate in predicates:
            spans = (*bio.verb_spans(predicate), *predicate.arguments)
            self._roles.update(span.role for span in spans)
            self._has_elements |= predicate.is_frame_target and bool(predicate.arguments)

    def update(self, other: "Legend") -> None:
        self._roles |= other._roles
        self._has_elements |= other._has_elements

    def entries(self) -> list[Entry]:
        # A page may spell ARG0 as A0.
        spellings = {
            base_role(role): role.removeprefix("C-").removeprefix("R-")
            for role in sorted(self._roles)
        }
        entries = [
            Entry(spellings[role], hue(role), meaning)
            for role, meaning in _GLOSSES.items()
            if role in spellings
        ]
        entries += [
            Entry(prefix, None, meaning)
            for prefix, meaning in _PREFIX_GLOSSES.items()
            if any(long_spelling(role).startswith(prefix) for role in self._roles)
        ]
        if self._has_elements:
            entries.append(Entry("Name", None, "an element of its predicate's frame"))
        return entries
