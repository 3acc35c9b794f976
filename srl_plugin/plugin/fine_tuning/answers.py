"""A model's answers for sentences that have their words."""

from collections.abc import Iterable

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.streaming.labeller import StreamingLabeller


def answers_to(
    labeller: StreamingLabeller, sentences: Iterable[Sentence], find_predicates: bool
) -> list[Sentence | None]:
    """None for a sentence that cannot be labelled, such as one that is too long."""
    queries = (labeller.read_sentence(sentence, find_predicates) for sentence in sentences)
    return [next(iter(result.sentences), None) for result in labeller.stream(queries)]
