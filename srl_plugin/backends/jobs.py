"""A batch of sentences as a flat list of predicates to label, and back again."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.backends.requests import Answer, Request

Item = TypeVar("Item")
Output = TypeVar("Output")

# The predicates of each sentence in a batch.
Predicates = list[list[Predicate]]


class Job(NamedTuple):
    """One predicate to label."""

    sentence: Sentence
    predicate: Predicate
    # How many words, and how many sentences, come before its sentence in the batch.
    offset: int = 0
    row: int = 0

    @property
    def length(self) -> int:
        return len(self.sentence.words)


def jobs_of(sentences: Sequence[Sentence]) -> list[Job]:
    jobs, offset = [], 0
    for row, sentence in enumerate(sentences):
        jobs += [Job(sentence, predicate, offset, row) for predicate in sentence.predicates]
        offset += len(sentence.words)
    return jobs


def by_sentence(answers: Iterable[Predicate], sentences: Sequence[Sentence]) -> Predicates:
    """The reverse of `jobs_of`, for one answer to each job."""
    remaining = iter(answers)
    return [list(islice(remaining, len(sentence.predicates))) for sentence in sentences]


def map_in_groups(
    work: Callable[[list[Item]], Iterable[Output]],
    items: Sequence[Item],
    groups: Iterable[Sequence[int]],
) -> list[Output]:
    """Call `work` on each group of positions in `items`, and give the answers in their order."""
    answers: dict[int, Output] = {}
    for group in groups:
        answers.update(zip(group, work([items[position] for position in group]), strict=True))
    return [answers[position] for position in range(len(items))]


def answer_requests(
    requests: Sequence[Request],
    find: Callable[[Sequence[Sentence]], Predicates],
    label: Callable[[Sequence[Sentence]], Predicates],
) -> list[Answer]:
    """Find the predicates of the requests that ask for it, and then label every predicate."""
    sentences = [request.sentence for request in requests]
    if any(request.find_predicates for request in requests):
        sentences = [
            request.sentence.with_predicates(found) if request.find_predicates else request.sentence
            for request, found in zip(requests, find(sentences), strict=True)
        ]
    return list(map(Answer, map(Sentence.with_predicates, sentences, label(sentences))))
