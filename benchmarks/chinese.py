"""Chinese models from raw text: on sentences that people labelled, and on the free corpus."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import srl_plugin
from benchmarks.bundled import labelled
from benchmarks.reporting import CORPORA, percent, print_table
from recipes.chinese import treebanks
from recipes.chinese.data import corpus
from srl_plugin import Argument, Predicate, Sentence, formats
from srl_plugin.annotation.head_spans import heads_of
from srl_plugin.annotation.sentence import Span
from srl_plugin.language.table import CHINESE
from srl_plugin.scoring.spans import joined
from srl_plugin.scoring.tally import Tally
from srl_plugin.streaming.labeller import StreamingLabeller

_CORPUS = CORPORA / "zh-roles"
_PUBLISHED = ("deep_bilstm_zh", "dependency_path_zh")


class Proposition(NamedTuple):
    """By characters, since a model's words need not be the corpus's."""

    predicate: Span
    arguments: list[tuple]


def srl4il() -> list[Sentence]:
    sentences = formats.read(CORPORA / "srl4il/half.jsonl", "srl_jsonl")
    return [replace(sentence, text="".join(sentence.words)) for sentence in sentences]


def news() -> list[Sentence]:
    """Long sentences, whose ids start with their genre."""
    return list(formats.read(CORPORA / "zh-news/dev.jsonl", "srl_jsonl"))


def propositions(sentence: Sentence, has_one_modifier: bool) -> Iterator[Proposition]:
    for predicate in sentence.predicates:
        spans = [
            (
                *sentence.characters(argument.start, argument.end),
                "ARGM" if has_one_modifier and "ARGM" in argument.role else argument.role,
            )
            for argument in predicate.arguments
        ]
        yield Proposition(sentence.characters(*predicate.pieces[0]), joined(spans))


def overlaps(left: Span, right: Span) -> bool:
    return left[0] < right[1] and right[0] < left[1]


def tallies(
    gold: Sequence[Sentence], answers: Sequence[Sentence], has_one_modifier: bool = False
) -> tuple[Tally, Tally]:
    """Of predicates, and of arguments. Two predicates match if they overlap, and each only once."""
    predicates, arguments = Tally(), Tally()
    for wanted, answer in zip(gold, answers, strict=True):
        unmatched = list(propositions(wanted, has_one_modifier))
        predicates.gold += len(unmatched)
        for found in propositions(answer, has_one_modifier):
            overlapping = (left for left in unmatched if overlaps(left.predicate, found.predicate))
            match = next(overlapping, None)
            predicates.predicted += 1
            if match:
                predicates.correct += 1
                unmatched.remove(match)
            arguments.compare(match.arguments if match else [], found.arguments)
        arguments.gold += sum(len(missed.arguments) for missed in unmatched)
    return predicates, arguments


def from_raw_text(labeller: StreamingLabeller, gold: Sequence[Sentence]) -> list[Sentence]:
    return labelled(labeller, ({"sentence": sentence.text} for sentence in gold))


def role_rows(name: str, labeller: StreamingLabeller, is_dev: bool) -> Iterator[list[str]]:
    corpora = {"corpus, dev": corpus(_CORPUS, "dev"), "news, dev": news()}
    if not is_dev:
        corpora |= {"corpus, test": corpus(_CORPUS, "test"), "srl4il": srl4il()}
    for data, gold in corpora.items():
        predicates, arguments = tallies(gold, from_raw_text(labeller, gold), data == "srl4il")
        figures = (predicates.f1, arguments.precision, arguments.recall, arguments.f1)
        yield [name, data, *map(percent, figures)]


def by_genre(labeller: StreamingLabeller) -> None:
    genres = defaultdict(list)
    for sentence in news():
        genres[sentence.id.partition(":")[0]].append(sentence)
    print_table(
        ("news, dev", "sentences", "F1"),
        (
            [genre, len(gold), percent(tallies(gold, from_raw_text(labeller, gold))[1].f1)]
            for genre, gold in genres.items()
        ),
    )


def _word_spans(words: Sequence[str]) -> Iterator[Span]:
    return pairwise(accumulate((len("".join(word.split())) for word in words), initial=0))


def _extents(sentence: Sentence, predicate: Predicate) -> dict[Span, Argument]:
    return {
        sentence.characters(argument.start, argument.end): argument
        for argument in predicate.arguments
    }


def against_treebanks(labeller: StreamingLabeller, split: str) -> None:
    """Words, and the parts of speech and heads of what it got right, where UD has the sentence."""
    parsed = treebanks.read(CORPORA / "zh-sources")
    gold = [treebanks.with_syntax(sentence, parsed) for sentence in corpus(_CORPUS, split)]
    gold = [sentence for sentence in gold if sentence.heads]
    words, jieba, right, total = Tally(), Tally(), Counter(), Counter()
    for wanted, answer in zip(gold, from_raw_text(labeller, gold), strict=True):
        treebank = list(_word_spans(parsed[wanted.id].words))
        words.compare(treebank, _word_spans(answer.words))
        jieba.compare(treebank, _word_spans([w for w in CHINESE.split(wanted.text) if w.strip()]))
        by_place = {wanted.offsets[predicate.index]: predicate for predicate in wanted.predicates}
        for predicate in answer.predicates:
            if not (known := by_place.get(answer.offsets[predicate.index])):
                continue
            right["pos"] += predicate.pos == known.pos
            total["pos"] += 1
            spans = _extents(wanted, known)
            for extent, argument in _extents(answer, predicate).items():
                if extent in spans:
                    heads = [wanted.offsets[at] for at in heads_of(spans[extent], wanted.heads)]
                    right["head"] += any(
                        overlaps(answer.offsets[argument.heads[0]], h) for h in heads
                    )
                    total["head"] += 1
    accuracies = (right[name] / total[name] for name in ("pos", "head"))
    print_table(
        (f"{split} sentences in UD", "word F1", "jieba's word F1", "pos", "head"),
        [[len(gold), *map(percent, (words.f1, jieba.f1, *accuracies))]],
    )


def across_scripts(labeller: StreamingLabeller, split: str) -> None:
    import opencc

    simplified, traditional = opencc.OpenCC("tw2s").convert, opencc.OpenCC("s2tw").convert
    texts = [simplified(sentence.text) for sentence in corpus(_CORPUS, split)]
    first = labelled(labeller, ({"sentence": text} for text in texts))
    second = labelled(labeller, ({"sentence": traditional(text)} for text in texts))
    print(f"The two scripts' arguments agree at {percent(tallies(first, second)[1].f1)} F1.")


def published_system(name: str) -> Path:
    from benchmarks import harness

    train, dev = (CORPORA / f"zh-roles/{split}.jsonl" for split in ("train", "dev"))
    params = harness.config(name, train, dev, vectors=harness.CHINESE_VECTORS)
    return harness.trained(f"{name}-corpus", params) / "model.tar.gz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="zh")
    parser.add_argument("--dev", action="store_true", help="read only the development data")
    parser.add_argument("--published", action="store_true", help="also train the two BiLSTMs")
    options = parser.parse_args()
    labeller = srl_plugin.load(options.model)
    rows = list(role_rows(options.model, labeller, options.dev))
    for name in _PUBLISHED if options.published else ():
        rows += role_rows(name, srl_plugin.load(published_system(name)), options.dev)
    print_table(("model", "data", "predicates", "precision", "recall", "F1"), rows)
    by_genre(labeller)
    against_treebanks(labeller, "dev" if options.dev else "test")
    across_scripts(labeller, "dev" if options.dev else "test")


if __name__ == "__main__":
    main()
