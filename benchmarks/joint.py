"""The joint model's accuracy: on EWT, and on CFN."""

import argparse
import json
from pathlib import Path

from benchmarks import frames, harness
from benchmarks.reporting import CORPORA, percent, print_table, remembered
from srl_plugin import formats
from srl_plugin.language.table import ENGLISH
from srl_plugin.senses.counting import SenseCounts

TRAIN, DEV, TEST = (CORPORA / f"ewt/conll2012/{s}.gold_conll" for s in ("train", "dev", "test"))
VIEWS = ("overall", "predicates", "pipeline")


def on_ewt(name: str) -> Path:
    return harness.trained(name, harness.config(name, TRAIN, DEV))


def last_validation(folder: Path) -> dict[str, float]:
    figures = json.loads((folder / "metrics.json").read_text())
    return {key.removeprefix("best_validation_"): value for key, value in figures.items()}


def commonest_sense_accuracy(data: Path) -> float:
    """The commonest training sense of the word's lemma, else that lemma's 01."""

    def pairs(path: Path) -> list[tuple[str, str]]:
        sentences = formats.read(path, "conll2012")
        return [
            (ENGLISH.lemmatize(s.words[p.index]), p.sense)
            for s in sentences
            for p in s.predicates
            if p.sense
        ]

    known = SenseCounts(ENGLISH, formats.read(TRAIN, "conll2012")).inventory()
    right = [next(iter(known.counts(lemma)), f"{lemma}.01") == s for lemma, s in pairs(data)]
    return sum(right) / len(right)


def verb_recall(folder: Path, data: Path) -> float:
    found = harness.predictions(harness.predictor_of(folder, find_predicates=True), data)
    hits = [
        any(predicate.index == verb.index for predicate in answer.predicates)
        for gold, answer in zip(formats.read(data, "conll2012"), found, strict=True)
        for verb in gold.predicates
        if gold.pos[verb.index].startswith("VB")
    ]
    return sum(hits) / len(hits)


def english(name: str) -> None:
    folder = on_ewt(name)
    results = {DEV: last_validation(folder), TEST: harness.evaluated(folder, TEST)}
    print_table(
        ("data", "roles", "predicates", "pipeline", "senses", "commonest sense"),
        (
            [data.stem, *(percent(metrics[f"f1-measure-{view}"]) for view in VIEWS)]
            + [percent(metrics["sense-accuracy"]), percent(commonest_sense_accuracy(data))]
            for data, metrics in results.items()
        ),
    )
    print(f"Trained in {harness.minutes(folder)} minutes")
    if name == "joint_small":
        recall = remembered(folder / "verbs.json", lambda: verb_recall(folder, TEST))
        print(f"Recall of predicate identification on verbs: {percent(recall)}")


def cfn() -> None:
    """Fold 5 is scored after the last epoch, so it chooses nothing."""
    train = CORPORA / "cfn/fold[1-4].json"
    params = harness.config("joint_cfn", train, None, SRL_LEXICON_PATH="")
    folder = harness.trained("joint_cfn", params)
    result = harness.evaluated(folder, CORPORA / "cfn/fold5.json")
    frames.print_groups({"fold 5": result})
    keys = ("ccl-task1", "ccl-task2", "ccl-task3", "ccl-total")
    print_table(keys, [[percent(result[key]) for key in keys]])
    print(f"Trained in {harness.minutes(folder)} minutes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", choices=("joint_small", "joint", "joint_cfn"))
    config = parser.parse_args().config
    if config == "joint_cfn":
        cfn()
    else:
        english(config)


if __name__ == "__main__":
    main()
