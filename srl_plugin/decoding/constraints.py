"""The rules of He et al. (2017), and what breaking each one costs."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from srl_plugin.decoding.tag_set import VERB_CONTINUATION_ROLE, TagSet
from srl_plugin.errors import SrlError

HARD = math.inf


class RoleSpan(NamedTuple):
    role: int
    start: int
    end: int
    # True where the first tag is I- and not B-.
    is_stray: bool = False


@dataclass(frozen=True)
class Constraints:
    """The penalty for each violation of a rule, in nats. 0 is off, and infinity is a hard rule."""

    # I-X continues an X.
    bio: float = HARD
    # A0 to A5 and AA come at most once each.
    unique_core: float = HARD
    # C-X needs an earlier X.
    continuation: float = HARD
    # R-X needs an X anywhere.
    reference: float = 0.0
    # An argument is a constituent of the given tree.
    syntax: float = 0.0
    # One V span covers the predicate, with C-V for its later pieces. On or off.
    predicate: float = HARD
    # No penalty, but a probability: an argument that is less likely than this is then dropped.
    confidence: float = 0.0

    def updated(self, settings: Mapping[str, Any] | None) -> Constraints:
        """Apply JSON settings: "hard" or true, "off" or false, or a penalty."""
        names = [field.name for field in fields(self)]
        if not isinstance(settings, Mapping | None):
            raise SrlError(f"constraints must be a JSON object with keys among {', '.join(names)}")
        penalties = {}
        for name, value in (settings or {}).items():
            if name not in names:
                raise SrlError(f"there is no constraint {name!r}; choose from {', '.join(names)}")
            if value is True or value == "hard":
                value = HARD
            elif value is False or value == "off":
                value = 0.0
            if name == "predicate" and value not in (0, HARD):
                raise SrlError(f'the constraint predicate is "hard" or "off", not {value!r}')
            if name == "confidence" and not (isinstance(value, int | float) and 0 <= value < 1):
                raise SrlError(f"the confidence is at least 0 and below 1, not {value!r}")
            if not isinstance(value, int | float) or not value >= 0:
                raise SrlError(
                    f'the constraint {name} is "hard", "off" or a penalty above 0, not {value!r}'
                )
            penalties[name] = float(value)
        return replace(self, **penalties)


def violations(
    spans: Sequence[RoleSpan],
    tag_set: TagSet,
    constituents: Collection[tuple[int, int]] | None = None,
) -> Iterator[tuple[str, RoleSpan]]:
    """Each violation of the five rules, as the rule's name and the span at fault."""
    anywhere = earlier = 0
    for span in spans:
        anywhere |= tag_set.role_bit[span.role]
    for span in spans:
        role, start, end, is_stray = span
        if is_stray:
            yield "bio", span
        if tag_set.core_bit[role] & earlier:
            yield "unique_core", span
        if tag_set.continued_bit[role] & ~earlier:
            yield "continuation", span
        if tag_set.referenced_bit[role] & ~anywhere:
            yield "reference", span
        is_argument = role > VERB_CONTINUATION_ROLE
        if constituents is not None and is_argument and (start, end) not in constituents:
            yield "syntax", span
        earlier |= tag_set.role_bit[role]
