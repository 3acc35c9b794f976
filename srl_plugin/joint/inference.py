"""How a joint model labels a batch: predicates, senses, roles and then frames, on any `Network`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.backends.batching import batches_by_size
from srl_plugin.backends.jobs import (
    Job,
    Predicates,
    answer_requests,
    by_sentence,
    jobs_of,
    map_in_groups,
)
from srl_plugin.backends.requests import Answer, Request
from srl_plugin.decoding import Constraints
from srl_plugin.decoding.viterbi import Scores
from srl_plugin.joint.characters import CharacterTask, WordNetwork
from srl_plugin.joint.frame_links import FrameLinks
from srl_plugin.joint.network import Head, Network
from srl_plugin.joint.spans import SpanTask
from srl_plugin.joint.task import Options, Task, stacked

# The most that are decoded at once, since a long sentence can have a thousand predicates.
_PART_PREDICATES, _PART_WORDS = 256, 16_000
# Jobs are scored together if their numbers of options lie between the same two of these.
_OPTION_COUNTS = (1, 6, 60, math.inf)
_ONE_OPTION = np.zeros(1, np.float32)


def answer(
    task: Task, network: Network, requests: Sequence[Request], constraints: Constraints
) -> list[Answer]:
    """Find and label predicates. Characters are grouped into words once for both."""

    def answers_of(network: Network, requests: Sequence[Request]) -> list[Answer]:
        label = partial(_label, task, network, constraints=constraints)
        return answer_requests(requests, partial(_find, task, network), label)

    if not isinstance(task, CharacterTask):
        return answers_of(network, requests)
    words = WordNetwork(network, [request.sentence for request in requests])
    grouped = list(map(Request, words.sentences, (request.find_predicates for request in requests)))
    answers = []
    for request, (labelled, _), alignment in zip(
        requests, answers_of(words, grouped), words.alignments, strict=True
    ):
        predicates = list(map(alignment.to_source, labelled.predicates))
        answers.append(Answer(request.sentence.with_predicates(predicates), alignment))
    return answers


def find_predicates(task: Task, network: Network, sentences: Sequence[Sentence]) -> Predicates:
    if not isinstance(task, CharacterTask):
        return _find(task, network, sentences)
    words = WordNetwork(network, [sentence.with_predicates(()) for sentence in sentences])
    return words.in_given_words(_find(task, words, words.sentences))


def label_predicates(
    task: Task, network: Network, sentences: Sequence[Sentence], constraints: Constraints
) -> Predicates:
    if not isinstance(task, CharacterTask):
        return _label(task, network, sentences, constraints)
    words = WordNetwork(network, sentences)
    return words.in_given_words(_label(task, words, words.sentences, constraints))


def _find(task: Task, network: Network, sentences: Sequence[Sentence]) -> Predicates:
    probabilities = network.finder_probabilities()
    found, start = [], 0
    for sentence in sentences:
        end = start + len(sentence.words)
        found.append(task.found(sentence, probabilities[start:end]))
        start = end
    return found


def _label(
    task: Task, network: Network, sentences: Sequence[Sentence], constraints: Constraints
) -> Predicates:
    def label(part: list[Job]) -> list[Predicate]:
        part = with_senses(task, network, part)
        tagged = [job for job in part if task.has_roles(job.predicate)]
        decoded = iter(task.decode(tagged, network.role_scores(tagged), constraints))
        predicates = [
            next(decoded) if task.has_roles(job.predicate) else task.without_roles(job)
            for job in part
        ]
        if isinstance(task, SpanTask) and task.links:
            return _with_frames(task.links, network, part, predicates)
        return predicates

    jobs = jobs_of(sentences)
    sizes = [max(job.length, _PART_WORDS // _PART_PREDICATES) for job in jobs]
    return by_sentence(map_in_groups(label, jobs, batches_by_size(sizes, _PART_WORDS)), sentences)


def with_senses(task: Task, network: Network, jobs: Sequence[Job]) -> list[Job]:
    """A predicate that comes with a sense keeps it."""
    options = [task.options(job) for job in jobs]
    logits = _option_logits(network, "senses", jobs, options)
    chosen = []
    for job, choices, job_logits in zip(jobs, options, logits, strict=True):
        predicate = task.with_sense(job, choices, job_logits)
        if job.predicate.sense:
            predicate = replace(predicate, sense=job.predicate.sense, sense_score=None)
        chosen.append(job._replace(predicate=predicate))
    return chosen


def _with_frames(
    links: FrameLinks, network: Network, jobs: Sequence[Job], predicates: Sequence[Predicate]
) -> list[Predicate]:
    """`predicates` are the jobs', with their senses and roles."""
    options = {
        number: choices
        for number, predicate in enumerate(predicates)
        if (choices := links.options(predicate, jobs[number].sentence.words))
    }
    framed = list(predicates)
    logits = _option_logits(network, "frames", [jobs[n] for n in options], [*options.values()])
    for (number, choices), job_logits in zip(options.items(), logits, strict=True):
        framed[number] = links.with_frame(predicates[number], choices, job_logits)
    return framed


def _option_logits(
    network: Network, head: Head, jobs: Sequence[Job], options: Sequence[Options]
) -> list[Scores]:
    """With no padding. Most jobs have one option or a few, and need not be padded to the most."""
    logits = [_ONE_OPTION] * len(jobs)
    counts = [len(choices.names) for choices in options]
    for least, most in pairwise(_OPTION_COUNTS):
        if numbers := [number for number, count in enumerate(counts) if least < count <= most]:
            ids, features = stacked([options[number] for number in numbers])
            padded = network.option_logits(head, [jobs[n] for n in numbers], ids, features)
            for number, row in zip(numbers, padded, strict=True):
                logits[number] = row[: counts[number]]
    return logits
