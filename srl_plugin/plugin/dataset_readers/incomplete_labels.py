"""Warns of labels in training data that cannot be learned without another field."""

from collections.abc import Iterable

from srl_plugin import errors
from srl_plugin.annotation.sentence import Sentence


def warn_of_negation(sentences: Iterable[Sentence]) -> None:
    """A model that learns statuses reports negation too, whether or not it was taught that."""
    judged = [verb for sentence in sentences for verb in sentence.predicates if verb.status]
    if judged and all(verb.negated is None for verb in judged):
        errors.warn(
            'the training data has "status" but never "negated", so a model that learns statuses '
            'will guess that at random; give "negated" as true or false beside each status'
        )


def warn_of_frames(sentences: Iterable[Sentence]) -> None:
    """A frame is linked with a predicate's sense, or with its lemma."""
    places = [
        sentence.place
        for sentence in sentences
        for verb in sentence.predicates
        if verb.frame and not verb.sense and not verb.lemma
    ]
    if places:
        errors.warn(
            f'{places[0]}: a "frame" is learned only beside a "sense" or a "lemma"; '
            f"verbs that lack both: {len(places):,}"
        )
