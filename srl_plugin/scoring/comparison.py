"""Lining one stream of sentences up with another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from srl_plugin import errors
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.annotation.text import split_at, unescape, words_within
from srl_plugin.errors import SrlError, located
from srl_plugin.formats.conll2005 import NO_WORD
from srl_plugin.scoring.frames import NO_ANSWER, answered_targets
from srl_plugin.scoring.roles import RoleScorer, paired

# A gold sentence, and the labellings of it that a system gave.
Aligned = tuple[Sentence, Sequence[Sentence]]


def score_roles(
    scorer: RoleScorer, gold: Iterable[Sentence], predicted: Iterable[Sentence]
) -> None:
    for wanted, given in by_order(gold, predicted):
        scorer.add_labellings(wanted, given)


def by_order(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Iterator[Aligned]:
    """Pair the sentences of two streams, which must have the same words in the same order."""
    has_predicates = False
    num_other_lemmas, first_other_lemma = 0, ""
    for number, (wanted, given) in enumerate(zip_longest(gold, predicted)):
        if wanted is None:
            raise SrlError(f"{given.place}: the gold data ended after {number} sentences")
        if given is None:
            raise SrlError(f"{wanted.place}: the predictions ended after {number} sentences")
        with located(f"{wanted.place} and {given.place}"):
            _check_words(wanted, given)
        if _lacks_words(wanted) or _lacks_words(given):
            num_other_lemmas += _num_other_lemmas(wanted, given)
            first_other_lemma = first_other_lemma or (given.place if num_other_lemmas else "")
        if _lacks_words(wanted):
            wanted = replace(wanted, words=given.words, text=given.text)
        has_predicates |= bool(wanted.predicates)
        if wanted.is_annotated:
            yield wanted, [given]
    if not has_predicates:
        raise SrlError("the gold data has no predicates to score against")
    if num_other_lemmas:
        errors.warn(
            f"{first_other_lemma}: {num_other_lemmas:,} targets, from here on, have another lemma "
            "than the gold one. They are scored by their position, where srl-eval.pl would count "
            "their arguments as missed; check that both files hold the same sentences"
        )


def _lacks_words(sentence: Sentence) -> bool:
    return set(sentence.words) == {NO_WORD}


def _num_other_lemmas(gold: Sentence, predicted: Sentence) -> int:
    """Count the targets whose lemmas differ: without words, the only sign of a mismatch."""
    return sum(
        predicate.lemma != answer.lemma
        for predicate, answer in paired(gold, predicted)
        if predicate and answer and predicate.lemma and answer.lemma
    )


def _check_words(gold: Sentence, predicted: Sentence) -> None:
    if _lacks_words(gold) or _lacks_words(predicted):
        if len(gold.words) != len(predicted.words):
            raise SrlError(
                "the sentences do not line up: "
                f"they have {len(gold.words)} and {len(predicted.words)} words"
            )
        return
    for index, (wanted, given) in enumerate(zip_longest(gold.words, predicted.words, fillvalue="")):
        if wanted != given and unescape(wanted) != unescape(given):
            raise SrlError(
                f"the sentences do not line up: word {index} is {wanted!r} and {given!r}"
            )


def by_text(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Iterator[Aligned]:
    """Pair each gold sentence that has a target with the labellings of its text, in any order."""
    with_text, unused = defaultdict(list), set()
    for sentence in predicted:
        with_text[sentence.text].append(sentence)
        if sentence.predicates:
            unused.add(sentence.text)
    has_frames = False
    for sentence in gold:
        if sentence.predicates and sentence.text not in with_text:
            raise SrlError(f"{sentence.place}: the predictions have no sentence with this text")
        unused.discard(sentence.text)
        has_frames |= any(target.sense for target in sentence.predicates)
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
    common = Sentence(words, text=gold.text, id=gold.id, place=gold.place)

    def moved(sentence: Sentence, target: Predicate) -> Predicate:
        def span(start: int, end: int) -> tuple[int, int]:
            return words_within(offsets, *sentence.characters(start, end))

        pieces = tuple(span(*piece) for piece in target.pieces)
        arguments = tuple(
            replace(element, start=start, end=end, heads=())
            for element in target.arguments
            for start, end in [span(element.start, element.end)]
        )
        return replace(target, index=pieces[0][0], pieces=pieces, arguments=arguments)

    for target, labelling, answer in answered_targets(gold, predicted):
        yield common, moved(gold, target), None if answer is NO_ANSWER else moved(labelling, answer)
