"""Span scores, by the rules of CoNLL-2005's srl-eval.pl."""

from srl_plugin.annotation import Predicate, Span
from srl_plugin.roles import long_spelling
from srl_plugin.scoring.roles import Item, RoleScorer


class SpanScorer(RoleScorer):
    def items(self, predicate: Predicate) -> list[Item]:
        """C-X joins the latest X, and without one counts as X. All pieces have to match."""
        arguments: list[tuple[str, list[Span]]] = []
        latest: dict[str, list[Span]] = {}
        for argument in predicate.arguments:
            role = long_spelling(argument.role)
            base = role.removeprefix("C-")
            if base == role or base not in latest:
                latest[base] = []
                arguments.append((base, latest[base]))
            latest[base].append((argument.start, argument.end))
        return [(role, tuple(pieces)) for role, pieces in arguments]
