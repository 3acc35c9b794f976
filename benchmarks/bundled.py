"""The bundled model's accuracy: on EWT, on its raw text, and on other genres."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

import srl_plugin
from benchmarks import frames, harness, joint
from benchmarks.reporting import CORPORA, RUNS, percent, print_table, print_target
from recipes.build_bundled import plain
from srl_plugin import Sentence, formats, pretrained
from srl_plugin.scoring.spans import SpanScorer
from srl_plugin.scoring.tally import Tally

# FrameNet's test documents, which the model never saw, by a word in their names.
GENRES = {"news": "nyt|Aetna", "fiction": "Hound", "speech": "sw2025"}


def curly(text: str) -> str:
    return re.sub(r'(^|\s)"', r"\1“", text).replace('"', "”").replace("'", "’")


TYPINGS: dict[str, Callable[[str], str]] = {
    "as typed": str,
    "lower case": str.lower,
    "curly": curly,
}


def by_characters(sentence: Sentence) -> list[object]:
    return [
        (sentence.offsets[each.index][0], role, [sentence.characters(*piece) for piece in pieces])
        for each in sentence.predicates
        for role, pieces in SpanScorer().items(each)
    ]


def f1(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> float:
    """Of the whole pipeline, by characters, since the words may differ."""
    tally = Tally()
    for pair in zip(gold, predicted, strict=True):
        tally.compare(*(map(str, by_characters(each)) for each in pair))
    return tally.f1


def labelled(labeller: srl_plugin.loading.Labeller, lines: Iterable[dict]) -> list[Sentence]:
    return [formats.srl_jsonl.from_json(each.to_json()) for each in labeller.pipe(lines)]


def on_gold_words() -> None:
    folder = RUNS / "bundled-export"
    folder.mkdir(exist_ok=True)
    (folder / "model.tar.gz").write_bytes(pretrained.MODELS["en"].read_bytes())
    for stale in folder.glob("metrics.*"):
        stale.unlink()
    results = {
        f"export, {each.stem}": harness.evaluated(folder, each) for each in (joint.DEV, joint.TEST)
    }
    if (RUNS / "bundled").exists():
        results["archive, dev"] = harness.evaluated(RUNS / "bundled", joint.DEV)
        results["archive, test"] = harness.evaluated(RUNS / "bundled", joint.TEST)
    print_table(
        ("", "roles", "predicates", "pipeline", "senses"),
        (
            [name, *(f"{100 * each[f'f1-measure-{view}']:.2f}" for view in joint.VIEWS)]
            + [percent(each["sense-accuracy"])]
            for name, each in results.items()
        ),
    )
    print_target("test F1", 100 * results["export, test"]["f1-measure-overall"], 81)


def on_raw_text(labeller: srl_plugin.loading.Labeller) -> None:
    texts = [each.text for each in formats.read(CORPORA / "ewt/conllu/test.conllu", "conllu_srl")]
    spans = formats.read(joint.TEST, "conll2012")
    gold = [replace(each, text=text) for each, text in zip(spans, texts, strict=True)]
    rows = []
    for name, typing in TYPINGS.items():
        answers = labelled(labeller, ({"sentence": typing(text)} for text in texts))
        rows.append((name, percent(f1(gold, answers))))
    print_table(("raw text", "pipeline F1"), rows)


def on_other_genres(labeller: srl_plugin.loading.Labeller) -> None:
    """No gold roles exist for these, so this is agreement with the base-size model."""
    lines = defaultdict(list)
    for genre, pattern in GENRES.items():
        for path in sorted(frames.framenet_split("test").iterdir()):
            if re.search(pattern, path.name):
                sentences = formats.read(path, "framenet")
                lines[genre] += [{"words": plain(each.text).split()} for each in sentences]
    lines["EWT dev"] = [
        {"words": list(each.words)} for each in formats.read(joint.DEV, "conll2012")
    ]
    teacher = srl_plugin.load(joint.on_ewt("joint") / "model.tar.gz", auxiliaries=True)
    rows = []
    for genre, every in lines.items():
        some = every[:: max(len(every) // 150, 1)]
        agreement = f1(labelled(teacher, some), labelled(labeller, some))
        rows.append((genre, len(some), percent(agreement)))
    print_table(("genre", "sentences", "F1 against joint"), rows)


if __name__ == "__main__":
    on_gold_words()
    on_raw_text(model := srl_plugin.load(auxiliaries=True))
    on_other_genres(model)
