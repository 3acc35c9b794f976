"""The joint model's accuracy: on EWT, on FrameNet and CFN, and in an ensemble."""

import argparse
import json
import os
from pathlib import Path

from allennlp.models import load_archive

from benchmarks import frames, harness
from benchmarks.reporting import CORPORA, RUNS, percent, print_table, remembered
from srl_plugin import formats
from srl_plugin.language.table import ENGLISH
from srl_plugin.plugin.models.ensemble import ensembling
from srl_plugin.senses.counting import SenseCounts

TRAIN, DEV, TEST = (CORPORA / f"ewt/conll2012/{s}.gold_conll" for s in ("train", "dev", "test"))
VIEWS = ("overall", "predicates", "pipeline")


def on_ewt(name: str, tags: bool = False) -> Path:
    """With `tags`, the model has BIO tags in place of the config's spans."""
    overrides = {"model.network.spans": False, "model.network.num_layers": 2} if tags else {}
    run = f"{name}-tags" if tags else name
    return harness.trained(run, harness.config(name, TRAIN, DEV, overrides))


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


def english(name: str, tags: bool) -> None:
    folder = on_ewt(name, tags)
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


def framenet() -> None:
    """It starts from the weights of `joint`, since PropBank teaches where arguments lie."""
    train, dev, test = map(frames.framenet_split, ("train", "dev", "test"))
    start = {"model.initializer": {"archive": str(on_ewt("joint") / "model.tar.gz")}}
    start |= {"model.network.spans": False, "model.network.num_layers": 2}
    params = harness.config("joint_framenet", train, dev, start, SRL_LEXICON_PATH=frames.FRAMENET)
    folder = harness.trained("joint_framenet", params)

    def with_gold_frames() -> dict[str, float]:
        archive = load_archive(folder / "model.tar.gz", overrides={"model.gold_senses": True})
        return harness.metrics(archive.model, archive.validation_dataset_reader, test)

    results = {"dev": last_validation(folder), "test": harness.evaluated(folder, test)}
    gold = remembered(folder / "gold-frames.json", with_gold_frames)["f1-measure-overall"]
    frames.print_groups(results)
    print_table(
        ("data", "elements, own frames", "targets", "pipeline"),
        (
            [n, *(percent(metrics[f"f1-measure-{v}"]) for v in VIEWS)]
            for n, metrics in results.items()
        ),
    )
    print(f"Set aside in training: {results['dev']['training_spans-set-aside']} spans")
    print(f"Trained in {harness.minutes(folder)} minutes")
    print(f"Test F1 of frame elements, with gold frames: {percent(gold)}")


def cfn(start: str | None) -> None:
    """Fold 5 is scored after the last epoch, so it chooses nothing."""
    train = CORPORA / "cfn/fold[1-4].json"
    overrides = {"model.initializer": {"archive": start}} if start else {}
    params = harness.config("joint_cfn", train, None, overrides, SRL_LEXICON_PATH="")
    folder = harness.trained("joint_cfn-from-roles" if start else "joint_cfn", params)
    result = harness.evaluated(folder, CORPORA / "cfn/fold5.json")
    frames.print_groups({"fold 5": result})
    keys = ("ccl-task1", "ccl-task2", "ccl-task3", "ccl-total")
    print_table(keys, [[percent(result[key]) for key in keys]])
    print(f"Trained in {harness.minutes(folder)} minutes")


def ensemble(overrides: str, folds: int) -> None:
    folder = RUNS / "ensemble"
    os.environ.update(SRL_TRAIN_DATA_PATH=str(TRAIN), SRL_VALIDATION_DATA_PATH=str(DEV))
    config = str(harness.CONFIGS / "joint_small.jsonnet")
    members = ensembling.train_folds(config, str(folder), folds, overrides)
    ensembling.join(members, str(folder / "model.tar.gz"))
    results = {Path(path).parent.name: last_validation(Path(path).parent) for path in members}
    results["product"] = harness.evaluated(folder, DEV)
    print_table(
        ("dev F1", "roles", "predicates", "pipeline"),
        (
            [n, *(percent(metrics[f"f1-measure-{v}"]) for v in VIEWS)]
            for n, metrics in results.items()
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("small", "base", "framenet", "cfn", "ensemble"))
    parser.add_argument("--overrides", default="", help="for the ensemble's members")
    parser.add_argument("--tags", action="store_true", help="for small: BIO tags")
    parser.add_argument("--start", metavar="ARCHIVE", help="for cfn: a Chinese model of roles")
    parser.add_argument("--folds", type=int, default=5)
    options = parser.parse_args()
    parts = {
        "small": lambda: english("joint_small", options.tags),
        "base": lambda: english("joint", tags=False),
        "framenet": framenet,
        "cfn": lambda: cfn(options.start),
        "ensemble": lambda: ensemble(options.overrides, options.folds),
    }
    parts[options.part]()


if __name__ == "__main__":
    main()
