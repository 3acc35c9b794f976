"""The bundled frame parser on FrameNet 1.7, and the frames that the English model gives its verbs.

FRAMENET is the folder that `srl corpus framenet` wrote. No model is told a target's lexical unit.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import srl_plugin
from benchmarks import bundled
from benchmarks.reporting import percent, print_table
from srl_plugin import Sentence, formats
from srl_plugin.annotation.head_spans import heads_of
from srl_plugin.scoring.frames import FrameParseScorer
from srl_plugin.scoring.tally import Tally
from srl_plugin.streaming.labeller import StreamingLabeller


def annotated(path: Path) -> list[Sentence]:
    return [sentence for sentence in formats.read(path, "srl_jsonl") if sentence.predicates]


def given(labeller: StreamingLabeller, gold: Sequence[Sentence]) -> list[Sentence]:
    lines = (
        {
            "words": sentence.words,
            "predicates": [target.word_indices for target in sentence.predicates],
        }
        for sentence in gold
    )
    answers = bundled.labelled(labeller, lines)
    return [
        replace(answer, text=sentence.text) for sentence, answer in zip(gold, answers, strict=True)
    ]


def parser_row(labeller: StreamingLabeller, gold: Sequence[Sentence]) -> list[str]:
    scorer = FrameParseScorer()
    found = bundled.labelled(labeller, ({"words": sentence.words} for sentence in gold))
    for sentence, answer, unaided in zip(gold, given(labeller, gold), found, strict=True):
        scorer.add(sentence, answer, replace(unaided, text=sentence.text))
    figures = [scorer.frames["all"].recall, scorer.baseline["all"].recall, scorer.elements.f1]
    if scorer.targets.gold:
        figures += [scorer.targets.f1, scorer.pipeline.f1]
    return list(map(percent, figures))


def print_calibration(model: str, gold: Sequence[Sentence]) -> None:
    uncut = given(srl_plugin.load(model, constraints={"confidence": 0}), gold)
    judged = [
        (element.score, bundled.is_right(element, target))
        for sentence, answer in zip(gold, uncut, strict=True)
        for target, predicate in bundled.pairs(sentence, answer)
        for element in predicate.arguments
    ]
    bundled.print_calibration(*np.array(judged).T)


def print_heads(labeller: StreamingLabeller) -> None:
    """FrameNet has no trees, so this is of the elements that the parser finds in EWT."""
    tally, treebank = Tally(), bundled.treebank("dev")
    answers = bundled.labelled(labeller, ({"words": sentence.words} for sentence in treebank))
    for parsed, answer in zip(treebank, answers, strict=True):
        for element in (element for target in answer.predicates for element in target.arguments):
            in_tree = heads_of(replace(element, heads=()), parsed.heads)
            if element.end - element.start > 1 and len(in_tree) == 1:
                tally.count(element.heads == in_tree, 1, 1)
    print(f"\nOf {tally.gold} phrases in EWT dev, {percent(tally.recall)}% have the tree's head.")


def english_row(labeller: StreamingLabeller, gold: Sequence[Sentence]) -> list[object]:
    """Frames of all verbs; elements of the roles with a right span, under a right frame."""
    verbs = [
        sentence.with_predicates([t for t in sentence.predicates if t.lexical_unit.endswith(".v")])
        for sentence in gold
    ]
    verbs = [sentence for sentence in verbs if sentence.predicates]
    frames, elements = Tally(), Tally()
    for sentence, answer in zip(verbs, given(labeller, verbs), strict=True):
        for target, predicate in bundled.pairs(sentence, answer):
            frames.count(predicate.frame == target.sense, bool(predicate.frame), 1)
            wanted = {(element.start, element.end): element.role for element in target.arguments}
            for role in predicate.arguments if predicate.frame == target.sense else ():
                if (role.start, role.end) in wanted:
                    elements.count(role.element == wanted[role.start, role.end], 1, 1)
    return [
        frames.gold,
        percent(frames.recall),
        percent(frames.precision),
        percent(elements.recall),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("framenet", type=Path)
    parser.add_argument("part", choices=("parser", "english"))
    parser.add_argument("--model", help="in place of the bundled one")
    parser.add_argument("--dev", action="store_true", help="read only the development data")
    parser.add_argument("--exemplars", type=Path, help="those that the recipe held back")
    options = parser.parse_args()
    splits = ["dev"] if options.dev else ["dev", "test"]
    gold = {split: annotated(options.framenet / f"{split}.jsonl") for split in splits}
    if options.part == "english":
        labeller = srl_plugin.load(options.model or "en")
        rows = ([split, *english_row(labeller, gold[split])] for split in splits)
        print_table(("", "verbs", "right frame", "of those that got one", "right element"), rows)
        return
    if options.exemplars:
        gold["exemplars"] = annotated(options.exemplars)
    model = options.model or "frames"
    labeller = srl_plugin.load(model)
    rows = ([name, *parser_row(labeller, sentences)] for name, sentences in gold.items())
    print_table(("", "frames", "commonest frame", "elements", "targets", "pipeline"), rows)
    print_calibration(model, gold[splits[-1]])
    print_heads(labeller)


if __name__ == "__main__":
    main()
