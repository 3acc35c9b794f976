"""The Chinese model's frames, beside those of CFN's annotators and a model's held-back labels."""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import srl_plugin
from benchmarks.bundled import labelled, print_calibration
from benchmarks.chinese import from_raw_text, news, overlaps
from benchmarks.reporting import CORPORA, percent, print_table
from recipes.common import notation
from srl_plugin import Predicate, Sentence, formats
from srl_plugin.joint.frame_links import NO_FRAME
from srl_plugin.streaming.labeller import StreamingLabeller

_HELD_BACK = Path(__file__).with_name("chinese_frames.tsv")
# The right frame, and the model's predicate at that place if it has one.
Judged = list[tuple[str, Predicate | None]]


def cfn(folds: Sequence[int]) -> list[Sentence]:
    """The targets whose frame has a Berkeley name, with that as their `frame`."""
    names = json.loads((CORPORA / "cfn-names/frames.json").read_text("utf-8"))
    sentences = []
    for fold in folds:
        for sentence in formats.read(CORPORA / f"cfn/fold{fold}.json", "cfn"):
            targets = [
                target.changed(frame=names.get(target.sense)) for target in sentence.predicates
            ]
            sentences.append(sentence.with_predicates([verb for verb in targets if verb.frame]))
    return [sentence for sentence in sentences if sentence.predicates]


def with_given_targets(labeller: StreamingLabeller, gold: Sequence[Sentence]) -> list[Sentence]:
    records = []
    for sentence in gold:
        targets = [sentence.characters(*target.pieces[0]) for target in sentence.predicates]
        records.append({"sentence": sentence.text, "targets": sorted(set(targets))})
    return labelled(labeller, records)


def judged(gold: Sequence[Sentence], answers: Sequence[Sentence]) -> Iterator[tuple]:
    for wanted, answer in zip(gold, answers, strict=True):
        for target in wanted.predicates:
            extent = wanted.characters(*target.pieces[0])
            found = (
                verb
                for verb in answer.predicates
                if overlaps(answer.characters(*verb.pieces[0]), extent)
            )
            yield target.frame, next(found, None)


def row(name: str, pairs: Judged) -> list[str]:
    """A predicate that was missed is wrong. One with no frame is right only if none fits."""
    agreed = [verb is not None and (verb.frame or NO_FRAME) == frame for frame, verb in pairs]
    reported = [verb.frame == frame for frame, verb in pairs if verb and verb.frame]
    shares = np.mean(agreed), len(reported) / len(pairs), np.mean(reported)
    return [name, f"{len(pairs):,}", *map(percent, shares)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="zh")
    parser.add_argument("--test", action="store_true", help="CFN's folds 3 to 5, and not 1 and 2")
    options = parser.parse_args()
    labeller = srl_plugin.load(options.model)
    by_id = {sentence.id: sentence for sentence in news()}
    corpora = {
        "CFN": cfn((3, 4, 5) if options.test else (1, 2)),
        "held back": list(notation.read(_HELD_BACK, by_id.get)),
    }
    answers = {
        f"{name}, {way}": list(judged(gold, label(labeller, gold)))
        for name, gold in corpora.items()
        for way, label in (("given", with_given_targets), ("raw text", from_raw_text))
    }
    print_table(
        ("data", "targets", "agreement", "have a frame", "agreement of those"),
        map(row, answers, answers.values()),
    )
    framed = [(verb, frame) for frame, verb in answers["held back, given"] if verb and verb.frame]
    print_calibration(
        *np.array([(verb.frame_score, verb.frame == frame) for verb, frame in framed]).T
    )


if __name__ == "__main__":
    main()
