"""The training data of the English model."""

import random
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from recipes.common import notation
from recipes.common.overlap import OverlapFilter
from recipes.common.stages import logger
from recipes.english.entities import with_entities
from srl_plugin import Predicate, Sentence, formats
from srl_plugin.annotation import bio
from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.corpus.built import SPLITS
from srl_plugin.senses.spellings import american

LABELS = Path(__file__).with_name("labels")
# A sentence that shares this many words in a row with held-out data is left out.
_SHARED_WORDS = 8
# The teacher learns from the short examples of rolesets that it sees fewer times than this.
_RARE, _SHORT_EXAMPLE = 10, 22
_LONGEST_WRITTEN = 16
# The share of sentences that lose their final full stop, as in headlines and chat.
_UNSTOPPED = 0.1


def ewt(folder: Path, treebanks: Sequence[Path]) -> dict[str, list[Sentence]]:
    """Each split. A sentence gets the dependency tree that a treebank has for the same words."""
    parsed = {
        sentence.words: sentence
        for path in treebanks
        for sentence in formats.read(path, "conllu_srl")
    }

    def with_tree(sentence: Sentence) -> Sentence:
        twin = parsed.get(sentence.words, sentence)
        return with_entities(replace(sentence, heads=twin.heads, deps=twin.deps))

    splits = {
        split: list(map(with_tree, formats.read(folder / f"{split}.gold_conll", "conll2012")))
        for split in SPLITS
    }
    with_trees = sum(sentence.heads is not None for sentence in splits["train"])
    logger.info("%d of EWT's %d training sentences have a tree", with_trees, len(splits["train"]))
    return splits


def model_labelled(corpus: Path | None) -> list[Sentence]:
    """The committed labels. Those of real text are left out without the corpus that has it."""
    sentences = list(notation.read(LABELS / "written"))
    if corpus:
        sentences += notation.read(LABELS / "stand_off", notation.by_file_and_line(corpus))
    return sentences


def overlap_filter(held_out: Iterable[Sentence]) -> OverlapFilter:
    return OverlapFilter(
        held_out, lambda sentence: [*map(str.lower, sentence.words)], _SHARED_WORDS
    )


def rare(examples: Iterable[Sentence], gold: Iterable[Sentence]) -> list[Sentence]:
    """The short examples of the rolesets that are rare in `gold`."""
    counts = sense_counts(gold)
    return [
        example
        for example in examples
        if len(example.words) <= _SHORT_EXAMPLE
        and any(counts[predicate.sense] < _RARE for predicate in example.predicates)
    ]


def sense_counts(sentences: Iterable[Sentence]) -> Counter[str | None]:
    return Counter(predicate.sense for sentence in sentences for predicate in sentence.predicates)


def with_known_senses(
    sentences: Iterable[Sentence], senses: Container[str | None]
) -> Iterator[Sentence]:
    """A model that labelled a corpus may have made a sense up, as criticise.01 for criticize.01."""

    def checked(predicate: Predicate) -> Predicate:
        if predicate.sense in senses:
            return predicate
        lemma, number = split_sense(predicate.sense)
        respelled = f"{american(lemma)}.{number}"
        return predicate.changed(sense=respelled if respelled in senses else None)

    for sentence in sentences:
        yield sentence.with_predicates(list(map(checked, sentence.predicates)))


def checked_senses(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """The sentences without the predicates whose senses are a teacher's guesses, to be counted."""
    for sentence in sentences:
        checked = [predicate for predicate in sentence.predicates if not predicate.sense_score]
        yield Sentence(sentence.words, tuple(checked))


def has_only_senses(sentence: Sentence) -> bool:
    """Whether it is long, and has no other labels than the teacher's own and a sense."""
    is_guessed = (predicate.score and not predicate.status for predicate in sentence.predicates)
    return len(sentence.words) > _LONGEST_WRITTEN and bool(sentence.predicates) and all(is_guessed)


def without_roles(sentence: Sentence) -> Sentence:
    """A score marks a predicate whose roles are not to be learned."""
    bare = [predicate.changed(arguments=(), score=1.0) for predicate in sentence.predicates]
    return sentence.with_predicates(bare)


def without_some_stops(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Some sentences lose their final full stop."""
    rng = random.Random(0)
    for sentence in sentences:
        last = len(sentence.words) - 1
        spans = [span for predicate in sentence.predicates for span in bio.flat_spans(predicate)]
        is_loose = sentence.words[last] == "." and all(span.end <= last for span in spans)
        if is_loose and last and rng.random() < _UNSTOPPED:
            yield Sentence(sentence.words[:last], sentence.predicates, complete=sentence.complete)
        else:
            yield sentence
