"""Status, negation, source and entities: from a network's scores, and as its targets."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from srl_plugin.annotation.sentence import STATUSES, Predicate, Sentence, Span
from srl_plugin.decoding.viterbi import Scores

# What a word of an argument is: in no entity, the first of one, or a later one.
NO_ENTITY, FIRST_OF_ENTITY, IN_ENTITY = range(3)
_LONGEST_SOURCE = 16
_EVEN = math.log(0.5)


class EventScores(NamedTuple):
    """Log-probabilities along the last axis. They follow a span tagger's own outputs."""

    # Shapes: (num_statuses,), and (2,) for affirmed and negated.
    statuses: Scores
    negation: Scores
    # Of the source's first and last word, or the predicate's for none. Shape: (2, num_words)
    sources: Scores
    # Shape: (num_words, 3)
    entities: Scores


def status_fields(scores: EventScores, sentence: Sentence, predicate: Predicate) -> dict[str, Any]:
    """The fields of `Predicate` that say whether it happened, and who says so."""
    fields: dict[str, Any] = {
        "status": STATUSES[scores.statuses.argmax()],
        "negated": scores.negation.item(1) > _EVEN,
    }
    if scores.sources.item(0, predicate.index) < _EVEN and len(sentence.words) > 1:
        span = _likeliest_source(scores.sources, predicate.index)
        fields["source_words"] = span
        fields["source"] = sentence.text[slice(*sentence.characters(*span))]
    return fields


def _likeliest_source(scores: Scores, predicate: int) -> Span:
    firsts, lasts = scores.tolist()
    firsts[predicate] = -math.inf
    start = firsts.index(max(firsts))
    limit = min(start + _LONGEST_SOURCE, predicate if start < predicate else len(lasts))
    return start, max(range(start, limit), key=lasts.__getitem__) + 1


def entities_in(start: int, end: int, kinds: Sequence[int]) -> tuple[Span, ...]:
    """`kinds` has the likeliest of the three for each word of the sentence."""
    entities: list[Span] = []
    for index in range(start, end):
        if kinds[index] == IN_ENTITY and entities and entities[-1][1] == index:
            entities[-1] = entities[-1][0], index + 1
        elif kinds[index] != NO_ENTITY:
            entities.append((index, index + 1))
    return tuple(entities)


def entity_kinds(predicate: Predicate) -> dict[int, int]:
    """The reverse of `entities_in`, for the words of the arguments whose entities are known."""
    kinds: dict[int, int] = {}
    for argument in predicate.arguments:
        if argument.entities is not None:
            kinds |= dict.fromkeys(range(argument.start, argument.end), NO_ENTITY)
            for start, end in argument.entities:
                kinds |= {start: FIRST_OF_ENTITY, **dict.fromkeys(range(start + 1, end), IN_ENTITY)}
    return kinds


def located_source(sentence: Sentence, predicate: Predicate) -> Span | None:
    """The nearest words that spell the predicate's source, unless it is in another sentence."""
    if predicate.source_elsewhere:
        return None
    wanted = "".join((predicate.source or "").split())
    words = ["".join(word.split()) for word in sentence.words]
    text, edges = "".join(words), [0, *accumulate(map(len, words))]
    index_at = {edge: index for index, edge in enumerate(edges)}
    spans = [
        (index_at[edge], index_at[edge + len(wanted)])
        for edge in edges
        if wanted and text.startswith(wanted, edge) and edge + len(wanted) in index_at
    ]
    outside = [(start, end) for start, end in spans if not start <= predicate.index < end]
    # A straight mark after the predicate closes the quotation.
    if not any(map(str.isalnum, wanted)):
        outside = [(start, end) for start, end in outside if end <= predicate.index]
    # In "He said he left", the source of "left" is not its own subject.
    arguments = {(argument.start, argument.end) for argument in predicate.arguments}
    return min(
        outside, key=lambda span: (span in arguments, abs(span[0] - predicate.index)), default=None
    )
