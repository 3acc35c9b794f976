"""Scoring one stream of sentences against another."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import zip_longest

from srl_plugin.annotation import Sentence
from srl_plugin.errors import SrlError, located
from srl_plugin.scoring.frames import FrameScorer
from srl_plugin.scoring.roles import RoleScorer
from srl_plugin.text import unescape


def score_roles(
    scorer: RoleScorer, gold: Iterable[Sentence], predicted: Iterable[Sentence]
) -> None:
    """The two must hold the same sentences, with the same words, in the same order."""
    for number, (wanted, given) in enumerate(zip_longest(gold, predicted)):
        if wanted is None:
            raise SrlError(f"{given.place}: the gold data ended after {number} sentences")
        if given is None:
            raise SrlError(f"{wanted.place}: the predictions ended after {number} sentences")
        with located(f"{wanted.place} and {given.place}"):
            _check_words(wanted, given)
            if wanted.is_annotated:
                scorer.add(wanted, given)
    if not scorer.predicates.gold:
        raise SrlError("the gold data has no predicates to score against")


def _check_words(gold: Sentence, predicted: Sentence) -> None:
    for index, (wanted, given) in enumerate(zip_longest(gold.words, predicted.words, fillvalue="")):
        if wanted != given and unescape(wanted) != unescape(given):
            raise SrlError(
                f"the sentences do not line up: word {index} is {wanted!r} and {given!r}"
            )


def score_frames(
    scorer: FrameScorer, gold: Iterable[Sentence], predicted: Iterable[Sentence]
) -> None:
    """The two must hold the same texts. Records may come in any order, as in a CCL submission."""
    by_text = defaultdict(list)
    for sentence in predicted:
        by_text[sentence.text].append(sentence)
    unused = {text for text, same in by_text.items() if any(each.predicates for each in same)}
    for sentence in gold:
        if sentence.predicates and sentence.text not in by_text:
            raise SrlError(f"{sentence.place}: the predictions have no sentence with this text")
        unused.discard(sentence.text)
        scorer.add(sentence, *by_text.get(sentence.text, ()))
    if unused:
        raise SrlError(
            f"{by_text[min(unused)][0].place}: the gold data has no sentence with this text"
        )
    if not scorer.frames["all"].gold:
        raise SrlError("the gold data has no frames to score against")
