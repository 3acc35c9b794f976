"""The training data of the English model."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from recipes.common import notation
from recipes.common.overlap import OverlapFilter
from recipes.common.stages import logger
from srl_plugin import Predicate, Sentence, formats
from srl_plugin.annotation import bio
from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.corpus.built import SPLITS
from srl_plugin.formats.lexicon import Lexicon
from srl_plugin.language.english_forms import IRREGULAR_FORMS
from srl_plugin.language.table import ENGLISH
from srl_plugin.senses.inventory import form_at
from srl_plugin.senses.rolesets import Rolesets

WRITTEN = Path(__file__).with_name("sentences")
# A sentence that shares this many words in a row with held-out data is left out.
_SHARED_WORDS = 8
# The teacher learns from the short examples of rolesets that it sees fewer times than this.
_RARE, _SHORT_EXAMPLE = 20, 25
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
        return replace(sentence, heads=twin.heads, deps=twin.deps)

    splits = {
        split: list(map(with_tree, formats.read(folder / f"{split}.gold_conll", "conll2012")))
        for split in SPLITS
    }
    with_trees = sum(sentence.heads is not None for sentence in splits["train"])
    logger.info("%d of EWT's %d training sentences have a tree", with_trees, len(splits["train"]))
    return splits


def written_sentences() -> list[Sentence]:
    """The model-written sentences, of the kinds that a teacher gets wrong."""
    return list(notation.read(WRITTEN))


def overlap_filter(held_out: Iterable[Sentence]) -> OverlapFilter:
    return OverlapFilter(
        held_out, lambda sentence: [*map(str.lower, sentence.words)], _SHARED_WORDS
    )


def rare(examples: Iterable[Sentence], gold: Iterable[Sentence]) -> list[Sentence]:
    """The short examples of the rolesets that are rare in `gold`."""
    counts = _sense_counts(gold)
    return [
        example
        for example in examples
        if len(example.words) <= _SHORT_EXAMPLE
        and any(counts[predicate.sense] < _RARE for predicate in example.predicates)
    ]


def _sense_counts(sentences: Iterable[Sentence]) -> Counter[str | None]:
    return Counter(predicate.sense for sentence in sentences for predicate in sentence.predicates)


def with_trusted_senses(
    silver: Iterable[Sentence], propbank: Lexicon, gold: Iterable[Sentence]
) -> Iterator[Sentence]:
    """A teacher's labels, without the senses that it is likely to have got wrong."""
    senses = {*propbank.frames, *_sense_counts(gold)}
    rolesets = Rolesets(propbank.frames, (), (), ENGLISH)
    lemmas = {split_sense(sense).lemma for sense in propbank.frames}
    # "fell" is a form of "fall" and a verb of its own, and a teacher seldom saw both.
    ambiguous = {form for form, stems in IRREGULAR_FORMS.items() if form in lemmas - {*stems}}

    def is_trusted(sentence: Sentence, predicate: Predicate) -> bool:
        # Gold predicates among the teacher's have no score.
        if predicate.score is None or predicate.sense is None:
            return True
        word = form_at(sentence, predicate.index)
        if predicate.sense not in senses or word in ambiguous:
            return False
        particle = rolesets.needed_word(word, predicate.sense)
        return particle is None or particle in map(str.lower, sentence.words)

    for sentence in silver:
        yield sentence.with_predicates(
            [
                predicate if is_trusted(sentence, predicate) else replace(predicate, sense=None)
                for predicate in sentence.predicates
            ]
        )


def without_some_stops(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Some sentences lose their final full stop. Case needs no such noise: MiniLM ignores it."""
    rng = random.Random(0)
    for sentence in sentences:
        last = len(sentence.words) - 1
        spans = [span for predicate in sentence.predicates for span in bio.flat_spans(predicate)]
        is_loose = sentence.words[last] == "." and all(span.end <= last for span in spans)
        if is_loose and last and rng.random() < _UNSTOPPED:
            yield Sentence(sentence.words[:last], sentence.predicates, complete=sentence.complete)
        else:
            yield sentence
