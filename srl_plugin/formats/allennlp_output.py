"""The predictions of AllenNLP's own SRL models -> records of srl_jsonl.

They name each predicate by its word, and give no index. Their tags can miss that word, or have
several V spans.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from srl_plugin import errors
from srl_plugin.annotation import bio
from srl_plugin.annotation.roles import VERB, VERB_CONTINUATION
from srl_plugin.errors import SrlError, located
from srl_plugin.storage import records
from srl_plugin.storage.records import Record

Placed = tuple[str, Any]

_VERB_KEYS = {"verb", "description", "tags"}


def as_own_records(lines: Iterable[Placed]) -> Iterator[Placed]:
    """Convert AllenNLP's predictions to records of srl_jsonl, and pass any other line on."""
    for place, value in _joined(lines):
        if _is_prediction(value):
            with located(place):
                value = {**value, "verbs": _indexed(value, place)}
        yield place, value


def _joined(lines: Iterable[Placed]) -> Iterator[Placed]:
    """Join the lines that --use-dataset-reader writes, one for each predicate, into sentences."""
    held: list[Placed] = []  # The latest record, which the next line may add to.
    for place, value in lines:
        is_one_verb = isinstance(value, dict) and value.keys() >= {"words", "verb", "tags"}
        if is_one_verb and "verbs" not in value:
            verbs = [{"verb": value["verb"], "tags": value["tags"]}] if value["verb"] else []
            if held and _continues(held[0][1], value["words"], verbs):
                held[0][1]["verbs"] += verbs
                continue
            yield from held
            held = [(place, {"words": value["words"], "verbs": verbs})]
        else:
            yield from (*held, (place, value))
            held = []
    yield from held


def _continues(earlier: Record, words: object, verbs: list[Record]) -> bool:
    """Whether a line adds to the sentence before. A repeated sentence repeats its predictions."""
    has_verbs = bool(verbs and earlier["verbs"])
    return has_verbs and earlier["words"] == words and verbs[0] not in earlier["verbs"]


def _is_prediction(value: object) -> bool:
    if not isinstance(value, dict) or "format_version" in value or "words" not in value:
        return False
    verbs = value.get("verbs")
    return isinstance(verbs, list) and all(
        isinstance(verb, dict) and {"verb", "tags"} <= verb.keys() <= _VERB_KEYS for verb in verbs
    )


def _indexed(record: Record, place: str) -> list[Record]:
    words = records.optional_list(record, "words", str) or ()
    verbs = record["verbs"]
    choices = [_choices(verb, words) for verb in verbs]
    indexed: list[Record] = []
    previous = -1
    for number, verb in enumerate(verbs):
        # The verbs are in sentence order, so each lies between its neighbours.
        following = min((later[-1] for later in choices[number + 1 :]), default=len(words))
        between = [index for index in choices[number] if previous < index < following]
        indices = between or choices[number]
        if len(indices) > 1:
            errors.warn(
                f'{place}: the tags do not say which "{verb["verb"]}" is the predicate, so word '
                f'{indices[0]} was taken; to choose, give the verb an "index" and a V tag there'
            )
        previous = indices[0]
        indexed.append(_verb(verb, previous))
    return indexed


def _choices(verb: Record, words: Sequence[str]) -> list[int]:
    """The words that could be the predicate: those that spell it, and are tagged V if any is."""
    word, tags = records.required(verb, "verb", str), records.labels(verb, "tags") or ()
    if len(tags) != len(words):
        raise SrlError(f"the verb {word!r} has {len(tags)} tags for {len(words)} words")
    spelled = [index for index, other in enumerate(words) if other == word]
    tagged = [index for index, tag in enumerate(tags) if tag[2:] == VERB]
    untagged = [index for index in spelled if tags[index] == "O"]
    choices = [index for index in spelled if index in tagged] or untagged or spelled or tagged[:1]
    if not choices:
        raise SrlError(f'the verb {word!r} is not among the words; give its "index"')
    return choices


def _verb(verb: Record, index: int) -> Record:
    tags = list(records.labels(verb, "tags") or ())
    spans = bio.tags_to_spans(tags)
    pieces = [span for span in spans if span.role in (VERB, VERB_CONTINUATION)]
    is_plain = len(pieces) == 1 and pieces[0].role == VERB and tags[index][2:] == VERB
    if is_plain and tags == bio.spans_to_tags(spans, len(tags)):
        return {**verb, "index": index}
    return {
        "index": index,
        "pieces": [[piece.start, piece.end] for piece in pieces],
        "arguments": [
            {"role": span.role, "start": span.start, "end": span.end}
            for span in spans
            if span not in pieces
        ],
    }
