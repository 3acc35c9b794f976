"""BIO tags <-> labelled spans."""

import re
from collections.abc import Iterable, Sequence
from operator import attrgetter

from srl_plugin.annotation.roles import VERB, VERB_CONTINUATION
from srl_plugin.annotation.sentence import Argument, Predicate, plain_argument
from srl_plugin.errors import SrlError

_OPENING = re.compile(r"\[([^\[\]\s][^\[\]:]*(?::[^\[\]\s:]+)*):\s*")
_CLOSING = re.compile(r"\s*\]")
_SPACE = re.compile(r"\s*")
_START = attrgetter("start")


def verb_spans(predicate: Predicate) -> list[Argument]:
    """The predicate's own words as spans: V, then C-V for each later piece."""
    spans = [plain_argument(VERB, *predicate.pieces[0])]
    for start, end in predicate.pieces[1:]:
        spans.append(plain_argument(VERB_CONTINUATION, start, end))
    return spans


def with_spans(predicate: Predicate, spans: Sequence[Argument]) -> Predicate:
    """The reverse of `verb_spans`: V and C-V become pieces, and the rest arguments."""
    pieces, arguments = [], []
    for span in spans:
        if span.role in (VERB, VERB_CONTINUATION):
            pieces.append((span.start, span.end))
        else:
            arguments.append(span)
    return predicate.changed(pieces=tuple(pieces), arguments=tuple(arguments))


def outermost(spans: Iterable[Argument]) -> list[Argument]:
    """The spans that overlap no earlier one that was kept, in sentence order."""
    kept: list[Argument] = []
    for span in spans:
        for other in kept:
            if span.start < other.end and other.start < span.end:
                break
        else:
            kept.append(span)
    return sorted(kept, key=_START)


def flat_spans(predicate: Predicate) -> list[Argument]:
    """The spans that one row of tags can hold: the predicate, then the outermost arguments."""
    spans = [*verb_spans(predicate), *predicate.arguments]
    in_order, end = sorted(spans, key=_START), 0
    # Spans seldom overlap, and one look at each shows it.
    for span in in_order:
        if span.start < end:
            return outermost(spans)
        end = span.end
    return in_order


def spans_to_tags(spans: Iterable[Argument], num_words: int) -> list[str]:
    tags = ["O"] * num_words
    for span in spans:
        tags[span.start : span.end] = ["I-" + span.role] * (span.end - span.start)
        tags[span.start] = "B-" + span.role
    return tags


def description(spans: Iterable[Argument], words: Sequence[str]) -> str:
    """The words with the spans in brackets, as in `[ARG0: Dogs] [V: bark]`."""
    described = list(words)
    for span in spans:
        described[span.start] = f"[{span.role}: {described[span.start]}"
        described[span.end - 1] += "]"
    return " ".join(described)


def description_to_spans(described: str, words: Sequence[str]) -> list[Argument]:
    """The reverse of `description`. The words are known, so they may hold brackets themselves."""
    spans = []
    role, start, position = None, 0, 0
    words = [word.strip() for word in words]
    for index, word in enumerate(words):
        position = _end(_SPACE, described, position)
        opening = None if role else _OPENING.match(described, position)
        if opening and described.startswith(word, opening.end()):
            role, start, position = opening[1], index, opening.end()
        if not described.startswith(word, position):
            raise SrlError(
                f'"description" has {described[position:][:20]!r} in place of word {index}, '
                f"{word!r}; put the sentence's words in brackets, as in [ARG0: Dogs] [V: bark]"
            )
        position += len(word)
        # A bracket after a space may be the next word.
        is_word_next = "".join(words[index + 1 : index + 2]).startswith("]")
        end = _end(_CLOSING, described, position)
        if role and end > position and not (is_word_next and end > position + 1):
            spans.append(Argument(role, start, index + 1))
            role, position = None, end
    if role:
        raise SrlError(f'the bracket of {role} in "description" is never closed')
    if described[position:].strip():
        raise SrlError(f'"description" goes on after the last word: {described[position:][:20]!r}')
    return spans


def _end(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def tags_to_spans(tags: Sequence[str]) -> list[Argument]:
    """The spans of a row of tags. An I-X that continues no X opens one, as in CoNLL's scorer."""
    spans: list[Argument] = []
    for index, tag in enumerate(tags):
        if tag == "O":
            continue
        if tag[:2] not in ("B-", "I-"):
            raise SrlError(f"the tag {tag!r} at word {index} is not O, B-ROLE or I-ROLE")
        continues = tag[0] == "I" and index > 0 and tags[index - 1][2:] == tag[2:]
        spans.append(Argument(tag[2:], spans.pop().start if continues else index, index + 1))
    return spans
