"""A joint model that reads characters, and answers in words.

Its finder also says whether each character starts a word. Inference joins the sentence's words
where it does not, and goes on as for any model, with the characters' scores pooled over those
words. So a span never ends inside a word, and no word is two predicates.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srl_plugin.annotation import regrouping
from srl_plugin.annotation.alignment import Alignment
from srl_plugin.annotation.roles import MODIFIER_MEANINGS, base_role
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.annotation.text import characters_of
from srl_plugin.backends.jobs import Job, Predicates
from srl_plugin.decoding import Constraints
from srl_plugin.decoding.tag_set import OUTSIDE
from srl_plugin.decoding.viterbi import Scores
from srl_plugin.joint.event_fields import FIRST_OF_ENTITY, NO_ENTITY
from srl_plugin.joint.network import Head, Network, RoleScores
from srl_plugin.joint.potential_complements import with_potential_complement
from srl_plugin.joint.spans import SpanTask
from srl_plugin.joint.task import LATER, NOTHING, START
from srl_plugin.joint.word_pieces import Indices

# The finder's fourth choice: a later character of a word that is no predicate.
INSIDE = 3
# A word such as a URL is read by its first and last characters, this many of each.
_EDGE_CHARACTERS = 6
_IMPOSSIBLE = -1e4


class CharacterTask(SpanTask):
    """PropBank's roles in a language that is written without spaces."""

    finder_choices = 4

    def read_as(self, words: Sequence[str]) -> Sequence[str]:
        return spelling(words)

    def given(self, predicate: Predicate) -> Predicate:
        """In a corpus of characters, a predicate's later pieces are the rest of its word."""
        return predicate.unlabelled()

    def decode(
        self, jobs: Sequence[Job], scores: Sequence[RoleScores], constraints: Constraints
    ) -> list[Predicate]:
        predicates = super().decode(jobs, scores, constraints)
        return list(map(with_potential_complement, predicates, (job.sentence for job in jobs)))

    def _meaning_of(self, sense: str | None, role: str) -> str | None:
        return super()._meaning_of(sense, role) or MODIFIER_MEANINGS.get(base_role(role))


def spelling(words: Sequence[str]) -> list[str]:
    """The characters that the model reads."""
    return [character for word in words for character in _characters(word)]


def _characters(word: str) -> Sequence[str]:
    if len(word) == 1:
        return word
    characters = characters_of(word)
    if len(characters) > 2 * _EDGE_CHARACTERS:
        return characters[:_EDGE_CHARACTERS] + characters[-_EDGE_CHARACTERS:]
    return characters or [word]


def spelled(sentence: Sentence) -> Sentence:
    """The sentence with each character as a word, for training."""
    return regrouping.split(sentence, list(map(_characters, sentence.words)))


def finder_targets(sentence: Sentence) -> NDArray[np.bool_]:
    """The choices that the annotation allows for each character. Shape: (num_characters, 4)

    A sentence in which every word is one character shows words only by the edges of its spans.
    """
    characters = spelled(sentence)
    size = len(characters.words)
    allowed = np.ones((size, 4), bool)
    starts = {0, *regrouping.span_edges(characters)}
    if size > len(sentence.words):
        starts.update(accumulate(len(_characters(word)) for word in sentence.words))
        later = sorted(set(range(size)) - starts)
        allowed[np.ix_(later, [NOTHING, START])] = False
    allowed[np.ix_(sorted(starts - {size}), [LATER, INSIDE])] = False
    allowed[np.ix_(characters.settled_words(), [START, LATER])] = False
    for predicate in characters.predicates:
        [(start, end), *_] = predicate.pieces
        allowed[start:end] = np.arange(4) == LATER
    for predicate in characters.predicates:
        allowed[predicate.index] = np.arange(4) == START
    return allowed


class _Grouping(NamedTuple):
    """One sentence's words, as the model has them."""

    # Its source is the words that were given.
    alignment: Alignment
    # Where each starts, and then the total.
    among_characters: Indices
    # How many characters come before the sentence in the batch.
    offset: int
    # The sentence's characters, as words.
    characters: Sentence


class WordNetwork:
    """A `Network` over the model's own words, from one over their characters."""

    def __init__(self, network: Network, sentences: Sequence[Sentence]) -> None:
        self._network = network
        self._finder = network.finder_probabilities()
        starts_a_word = self._finder[:, NOTHING] + self._finder[:, START] > 0.5
        self._groupings: list[_Grouping] = []
        self.sentences: list[Sentence] = []
        offset = 0
        for sentence in sentences:
            grouping = _grouping(sentence, starts_a_word, offset)
            self._groupings.append(grouping)
            self.sentences.append(_grouped(sentence, grouping.alignment))
            offset += len(grouping.characters.words)

    @property
    def alignments(self) -> list[Alignment]:
        """Of each sentence's words, as the model has them, to those that were given."""
        return [grouping.alignment for grouping in self._groupings]

    def in_given_words(self, predicates: Predicates) -> Predicates:
        pairs = zip(self.alignments, predicates, strict=True)
        return [list(map(alignment.to_source, found)) for alignment, found in pairs]

    def finder_probabilities(self) -> Scores:
        """A word is a predicate if any of its characters starts one, as in a user's 不是."""
        starts = [grouping.among_characters[:-1] + grouping.offset for grouping in self._groupings]
        return np.maximum.reduceat(self._finder, np.concatenate(starts))

    def option_logits(
        self, head: Head, jobs: Sequence[Job], ids: Indices, features: Scores
    ) -> Scores:
        return self._network.option_logits(head, list(map(self._spelled_job, jobs)), ids, features)

    def role_scores(self, jobs: Sequence[Job]) -> list[RoleScores]:
        scores = self._network.role_scores(list(map(self._spelled_job, jobs)))
        return [
            _pooled(job_scores, self._groupings[job.row].among_characters, job.predicate.index)
            for job, job_scores in zip(jobs, scores, strict=True)
        ]

    def _spelled_job(self, job: Job) -> Job:
        """The predicate is the character of its word that most likely starts one."""
        _, edges, offset, characters = self._groupings[job.row]
        start, end = edges[job.predicate.index : job.predicate.index + 2].tolist()
        index = start + int(self._finder[offset + start : offset + end, START].argmax())
        return Job(characters, Predicate(index, sense=job.predicate.sense), offset, job.row)


def _grouping(sentence: Sentence, starts_a_word: NDArray[np.bool_], offset: int) -> _Grouping:
    """Words that came with syntax are not joined, since it is of those words."""
    spellings = list(map(_characters, sentence.words))
    starts = np.array([0, *accumulate(map(len, spellings))])
    edges = list(range(len(starts)))
    if not regrouping.has_syntax(sentence):
        proposed = np.flatnonzero(starts_a_word[offset + starts[:-1]]).tolist()
        edges = regrouping.agreeing_edges(sentence, [*proposed, *_spaces(sentence.words)])
    characters = Sentence(tuple(chain.from_iterable(spellings)), text=sentence.text)
    return _Grouping(Alignment.of_edges(edges), starts[edges], offset, characters)


def _spaces(words: Sequence[str]) -> list[int]:
    """Two Latin words or two numbers had a space between them, which the model cannot see."""
    pairs = (left[-1:] + right[:1] for left, right in pairwise(words))
    return [
        index
        for index, pair in enumerate(pairs, 1)
        if pair.isascii() and (pair.isalpha() or pair.isdigit())
    ]


def _grouped(sentence: Sentence, alignment: Alignment) -> Sentence:
    if len(alignment.starts) == len(sentence.words):
        return sentence
    return replace(
        sentence,
        words=tuple(
            "".join(sentence.words[start:end]) for start, end in zip(*alignment, strict=True)
        ),
        predicates=tuple(map(alignment.from_source, sentence.predicates)),
        # A word may have been joined across a space, and so not be in the text.
        text="",
        left_out=(),
    )


def _pooled(scores: RoleScores, edges: Indices, predicate: int) -> RoleScores:
    """A span that opens or ends at any character of a word takes in the whole word."""
    openings, ends, heads, classes, *events = scores
    starts = edges[:-1]
    # For each word, the character where a span most likely opens.
    words = np.repeat(np.arange(len(starts)), np.diff(edges))
    openers = np.lexsort((openings[:, OUTSIDE], words))[starts]
    word_ends = np.log(np.add.reduceat(np.exp(ends[openers]), starts, axis=1) + 1e-30)
    # The predicate's own extent is settled.
    word_ends[predicate] = _IMPOSSIBLE
    word_ends[predicate, predicate] = 0
    roles = openings[openers], word_ends, np.logaddexp.reduceat(heads, starts), classes
    if not events:
        return roles
    statuses, negation, sources, entities = events
    sources = np.logaddexp.reduceat(sources, starts, axis=1)
    # A word is in an entity if any of its characters is.
    word_entities = entities[starts]
    word_entities[:, NO_ENTITY] = np.minimum.reduceat(entities[:, NO_ENTITY], starts)
    word_entities[:, FIRST_OF_ENTITY] = np.maximum.reduceat(entities[:, FIRST_OF_ENTITY], starts)
    return *roles, statuses, negation, sources, word_entities
