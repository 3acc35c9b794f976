"""What the formats share that give each predicate a BIO tag for every word."""

from collections.abc import Iterable, Iterator, Sequence

from srl_plugin.annotation import bio
from srl_plugin.annotation.sentence import Predicate, Sentence


def tagged(index: int, tags: Sequence[str]) -> Predicate:
    return bio.with_spans(Predicate(index), bio.tags_to_spans(tags))


def joined(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Join neighbours with the same words and different predicates into one sentence."""
    held = None
    for sentence in sentences:
        if held and _continues(sentence, held):
            predicates = (*held.predicates, *sentence.predicates)
            held = held.with_predicates(sorted(predicates, key=lambda predicate: predicate.index))
            continue
        if held:
            yield held
        held = sentence
    if held:
        yield held


def _continues(sentence: Sentence, earlier: Sentence) -> bool:
    new, taken = ({verb.index for verb in one.predicates} for one in (sentence, earlier))
    return sentence.words == earlier.words and bool(new and taken) and new.isdisjoint(taken)
