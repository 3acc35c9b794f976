"""The starting model's own answers, as further training data, so that it keeps what it knew.

A dozen corrections of "bombed" to bomb.01 would teach that it is never bomb.02. So the corrected
words are rehearsed in other contexts too. An answer that looks like a corrected one is not
rehearsed, unless the model is far surer of it.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from srl_plugin import language
from srl_plugin.annotation import bio
from srl_plugin.annotation.roles import VERB, is_core
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence
from srl_plugin.joint.frame_links import NO_FRAME
from srl_plugin.plugin.fine_tuning.answers import answers_to
from srl_plugin.scoring.roles import paired
from srl_plugin.storage import files
from srl_plugin.streaming.labeller import StreamingLabeller

_TEXT = Path(__file__).with_name("text")
# The bounds on how many sentences are rehearsed. Between them, it is twice the corrected ones.
_FEWEST, _MOST = 500, 3000
_NUM_UNREHEARSED = 200
# For each mistake in a word: how many real sentences have it, and how many have it swapped in.
_CONTRASTS_PER_MISTAKE = 12
# Of the mistakes, only this many count, and those in the commonest words come first.
_MOST_CONTRASTED = 20
# An answer with more doubt than this is as likely wrong.
_MOST_DOUBT = 0.5
# An answer that is like a mistake is trusted if it has under this share of the mistake's doubt.
_TRUSTED_SHARE = 0.25
# A word can stand in for another with the same one of these.
_ENDINGS = ("ing", "ed", "s", "")

# A predicate's word in lower case, and its part of speech.
Word = tuple[str, str | None]


class Rehearsal(NamedTuple):
    """Sentences with the starting model's labels."""

    general: list[Sentence]
    contrasts: list[Sentence]
    # For measuring what is kept.
    unrehearsed: list[Sentence]


class Mistakes:
    """What a model gets wrong in the corrected sentences."""

    def __init__(self, labeller: StreamingLabeller, corrected: Sequence[Sentence]) -> None:
        self.lemmatize = language.named(labeller.backend.language).lemmatize
        self.words = Counter[Word]()
        self._missed_words: set[str] = set()
        # For each wrong analysis, the most doubt at which the same analysis is still trusted.
        self._trusted_doubt = defaultdict[Hashable, float](lambda: _MOST_DOUBT)
        self._arguments: set[Hashable] = set()
        answers = answers_to(labeller, corrected, find_predicates=True)
        for sentence, answer in zip(corrected, answers, strict=True):
            for gold, found in paired(sentence, answer) if answer else ():
                self._add(sentence, gold, found)

    def _add(self, sentence: Sentence, gold: Predicate | None, found: Predicate | None) -> None:
        if gold and not found:
            self._missed_words.add(sentence.words[gold.index].lower())
            self.words[sentence.words[gold.index].lower(), gold.pos] += 1
        elif found and (not _agrees(gold, found) if gold else sentence.complete):
            analysis, doubt = self._analysis(sentence, found), _TRUSTED_SHARE * _doubt(found)
            self._trusted_doubt[analysis] = min(self._trusted_doubt[analysis], doubt)
            self.words[sentence.words[found.index].lower(), found.pos] += 1
            roles = {(span.start, span.end): span.role for span in gold.arguments} if gold else {}
            self._arguments.update(
                _role_and_words(sentence, span)
                for span in found.arguments
                if roles.get((span.start, span.end), span.role) != span.role
            )

    def _analysis(self, sentence: Sentence, predicate: Predicate) -> Hashable:
        """Its lemma, its sense, and the order of its main roles."""
        main = (
            span.role
            for span in bio.flat_spans(predicate)
            if span.role == VERB or is_core(span.role) or span.core_number is not None
        )
        return self.lemmatize(sentence.words[predicate.index]), predicate.sense, *main

    def without(self, answer: Sentence) -> Sentence:
        """With the doubtful predicates, and any like a mistake, left out: they teach nothing."""
        kept, left_out = [], set(answer.left_out)
        for predicate in answer.predicates:
            arguments = (_role_and_words(answer, span) for span in predicate.arguments)
            is_trusted = _doubt(predicate) < self._trusted_doubt[self._analysis(answer, predicate)]
            if is_trusted and self._arguments.isdisjoint(arguments):
                kept.append(predicate)
            else:
                left_out.update(predicate.word_indices)
        words = enumerate(answer.words)
        left_out.update(index for index, word in words if word.lower() in self._missed_words)
        left_out.difference_update(predicate.index for predicate in kept)
        return replace(answer, predicates=tuple(kept), left_out=tuple(sorted(left_out)))


def _agrees(gold: Predicate, found: Predicate) -> bool:
    """In whatever the gold predicate states."""
    names = [name for name in ("sense", "frame", "status") if getattr(gold, name)]
    if gold.frame == NO_FRAME:
        gold = gold.changed(frame=None)
    names += ["negated", "source"] if gold.status else []
    gold_spans, found_spans = (
        [(span.role, span.start, span.end) for span in verb.arguments] for verb in (gold, found)
    )
    return gold_spans == found_spans and all(getattr(gold, n) == getattr(found, n) for n in names)


def _role_and_words(sentence: Sentence, argument: Argument) -> Hashable:
    return argument.role, *map(str.lower, sentence.words[argument.start : argument.end])


def _doubt(predicate: Predicate) -> float:
    """The probability that its least likely label is wrong."""
    scores = [predicate.score, predicate.sense_score]
    scores += [argument.score for argument in predicate.arguments]
    return max((1 - score for score in scores if score is not None), default=0.0)


def rehearsal(
    labeller: StreamingLabeller, corrected: Sequence[Sentence], others: Sequence[Sentence]
) -> Rehearsal:
    """others: the user's sentences that nobody has checked. They make up to half of the text."""
    rng, mistakes = random.Random(0), Mistakes(labeller, corrected)
    size = min(max(2 * len(corrected), _FEWEST), _MOST)
    shipped = _shipped_sentences(labeller.backend.language)
    shipped, others = rng.sample(shipped, len(shipped)), rng.sample(list(others), len(others))
    unrehearsed, shipped = shipped[:_NUM_UNREHEARSED], shipped[_NUM_UNREHEARSED:]

    def answered(sentences: Iterable[Sentence]) -> list[Sentence]:
        return list(filter(None, answers_to(labeller, sentences, find_predicates=True)))

    general = answered([*others[: size // 2], *shipped, *others[size // 2 :]][:size])
    quotas = _quotas(mistakes.words)
    real = _with_lemmas([*shipped, *others], quotas, mistakes.lemmatize)
    contrasts = answered([*real, *_swapped(general, quotas, rng)])
    return Rehearsal(
        list(map(mistakes.without, general)),
        list(map(mistakes.without, contrasts)),
        answered(unrehearsed),
    )


def _shipped_sentences(code: str) -> list[Sentence]:
    path = _TEXT / f"{code}.txt.gz"
    lines = files.whole_text(str(path)).splitlines() if path.exists() else []
    return [Sentence(tuple(line.split())) for line in lines]


def _quotas(mistaken_words: Counter[Word]) -> dict[Word, int]:
    """How many contrasts of each kind a word gets. Each word has a turn before any has two."""
    turns = sorted(
        ((turn, word) for word, count in mistaken_words.most_common() for turn in range(count)),
        key=lambda pair: pair[0],
    )
    counts = Counter(word for _, word in turns[:_MOST_CONTRASTED])
    return {word: _CONTRASTS_PER_MISTAKE * count for word, count in counts.items()}


def _with_lemmas(
    sentences: Iterable[Sentence], quotas: Mapping[Word, int], lemmatize: Callable[[str], str]
) -> Iterator[Sentence]:
    wanted = Counter({lemmatize(word): quota for (word, _), quota in quotas.items()})
    for sentence in sentences:
        present = {lemma for lemma in map(lemmatize, sentence.words) if wanted[lemma] > 0}
        if present:
            wanted.subtract(present)
            yield sentence


def _swapped(
    answers: Iterable[Sentence], quotas: Mapping[Word, int], rng: random.Random
) -> Iterator[Sentence]:
    """Each word in the place of other predicates, with as many patterns of roles as there are."""
    slots: dict[Hashable, dict[Hashable, list[tuple[Sentence, int]]]]
    slots = defaultdict(lambda: defaultdict(list))
    for answer in answers:
        for predicate in answer.predicates:
            pattern = tuple(span.role for span in predicate.arguments if is_core(span.role))
            if predicate.is_one_word:
                form = _ending(answer.words[predicate.index]), predicate.pos
                slots[form][pattern].append((answer, predicate.index))
    for (word, pos), quota in quotas.items():
        patterns = sorted(slots[_ending(word), pos].values(), key=len, reverse=True)
        shuffled = [rng.sample(places, len(places)) for places in patterns]
        ranked = sorted(
            (rank, n) for n, places in enumerate(shuffled) for rank in range(len(places))
        )
        for rank, number in ranked[:quota]:
            host, index = shuffled[number][rank]
            yield Sentence((*host.words[:index], word, *host.words[index + 1 :]))


def _ending(word: str) -> str:
    return next(filter(word.endswith, _ENDINGS))
