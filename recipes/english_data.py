"""The training data of the bundled English model."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from benchmarks.reporting import CORPORA
from srl_plugin import Argument, Predicate, Sentence, formats
from srl_plugin.annotation import bio
from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.formats import lexicon
from srl_plugin.language.english_forms import IRREGULAR_FORMS
from srl_plugin.language.table import ENGLISH
from srl_plugin.senses.inventory import form_at
from srl_plugin.senses.rolesets import Rolesets

PROPBANK = CORPORA / "propbank-frames"
_OPENING = re.compile(r"\[([A-Z0-9-]+):")
# The share of sentences that lose their final full stop, as in headlines and chat.
_UNSTOPPED = 0.1


def ewt(split: str) -> Iterator[Sentence]:
    """PropBank's spans and phrases, with the dependency trees of the same sentences."""
    spans = formats.read(CORPORA / f"ewt/conll2012/{split}.gold_conll", "conll2012")
    trees = formats.read(CORPORA / f"ewt/conllu/{split}.conllu", "conllu_srl")
    for sentence, parsed in zip(spans, trees, strict=True):
        yield replace(sentence, heads=parsed.heads, deps=parsed.deps)


def propbank_examples() -> Iterator[Sentence]:
    return formats.read(CORPORA / "propbank-examples/examples.jsonl", "srl_jsonl")


def written_sentences() -> Iterator[Sentence]:
    """Those in english_sentences/, of the kinds that the teacher gets wrong."""
    for path in sorted(Path(__file__).with_name("english_sentences").glob("*.tsv")):
        yield from read_bracketed(path)


def read_bracketed(path: Path) -> Iterator[Sentence]:
    """The format is in english_sentences/README.md."""
    lines = [_bracketed(line) for line in path.read_text("utf-8").splitlines()]
    for words, same in groupby(lines, key=lambda line: line[0]):
        yield Sentence(words, tuple(predicate for _, predicate in same), complete=False)


def _bracketed(line: str) -> tuple[tuple[str, ...], Predicate]:
    sense, description = line.split("\t")
    words: list[str] = []
    spans = []
    for token in description.split():
        if opening := _OPENING.fullmatch(token):
            role, start = opening[1], len(words)
            continue
        words.append(token.removesuffix("]"))
        if token.endswith("]"):
            spans.append(Argument(role, start, len(words)))
    [index] = [span.start for span in spans if span.role == "V"]
    return tuple(words), bio.with_spans(Predicate(index, sense=sense), spans)


def silver(path: Path) -> Iterator[Sentence]:
    """A teacher's labels, without the senses that are not to be trusted."""
    known = lexicon.read(str(PROPBANK))
    senses = set(known.frames)
    senses |= {predicate.sense for each in ewt("train") for predicate in each.predicates}
    rolesets = Rolesets(known.frames, (), (), ENGLISH)
    lemmas = {split_sense(sense).lemma for sense in known.frames}
    # "fell" is a form of "fall" and a verb of its own, and a teacher seldom saw both.
    ambiguous = {form for form, own in IRREGULAR_FORMS.items() if form in lemmas - {*own}}

    def is_trusted(sentence: Sentence, predicate: Predicate) -> bool:
        # Gold predicates among the teacher's have no score.
        if predicate.score is None:
            return True
        word = form_at(sentence, predicate.index)
        if predicate.sense not in senses or word in ambiguous:
            return False
        particle = rolesets.needed_word(word, predicate.sense)
        return particle is None or particle in map(str.lower, sentence.words)

    for sentence in formats.read(path, "srl_jsonl"):
        yield sentence.with_predicates(
            [
                predicate if is_trusted(sentence, predicate) else replace(predicate, sense=None)
                for predicate in sentence.predicates
            ]
        )


def with_noise(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Some lose their final full stop. The encoder ignores case, so that needs no noise."""
    noise = random.Random(0)
    for sentence in sentences:
        last = len(sentence.words) - 1
        spans = [span for each in sentence.predicates for span in bio.flat_spans(each)]
        is_loose = sentence.words[last] == "." and all(span.end <= last for span in spans)
        if is_loose and last and noise.random() < _UNSTOPPED:
            yield Sentence(sentence.words[:last], sentence.predicates, complete=sentence.complete)
        else:
            yield sentence
