"""The oracle edits of He et al. (2017). Each corrects a kind of error, and makes no overlap."""

from collections.abc import Callable, Iterator
from itertools import permutations, product
from typing import NamedTuple

from srl_plugin.annotation.roles import is_core


class Labelled(NamedTuple):
    start: int
    end: int
    role: str

    def overlaps(self, other: "Labelled") -> bool:
        return self.start < other.end and other.start < self.end


Spans = list[Labelled]
# The predicted spans to take out, and the gold ones to put in.
Change = tuple[Spans, Spans]
# From the wrong, missing, predicted and gold spans.
Edit = Callable[[Spans, Spans, Spans, Spans], Iterator[Change]]


def _fix_label(wrong: Spans, missing: Spans, predicted: Spans, gold: Spans) -> Iterator[Change]:
    return (([old], [new]) for old, new in product(wrong, missing) if old[:2] == new[:2])


def _move_core(wrong: Spans, missing: Spans, predicted: Spans, gold: Spans) -> Iterator[Change]:
    roles = [span.role for span in predicted + gold]
    for old, new in product(wrong, missing):
        is_unique = old.role == new.role and roles.count(old.role) == 2
        if is_unique and is_core(old.role) and not old.overlaps(new):
            yield [old], [new]


def _halves(parts: Spans, wholes: Spans) -> Iterator[Change]:
    for left, right in permutations(parts, 2):
        if 0 <= right.start - left.end <= 1:
            yield from (([left, right], [w]) for w in wholes if w[:2] == (left.start, right.end))


def _merge(wrong: Spans, missing: Spans, predicted: Spans, gold: Spans) -> Iterator[Change]:
    return _halves(wrong, missing)


def _split(wrong: Spans, missing: Spans, predicted: Spans, gold: Spans) -> Iterator[Change]:
    return ((whole, parts) for parts, whole in _halves(missing, wrong))


def _fix_boundary(wrong: Spans, missing: Spans, predicted: Spans, gold: Spans) -> Iterator[Change]:
    pairs = product(wrong, missing)
    return (([old], [new]) for old, new in pairs if old.role == new.role and old.overlaps(new))


def _drop(wrong: Spans, missing: Spans, predicted: Spans, gold: Spans) -> Iterator[Change]:
    return (([old], []) for old in wrong if not any(map(old.overlaps, gold)))


def _add(wrong: Spans, missing: Spans, predicted: Spans, gold: Spans) -> Iterator[Change]:
    return (([], [new]) for new in missing)


EDITS: dict[str, Edit] = {
    "fix label": _fix_label,
    "move core argument": _move_core,
    "merge spans": _merge,
    "split span": _split,
    "fix boundary": _fix_boundary,
    "drop span": _drop,
    "add span": _add,
}


def edited(predicted: Spans, gold: Spans) -> Iterator[tuple[str, Spans, Spans]]:
    """For each edit in turn: its name, the prediction after it, and the spans that it touched."""
    for name, edit in EDITS.items():
        touched: Spans = []
        while change := _next_change(edit, predicted, gold):
            predicted = sorted([span for span in predicted if span not in change[0]] + change[1])
            touched += change[0] + change[1]
        yield name, predicted, touched


def _next_change(edit: Edit, predicted: Spans, gold: Spans) -> Change | None:
    wrong = [span for span in predicted if span not in gold]
    missing = [span for span in gold if span not in predicted]
    for old, new in edit(wrong, missing, predicted, gold):
        others = [span for span in predicted if span not in old]
        if not any(span.overlaps(other) for span, other in product(new, others)):
            return old, new
    return None
