"""Lining one stream of sentences up with another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.annotation.text import split_at, unescape, words_within
from srl_plugin.errors import SrlError, located
from srl_plugin.scoring.frames import answer_to
from srl_plugin.scoring.roles import RoleScorer

# A gold sentence, and the labellings of it that a system gave.
Aligned = tuple[Sentence, Sequence[Sentence]]


def score_roles(
    scorer: RoleScorer, gold: Iterable[Sentence], predicted: Iterable[Sentence]
) -> None:
    for wanted, given in by_order(gold, predicted):
        scorer.add_labellings(wanted, given)


def by_order(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Iterator[Aligned]:
    """The two must hold the same sentences, with the same words, in the same order."""
    has_predicates = False
    for number, (wanted, given) in enumerate(zip_longest(gold, predicted)):
        if wanted is None:
            raise SrlError(f"{given.place}: the gold data ended after {number} sentences")
        if given is None:
            raise SrlError(f"{wanted.place}: the predictions ended after {number} sentences")
        with located(f"{wanted.place} and {given.place}"):
            _check_words(wanted, given)
        has_predicates |= bool(wanted.predicates)
        if wanted.is_annotated:
            yield wanted, [given]
    if not has_predicates:
        raise SrlError("the gold data has no predicates to score against")


def _check_words(gold: Sentence, predicted: Sentence) -> None:
    for index, (wanted, given) in enumerate(zip_longest(gold.words, predicted.words, fillvalue="")):
        if wanted != given and unescape(wanted) != unescape(given):
            raise SrlError(
                f"the sentences do not line up: word {index} is {wanted!r} and {given!r}"
            )


def by_text(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Iterator[Aligned]:
    """The two must hold the same texts. Records may come in any order, as in a CCL submission."""
    with_text = defaultdict(list)
    for sentence in predicted:
        with_text[sentence.text].append(sentence)
    unused = {text for text, same in with_text.items() if any(each.predicates for each in same)}
    has_frames = False
    for sentence in gold:
        if sentence.predicates and sentence.text not in with_text:
            raise SrlError(f"{sentence.place}: the predictions have no sentence with this text")
        unused.discard(sentence.text)
        has_frames |= any(each.sense for each in sentence.predicates)
        if sentence.predicates:
            yield sentence, with_text[sentence.text]
    if unused:
        raise SrlError(
            f"{with_text[min(unused)][0].place}: the gold data has no sentence with this text"
        )
    if not has_frames:
        raise SrlError("the gold data has no frames to score against")


def frame_pairs(
    gold: Sentence, predicted: Sequence[Sentence]
) -> Iterator[tuple[Sentence, Predicate, Predicate | None]]:
    """Each target and its answer, on words that are split finely enough for both."""
    edges = (edge for sentence in predicted for word in sentence.offsets for edge in word)
    offsets = split_at(gold.offsets, edges)
    words = tuple(gold.text[start:end] for start, end in offsets)
    common = Sentence(words, text=gold.text, place=gold.place)

    def moved(sentence: Sentence, target: Predicate) -> Predicate:
        def span(start: int, end: int) -> tuple[int, int]:
            return words_within(offsets, *sentence.characters(start, end))

        pieces = tuple(span(*piece) for piece in target.pieces)
        arguments = tuple(
            replace(each, start=start, end=end, heads=())
            for each in target.arguments
            for start, end in [span(each.start, each.end)]
        )
        return replace(target, index=pieces[0][0], pieces=pieces, arguments=arguments)

    for target in gold.predicates:
        if target.sense is not None:
            answer = answer_to(target, gold, predicted)
            yield common, moved(gold, target), answer and moved(*answer)
