"""The dependency-path model on EWT or Chinese Universal Propositions, as in the paper's table."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks import harness
from benchmarks.maximum_entropy import MaximumEntropy
from benchmarks.reporting import CORPORA, RUNS, percent, print_table, remembered
from srl_plugin import Sentence, formats
from srl_plugin.annotation.head_spans import Widener, with_heads, with_tree
from srl_plugin.scoring.comparison import score_roles
from srl_plugin.scoring.heads import HeadScorer
from srl_plugin.scoring.spans import SpanScorer
from srl_plugin.scoring.tally import Tally

SPLITS = ("train", "dev", "test")
DATA = {
    "english": {split: CORPORA / f"ewt/conll2009/{split}.txt" for split in SPLITS},
    "chinese": {split: CORPORA / f"up2-chinese/{split}.conllup" for split in SPLITS},
}
FORMATS = {"english": "conll2009", "chinese": "conllu_srl"}
OWN_TREES = {"dataset_reader.parser": None, "validation_dataset_reader.parser": None}
SYSTEMS: dict[str, dict[str, tuple[str, dict[str, Any]]]] = {
    "english": {
        "BiLSTM with paths": ("dependency_path", {}),
        "BiLSTM without paths": ("dependency_path", {"model.path_size": 0}),
        "with paths, on spaCy's trees": ("dependency_path_spacy", {}),
        "with paths, LTP's preset": ("dependency_path_ltp", {}),
    },
    "chinese": {
        "BiLSTM with paths": ("dependency_path_zh", OWN_TREES),
        "BiLSTM without paths": ("dependency_path_zh", {**OWN_TREES, "model.path_size": 0}),
        "with paths, on spaCy's trees": ("dependency_path_zh", {}),
    },
}
# The most words between a predicate and a head in each band.
DISTANCES = {"0": 0, "1-2": 2, "3-6": 6, "7+": 10**6}


def model(language: str, system: str = "BiLSTM with paths") -> Path:
    name, overrides = SYSTEMS[language][system]
    vectors = harness.CHINESE_VECTORS if language == "chinese" else harness.ENGLISH_VECTORS
    params = harness.config(
        name, DATA[language]["train"], DATA[language]["dev"], overrides, vectors
    )
    return harness.trained(
        f"{language}_{system.replace(' ', '_').replace(',', '')}".replace("'", ""), params
    )


def by_distance(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> list[float]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    for wanted, given in zip(gold, predicted, strict=True):
        wanted = with_heads(with_tree(wanted, given) if given.parser else wanted)
        bands: dict[str, tuple[list[Any], list[Any]]] = defaultdict(lambda: ([], []))
        for side, sentence in enumerate((wanted, given)):
            for predicate in sentence.predicates:
                for role, head in HeadScorer().items(predicate)[1:]:
                    between = abs(head - predicate.index) - 1
                    band = next(name for name, most in DISTANCES.items() if between <= most)
                    bands[band][side].append((predicate.index, role, head))
        for band, sides in bands.items():
            tallies[band].compare(*sides)
    return [tallies[band].f1 for band in DISTANCES]


def figures(language: str, given: Sequence[Sentence], found: Sequence[Sentence]) -> list[float]:
    """Predicates, roles, pipeline and spans, all without senses; then F1 by distance."""
    gold = spans = list(formats.read(DATA[language]["test"], FORMATS[language]))
    if language == "english":
        spans = list(formats.read(CORPORA / "ewt/conll2012/test.gold_conll", "conll2012"))
    roles, pipeline, widened = HeadScorer(), HeadScorer(), SpanScorer()
    score_roles(roles, gold, given)
    score_roles(pipeline, gold, found)
    score_roles(widened, spans, given)
    tallies = (
        pipeline.predicates,
        roles.views()["arguments"],
        pipeline.views()["arguments"],
        widened.views()["overall"],
    )
    return [*(tally.f1 for tally in tallies), *by_distance(gold, given)]


def widened_gold(language: str) -> float:
    """The span F1 of the gold heads themselves: what widening loses."""
    sentences = []
    for sentence in formats.read(DATA[language]["test"], FORMATS[language]):
        widener = Widener(sentence)
        predicates = [
            widener.labelled(
                predicate, [(head, a.role) for a in predicate.arguments for head in a.heads]
            )
            for predicate in sentence.predicates
        ]
        sentences.append(sentence.with_predicates(predicates))
    return figures(language, sentences, sentences)[3]


def maximum_entropy(language: str) -> list[float]:
    train, test = (
        list(formats.read(DATA[language][split], FORMATS[language])) for split in ("train", "test")
    )
    baseline = MaximumEntropy(train)
    return figures(
        language, *([baseline.label(sentence, find) for sentence in test] for find in (False, True))
    )


def neural(language: str, folder: Path) -> list[float]:
    predictors = (harness.predictor_of(folder, find_predicates=find) for find in (False, True))
    return figures(
        language,
        *(harness.predictions(predictor, DATA[language]["test"]) for predictor in predictors),
    )


def main(language: str) -> None:
    folders = {system: model(language, system) for system in SYSTEMS[language]}
    path = RUNS / f"{language}_maximum_entropy.json"
    results = {"maximum entropy": remembered(path, lambda: maximum_entropy(language))}
    for system, folder in folders.items():
        results[system] = remembered(folder / "table.json", lambda f=folder: neural(language, f))
    official = harness.evaluated(folders["BiLSTM with paths"], DATA[language]["test"])
    print_table(
        ("test F1", "predicates", "roles", "pipeline", "spans", *DISTANCES),
        ((system, *map(percent, row)) for system, row in results.items()),
    )
    print(
        {key: percent(official[f"f1-measure-{key}"]) for key in ("overall", "senses", "pipeline")}
    )
    print("Span F1 of the gold heads, widened:", percent(widened_gold(language)))
    print(
        "Minutes of training:",
        {system: harness.minutes(folder) for system, folder in folders.items()},
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=DATA)
    main(parser.parse_args().language)
