"""Span scores, by the rules of CoNLL-2005's srl-eval.pl."""

from collections.abc import Iterable

from srl_plugin.annotation.roles import long_spelling
from srl_plugin.annotation.sentence import Predicate, Span
from srl_plugin.scoring.roles import Item, RoleScorer


class SpanScorer(RoleScorer):
    """Counts the arguments whose role and every piece are right."""

    def items(self, predicate: Predicate) -> list[Item]:
        return joined((a.start, a.end, long_spelling(a.role)) for a in predicate.arguments)


def joined(spans: Iterable[tuple[int, int, str]]) -> list[Item]:
    """Join spans into arguments. C-X joins the latest X, and without one counts as X."""
    arguments: list[tuple[str, list[Span]]] = []
    latest: dict[str, list[Span]] = {}
    for start, end, role in spans:
        base = role.removeprefix("C-")
        if base == role or base not in latest:
            latest[base] = []
            arguments.append((base, latest[base]))
        latest[base].append((start, end))
    return [(role, tuple(pieces)) for role, pieces in arguments]
