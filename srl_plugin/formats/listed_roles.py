"""Universal Propositions 2 lists heads (`A0:3|A1:7`) and spans (`A0:1-3`) in a predicate's row."""

import re
from collections.abc import Iterator
from dataclasses import replace

from srl_plugin.annotation import bio
from srl_plugin.annotation.head_spans import Widener
from srl_plugin.annotation.roles import VERB, VERB_CONTINUATION, short_spelling
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence
from srl_plugin.errors import SrlError
from srl_plugin.formats import head_columns

_LOCATED_ROLE = re.compile(r"(.+):(\d+)(?:-(\d+))?")
_VERB_ROLES = (VERB, VERB_CONTINUATION)


def labelled(sentence: Sentence, target: Predicate, head_cell: str, span_cell: str) -> Predicate:
    """The target with the arguments that its two cells list."""
    size = len(sentence.words)
    heads = [head for head in _listed(head_cell, size) if head.role not in _VERB_ROLES]
    arguments, pieces = [], []
    for span in _listed(span_cell, size):
        if span.role in _VERB_ROLES:
            pieces.append((span.start, span.end))
            continue
        inside = [
            head for head in heads if head.role == span.role and span.start <= head.start < span.end
        ]
        heads = [head for head in heads if head not in inside]
        head_words = tuple(head.start for head in inside)
        arguments.append(Argument(span.role, span.start, span.end, head_words))
    if heads:
        # Heads that no span accounts for are widened, as in version 1.
        roles = [(head.start, head.role) for head in heads]
        arguments += Widener(sentence).labelled(target, roles).arguments
    return replace(target, arguments=tuple(arguments), pieces=tuple(pieces))


def _listed(cell: str, num_words: int) -> list[Argument]:
    arguments = []
    for entry in cell.split("|") if cell != "_" else ():
        match = _LOCATED_ROLE.fullmatch(entry)
        if match is None or not 1 <= int(match[2]) <= int(match[3] or match[2]) <= num_words:
            raise SrlError(f"{entry!r} is not like A0:3 or A0:1-3, within the {num_words} words")
        arguments.append(Argument(match[1], int(match[2]) - 1, int(match[3] or match[2])))
    return arguments


def cells(predicate: Predicate) -> tuple[str, str]:
    """A predicate's cells of heads and of spans. V is listed only if it is more than one word."""
    spans = [*([] if predicate.is_one_word else bio.verb_spans(predicate)), *predicate.arguments]
    for span in spans:
        if "|" in span.role:
            raise SrlError(f"a list cannot hold the role {span.role!r}; use srl_jsonl")
    heads = (f"{short_spelling(span.role)}:{head + 1}" for span in spans for head in span.heads)
    extents = (f"{short_spelling(span.role)}:{span.start + 1}-{span.end}" for span in spans)
    return "|".join(heads) or "_", "|".join(extents) or "_"


def changes(sentence: Sentence) -> Iterator[str]:
    for predicate in sentence.predicates:
        yield from head_columns.sense_changes(predicate)
        taken: list[Argument] = []
        for argument in predicate.arguments:
            if argument.role in _VERB_ROLES:
                yield f"the role {argument.role}"
            # A head is read as that of the first span with its role that holds it.
            rivals = [span for span in taken if span.end > argument.start]
            if any(
                short_spelling(span.role) == short_spelling(argument.role) and head < span.end
                for span in rivals
                for head in argument.heads
            ):
                yield "the heads of nested spans"
            taken.append(argument)
