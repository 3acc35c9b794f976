"""Frame identification: FrameNet 1.7, five-fold CFN, and the paper's ablation on each."""

import argparse
import itertools
import json
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from benchmarks import harness
from benchmarks.reporting import CORPORA, RUNS, percent, print_table, remembered
from srl_plugin import formats
from srl_plugin.language.pipelines import load_pipeline
from srl_plugin.scoring.frames import GROUPS

Metrics = dict[str, float]
FOLDS = range(1, 6)
PARSED = {"dataset_reader.type": "srl_jsonl", "validation_dataset_reader.type": "srl_jsonl"}
FRAMENET = CORPORA / "framenet"


def framenet_split(part: str) -> Path:
    folder = RUNS / "framenet-corpus" / part
    folder.mkdir(parents=True, exist_ok=True)
    for name in json.loads((FRAMENET / "split.json").read_text())[part]:
        shutil.copyfile(FRAMENET / "fulltext" / name, folder / name)
    return folder


def cfn_fold(number: int) -> Path:
    return harness.parsed_copy(
        CORPORA / f"cfn/fold{number}.json", "cfn", "zh_core_web_sm", f"fold{number}"
    )


def cfn_vectors() -> Path:
    """The rows of zh_core_web_md that CFN can use. Frozen, they give the same model, sooner."""
    path = RUNS / "cfn-vectors.txt"
    if not path.exists():
        vocab = load_pipeline("zh_core_web_md").vocab
        words = {
            word for sentence in formats.read(CORPORA / "cfn", "cfn") for word in sentence.words
        }
        rows = ([word, *vocab.get_vector(word)] for word in sorted(words) if vocab.has_vector(word))
        path.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows), "utf-8")
    return path


def last_epoch(run: str, params: Any, data: Path) -> Metrics:
    """Train with no validation, so that the scored data chooses nothing."""

    def measure() -> Metrics:
        reader = harness.reader_of(params)
        loop = harness.training_loop(params, RUNS / "scratch")
        loop.run()
        return harness.metrics(loop.model, reader, data)

    return remembered(RUNS / "frames" / f"{run}.json", measure)


def cross_validated(
    run: str, config: str, overrides: dict[str, Any], folds: Iterable[int] = FOLDS
) -> Metrics:
    results = []
    for fold in folds:
        *_, held_out = map(cfn_fold, [*FOLDS, fold])
        train = held_out.with_name(f"fold[!{fold}].jsonl")
        params = harness.config(
            config, train, None, PARSED | overrides, cfn_vectors(), SRL_LEXICON_PATH=""
        )
        results.append(last_epoch(f"{run}.fold{fold}", params, held_out))
    return pooled(results)


def pooled(results: Sequence[Metrics]) -> Metrics:
    total = {}
    for ending in GROUPS.values():
        count = total["targets" + ending] = sum(metrics["targets" + ending] for metrics in results)
        for key in ("accuracy" + ending, "baseline-accuracy" + ending):
            total[key] = (
                sum(metrics[key] * metrics["targets" + ending] for metrics in results) / count
            )
    return total


def framenet_dev(run: str, config: str, overrides: dict[str, Any]) -> Metrics:
    train, dev = (
        harness.parsed_copy(framenet_split(part), "framenet", "en_core_web_sm", f"framenet.{part}")
        for part in ("train", "dev")
    )
    return last_epoch(
        run, harness.config(config, train, None, PARSED | overrides, SRL_LEXICON_PATH=FRAMENET), dev
    )


def print_groups(results: dict[str, Metrics]) -> None:
    print_table(
        ("data", "targets", "count", "accuracy", "commonest frame"),
        (
            (
                name,
                group,
                int(metrics["targets" + end]),
                percent(metrics["accuracy" + end]),
                percent(metrics["baseline-accuracy" + end]),
            )
            for name, metrics in results.items()
            for group, end in GROUPS.items()
        ),
    )


def framenet() -> None:
    train, dev, test = map(framenet_split, ("train", "dev", "test"))
    params = harness.config("frame_identifier_framenet", train, dev, SRL_LEXICON_PATH=FRAMENET)
    folder = harness.trained("frame_identifier_framenet", params)
    results = {"dev": harness.evaluated(folder, dev), "test": harness.evaluated(folder, test)}
    # An application gives a target's words, and not its lexical unit.
    sentences = [sentence for sentence in formats.read(test, "framenet") if sentence.predicates]
    lines = [
        {"words": list(sentence.words), "predicates": [p.word_indices for p in sentence.predicates]}
        for sentence in sentences
    ]
    outputs = harness.predictor_of(folder).predict_batch_json(lines)
    right = [
        verb["sense"] == target.sense
        for sentence, output in zip(sentences, outputs, strict=True)
        for verb, target in zip(output["verbs"], sentence.predicates, strict=True)
    ]
    print_groups(results)
    print(f"Test accuracy with lexical units looked up: {percent(sum(right) / len(right))}")
    print(f"Parsed and trained in {harness.minutes(folder)} minutes")


def cfn() -> None:
    results = {
        "five folds": cross_validated("cfn", "frame_identifier_cfn", {}),
        "folds 2 to 5": cross_validated("cfn", "frame_identifier_cfn", {}, FOLDS[1:]),
        "five folds, the paper's config": cross_validated("paper", "frame_identifier_paper", {}),
    }
    print_groups(results)


def ablation() -> None:
    """The network alone: no priors, candidates or context slots."""
    rows = []
    for (encoder, sizes), target, depth in itertools.product(
        {"tanh": [100, 60], "convolution": [400]}.items(), (False, True), (1, 2, 3)
    ):
        model = {"encoder": encoder, "hidden_sizes": sizes, "target_vector": target, "depth": depth}
        model |= {"priors": False, "candidates": False, "context_slots": False}
        overrides = {f"model.{name}": value for name, value in model.items()}
        overrides |= {"model.dropout": 0.2, "trainer.optimizer.lr": 3e-3}
        overrides |= {"data_loader.batch_sampler.max_predicates": 64}
        run = f"{encoder}.{target}.{depth}"
        chinese = cross_validated(
            run, "frame_identifier_cfn", overrides | {"trainer.num_epochs": 10}
        )
        english = framenet_dev(
            run, "frame_identifier_framenet", overrides | {"trainer.num_epochs": 3}
        )
        slots = "+".join(f"T{number + 1}" for number in range(depth))
        figures = (chinese["accuracy"], chinese["accuracy-unseen"], english["accuracy"])
        rows.append((encoder, "yes" if target else "no", slots, *map(percent, figures)))
    print_table(("encoder", "target's vector", "slots", "CFN", "CFN unseen", "FrameNet dev"), rows)


if __name__ == "__main__":
    parts = {"framenet": framenet, "cfn": cfn, "ablation": ablation}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()
