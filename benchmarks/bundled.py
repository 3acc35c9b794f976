"""The bundled model's accuracy: on EWT, on its raw text, and on MASC."""

import argparse
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import srl_plugin
from benchmarks.reporting import CORPORA, percent, print_table
from srl_plugin import Argument, Predicate, Sentence, formats
from srl_plugin.annotation.head_spans import heads_of
from srl_plugin.scoring.spans import SpanScorer
from srl_plugin.scoring.tally import Tally
from srl_plugin.senses.word_classes import annotated_class
from srl_plugin.streaming.labeller import StreamingLabeller

MASC = CORPORA / "masc/half.gold_conll"
_SCORE_EDGES = (0, 0.2, 0.4, 0.6, 0.8, 0.9, 1)
# Punctuation at an argument's edges does not count.
_EDGES = " .,;:!?\"'“”‘’*_"


def curly(text: str) -> str:
    return re.sub(r'(^|\s)"', r"\1“", text).replace('"', "”").replace("'", "’")


TYPINGS: dict[str, Callable[[str], str]] = {
    "as typed": str,
    "lower case": str.lower,
    "curly quotes": curly,
}


def ewt(split: str) -> list[Sentence]:
    return list(formats.read(CORPORA / f"ewt/conll2012/{split}.gold_conll", "conll2012"))


def treebank(split: str) -> list[Sentence]:
    """The same sentences, with their raw text, lemmas and dependency trees."""
    return list(formats.read(CORPORA / f"ewt/conllu/{split}.conllu", "conllu_srl"))


def labelled(labeller: StreamingLabeller, inputs: Iterable, **options: bool) -> list[Sentence]:
    return [result.sentences[0] for result in labeller.pipe(inputs, **options)]


def given(labeller: StreamingLabeller, gold: Sequence[Sentence]) -> list[Sentence]:
    """Labelled from nothing but the words, and where the gold predicates are."""
    lines = (
        {"words": each.words, "predicates": [predicate.index for predicate in each.predicates]}
        for each in gold
    )
    return labelled(labeller, lines)


def scores(*labellings: Sequence[Sentence]) -> dict[str, float]:
    """Of the gold sentences, their labels with given predicates, and any with found ones."""
    scorer = SpanScorer()
    for sentences in zip(*labellings, strict=True):
        scorer.add(*sentences)
    return scorer.summary() | scorer.details()


def pairs(gold: Sentence, answer: Sentence) -> Iterator[tuple[Predicate, Predicate]]:
    return zip(gold.predicates, answer.predicates, strict=True)


def is_right(argument: Argument, gold: Predicate) -> bool:
    spans = [(span.role, span.start, span.end) for span in gold.arguments]
    return (argument.role, argument.start, argument.end) in spans


def word_accuracies(split: str, answers: Sequence[Sentence]) -> list[str]:
    """Of parts of speech, of lemmas, and of the heads of right arguments."""
    right, total = Counter(), Counter()
    for gold, parsed, answer in zip(ewt(split), treebank(split), answers, strict=True):
        for wanted, predicate in pairs(gold, answer):
            arguments = [own for own in predicate.arguments if is_right(own, wanted)]
            right["pos"] += predicate.pos == annotated_class(gold, wanted)
            right["lemma"] += predicate.lemma == parsed.lemmas[wanted.index].lower()
            for argument in arguments:
                gold_heads = heads_of(replace(argument, heads=()), parsed.heads)
                right["head"] += any(head in gold_heads for head in argument.heads)
            total.update(pos=1, lemma=1, head=len(arguments))
    return [percent(right[name] / total[name]) for name in ("pos", "lemma", "head")]


def on_gold_words(labeller: StreamingLabeller, splits: Sequence[str]) -> None:
    rows = []
    for split in splits:
        gold = ewt(split)
        answers = given(labeller, gold)
        figures = scores(gold, answers, labelled(labeller, (each.words for each in gold)))
        keys = ["precision-overall", "recall-overall", "f1-measure-overall"]
        keys += ["f1-measure-predicates", "f1-measure-pipeline", "sense-accuracy"]
        measures = [f"{100 * figures[key]:.2f}" for key in keys]
        rows.append([split, *measures, *word_accuracies(split, answers)])
    headers = "EWT precision recall F1 predicates pipeline senses pos lemma head"
    print_table(headers.split(), rows)


def by_characters(sentence: Sentence) -> Iterator[tuple]:
    for predicate in sentence.predicates:
        for role, pieces in SpanScorer().items(predicate):
            characters = tuple(sentence.characters(*piece) for piece in pieces)
            yield sentence.offsets[predicate.index][0], role, characters


def on_raw_text(labeller: StreamingLabeller, split: str) -> None:
    """The whole pipeline, compared by characters, since the words may differ."""
    texts = [sentence.text for sentence in treebank(split)]
    gold = [replace(each, text=text) for each, text in zip(ewt(split), texts, strict=True)]
    rows = []
    for name, typing in TYPINGS.items():
        tally = Tally()
        answers = labelled(labeller, ({"sentence": typing(text)} for text in texts))
        for wanted, answer in zip(gold, answers, strict=True):
            tally.compare(by_characters(wanted), by_characters(answer))
        rows.append((name, percent(tally.f1)))
    print_table((f"raw text of {split}", "pipeline F1"), rows)


def on_masc(model: str) -> None:
    gold = list(formats.read(MASC, "conll2012"))
    figures = scores(gold, given(srl_plugin.load(model), gold))
    keys = ("precision-overall", "recall-overall", "f1-measure-overall", "sense-accuracy")
    print_table(
        ("MASC", "precision", "recall", "F1", "senses", "recall of ARG3"),
        [["", *(f"{100 * figures[key]:.2f}" for key in (*keys, "recall-ARG3"))]],
    )

    uncut = given(srl_plugin.load(model, constraints={"confidence": 0}), gold)
    judged = [
        (argument.score, is_right(argument, wanted))
        for sentence, answer in zip(gold, uncut, strict=True)
        for wanted, predicate in pairs(sentence, answer)
        for argument in predicate.arguments
    ]
    print_calibration(*np.array(judged).T)


def print_calibration(score: np.ndarray, right: np.ndarray) -> None:
    bins = np.digitize(score, _SCORE_EDGES[1:-1])
    rows, error = [], 0.0
    for number in np.unique(bins):
        own = bins == number
        error += own.mean() * abs(score[own].mean() - right[own].mean())
        name = f"{_SCORE_EDGES[number]} to {_SCORE_EDGES[number + 1]}"
        rows.append((name, own.sum(), percent(score[own].mean()), percent(right[own].mean())))
    print_table(("score", "arguments", "mean score", "right"), rows)
    print(f"The expected calibration error is {percent(error)} points.")


def misses(labeller: StreamingLabeller, case: dict) -> list[str]:
    """What is wrong of a case's `sense`, and of its `role` with that role's `argument`."""
    expected = case["expect"]
    verbs = labeller(case.get("text") or case["sentence"]).verbs
    verb = next((verb for verb in verbs if verb.verb == expected["verb"]), None)
    if verb is None:
        return ["the predicate"]
    wrong = [f"the sense {verb.sense}"] if verb.sense != expected.get("sense", verb.sense) else []
    texts = [
        role.text.strip(_EDGES) for role in verb.arguments if role.role == expected.get("role")
    ]
    if "role" in expected and expected["argument"].strip(_EDGES) not in texts:
        wrong.append(f"the roles {verb.description}")
    return wrong


def on_cases(labeller: StreamingLabeller, path: Path) -> None:
    cases = list(map(json.loads, path.read_text("utf-8").splitlines()))
    cases = [case for case in cases if "verb" in case.get("expect", ())]
    missed = [(case, wrong) for case in cases if (wrong := misses(labeller, case))]
    for case, wrong in missed:
        print(f"missed {' and '.join(wrong)}: {case.get('text')}  {case['expect']}")
    print(f"{path.name}: {len(cases) - len(missed)} of {len(cases)} cases are wholly right.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en")
    parser.add_argument("--dev", action="store_true", help="read only EWT's development data")
    parser.add_argument("--cases", type=Path, help="JSON lines, each with a text and its `expect`")
    options = parser.parse_args()
    labeller = srl_plugin.load(options.model, auxiliaries=True)
    if options.cases:
        on_cases(labeller, options.cases)
        return
    splits = ["dev"] if options.dev else ["dev", "test"]
    on_gold_words(labeller, splits)
    on_raw_text(labeller, splits[-1])
    if not options.dev:
        on_masc(options.model)


if __name__ == "__main__":
    main()
