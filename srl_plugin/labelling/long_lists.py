"""A long list -> several sentences, each of which repeats the stem before some of the items.

Every predicate's output has its whole sentence, as tags, a column or a cell. So the output of a
list that is one sentence grows with the square of its items.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from srl_plugin.annotation.alignment import Alignment
from srl_plugin.annotation.sentence import Sentence, Span
from srl_plugin.documents import lists
from srl_plugin.errors import SrlError
from srl_plugin.labelling.readings import Prepared, Reading, stretches

# A sentence takes no further item once its items have this many words.
_FULL = 250
# The words of a list that is given as one sentence, and so must come back as one.
_LONGEST_WHOLE = 5000


def check_whole(prepared: Prepared) -> None:
    size = len(prepared.sentence.words)
    if len(prepared.readings) > 1 and size > _LONGEST_WHOLE:
        raise SrlError(
            f"the list has {size:,} words, and the limit for one sentence is {_LONGEST_WHOLE:,}: "
            'give it as running "text"'
        )


def divided(prepared: Prepared) -> list[Prepared]:
    """The sentences in which one of running text is reported. Only a long list has several."""
    sentence, readings = prepared.sentence, prepared.readings
    if len(readings) < 2 or len(sentence.words) <= _FULL:
        return [prepared]
    all_stretches = stretches(readings)
    openings = [(0, 0), *_openings(sentence, readings), (len(readings), len(sentence.words))]
    parts = []
    for (first, start), (last, end) in pairwise(openings):
        stems = [_with_colon(sentence, span) for span in all_stretches[first] if span[1] <= start]
        parts.append(_part(prepared, stems, (start, end), readings[first:last]))
    return parts


def _openings(sentence: Sentence, readings: Sequence[Reading]) -> Iterator[tuple[int, int]]:
    """The reading and the word at which each later sentence begins."""
    start = 0
    for number, (previous, reading) in enumerate(pairwise(readings), 1):
        ends, starts = previous.alignment.ends, reading.alignment.starts
        # An item that is empty has no words to begin or to end a sentence with.
        item_start = bisect_left(starts, ends[-1]) if ends else len(starts)
        if item_start == len(starts) or ends[-1] - start < _FULL:
            continue
        left, right = sentence.offsets[ends[-1] - 1][1], sentence.offsets[starts[item_start]][0]
        edge = left + lists.separator_end(sentence.text[left:right])
        start = bisect_left(sentence.offsets, (edge, 0))
        yield number, start


def _with_colon(sentence: Sentence, stem: Span) -> Span:
    start, end = stem
    return (start, end + 1) if sentence.words[end] in (":", "：") else stem


def _part(
    prepared: Prepared, stems: Sequence[Span], items: Span, readings: Sequence[Reading]
) -> Prepared:
    """The sentence that has these spans of the whole list's words."""
    whole = prepared.sentence
    # Each stem brings the white space that follows it.
    repeated = [(whole.offsets[start][0], whole.offsets[end][0]) for start, end in stems]
    item_characters = whole.characters(*items)
    indices = [index for span in (*stems, items) for index in range(*span)]
    sentence = replace(
        whole,
        words=tuple(whole.words[index] for index in indices),
        text="".join(whole.text[start:end] for start, end in (*repeated, item_characters)),
        origin=whole.char_start + item_characters[0],
        stems=tuple((whole.char_start + start, whole.char_start + end) for start, end in repeated),
    )
    places = {index: place for place, index in enumerate(indices)}
    moved = tuple(
        Reading(words, Alignment.of_indices([places[index] for index in alignment.starts]))
        for words, alignment in readings
    )
    names = tuple(
        (places[start], places[end - 1] + 1) for start, end in prepared.names if start in places
    )
    return prepared._replace(sentence=sentence, readings=moved, names=names)
