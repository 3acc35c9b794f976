"""The order of a frame's core elements, which decides the columns of an event.

FrameNet lists them in no meaningful order: Commerce_sell has Buyer, Goods and Seller. Here whoever
acts comes first, as PropBank's ARG0 does, and the rest keep the lexicon's order.
"""

from collections import defaultdict
from collections.abc import Iterable

# A frame, and one of its elements.
Element = tuple[str, str]

_ACTORS = ("Agent", "Cause")


def numbered(
    listed: Iterable[tuple[str, str, int]], parents: Iterable[tuple[str, str, str]]
) -> dict[Element, int]:
    """Each core element's number within its frame, from 0.

    listed: (frame, core element, its place in the lexicon)
    parents: (frame, element, an element that it inherits from, such as "Giving.Donor")
    """
    actors = _heirs_of_actors(parents)
    ranked: dict[str, list[tuple[bool, int, str]]] = defaultdict(list)
    for frame, name, place in listed:
        acts = name in _ACTORS or (frame, name) in actors
        ranked[frame].append((not acts, place, name))
    return {
        (frame, name): number
        for frame, elements in ranked.items()
        for number, (_, _, name) in enumerate(sorted(elements))
    }


def _heirs_of_actors(parents: Iterable[tuple[str, str, str]]) -> set[Element]:
    """A Seller is one, since it inherits from a Donor, which inherits from an Agent."""
    children: dict[Element, list[Element]] = defaultdict(list)
    for frame, name, parent in parents:
        parent_frame, _, parent_name = parent.partition(".")
        children[parent_frame, parent_name].append((frame, name))
    heirs: set[Element] = set()
    pending = [element for element in children if element[1] in _ACTORS]
    while pending:
        found = set(children[pending.pop()]) - heirs
        heirs |= found
        pending += found
    return heirs
