"""What inference asks of the joint model's network, whichever library runs it."""

from collections.abc import Sequence
from typing import Literal, Protocol

import numpy as np

from srl_plugin.backends.jobs import Job
from srl_plugin.decoding.viterbi import Scores
from srl_plugin.joint.word_pieces import Indices

# The tagger's outputs for one predicate. Each holds log-probabilities along its last axis.
RoleScores = Sequence[Scores]
# What is chosen among `Options`: a sense, or the frame of a PropBank predicate.
Head = Literal["senses", "frames"]


class Network(Protocol):
    """A network that has encoded one batch of sentences, and scores choices about it."""

    def finder_probabilities(self) -> Scores:
        """Of NOTHING, START and LATER. Shape: (total_words, 3)"""

    def option_logits(
        self, head: Head, jobs: Sequence[Job], ids: Indices, features: Scores
    ) -> Scores:
        """For the jobs' stacked `Options`. Shape: (num_jobs, most_options)"""

    def role_scores(self, jobs: Sequence[Job]) -> list[RoleScores]:
        """For each job, with no padding."""


class MeanNetwork:
    """A product of experts: the mean of several networks' log-probabilities, normalised again."""

    def __init__(self, members: Sequence[Network]) -> None:
        self._members = members

    def finder_probabilities(self) -> Scores:
        probabilities = [member.finder_probabilities() for member in self._members]
        return np.exp(_normalised_mean(np.log(np.maximum(probabilities, 1e-30))))

    def option_logits(
        self, head: Head, jobs: Sequence[Job], ids: Indices, features: Scores
    ) -> Scores:
        logits = [member.option_logits(head, jobs, ids, features) for member in self._members]
        return np.mean(logits, axis=0)

    def role_scores(self, jobs: Sequence[Job]) -> list[RoleScores]:
        by_member = [member.role_scores(jobs) for member in self._members]
        return [
            [_normalised_mean(np.array(output)) for output in zip(*of_job, strict=True)]
            for of_job in zip(*by_member, strict=True)
        ]


def _normalised_mean(log_probabilities: Scores) -> Scores:
    """(num_members, ..., num_choices) -> (..., num_choices)"""
    mean = log_probabilities.mean(axis=0)
    return mean - np.logaddexp.reduce(mean, axis=-1, keepdims=True)
