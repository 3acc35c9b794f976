"""Rebuilds the bundled model: `joint_small`, pruned, then taught by `joint` on other genres."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import srl_plugin
from benchmarks import frames, harness, joint
from benchmarks.reporting import CORPORA, RUNS
from recipes import pruning
from srl_plugin import Sentence, formats, pretrained
from srl_plugin.labelling.requests import Request
from srl_plugin.plugin.export.exporting import export

PROPBANK = CORPORA / "propbank-frames"
# Treebank notation in PropBank's examples: [*T*-1], *trace*, [the cat]-2, 0.
_NOTATION = re.compile(r"\S*\*\S*|(?<=[\]A-Za-z])-\d+\b|[\[\]]|(?<!\S)0(?!\S)")
_EXAMPLE = re.compile(r"<text>(.*?)</text>", re.DOTALL)


def plain(text: str) -> str:
    return " ".join(re.sub("``|''", '"', text).split())


def unlabelled_text() -> Iterator[dict]:
    """FrameNet's news, fiction, letters and speech, and every third of PropBank's examples."""
    for part in ("train", "dev"):
        for sentence in formats.read(frames.framenet_split(part), "framenet"):
            yield {"words": plain(sentence.text).split()}
    files = sorted((PROPBANK / "frames").glob("*.xml"))
    examples = [text for file in files for text in _EXAMPLE.findall(file.read_text("utf-8"))]
    yield from ({"sentence": plain(_NOTATION.sub("", html.unescape(e)))} for e in examples[::3])


def model_labelled() -> list[Sentence]:
    teacher = joint.on_ewt("joint") / "model.tar.gz"
    labeller = srl_plugin.load(teacher, auxiliaries=True, constraints={"confidence": 0})
    # PropBank's examples quote EWT too, and no sentence of dev or test may be trained on.
    splits = (joint.TRAIN, joint.DEV, joint.TEST)
    ewt = [sentence for split in splits for sentence in formats.read(split, "conll2012")]
    seen = set(map(letters, ewt))
    queries = []
    for record in unlabelled_text():
        query = labeller.read(record)
        [request] = query.requests
        is_usable = isinstance(request, Request) and 4 <= len(request.sentence.words) <= 50
        if is_usable and letters(request.sentence) not in seen:
            seen.add(letters(request.sentence))
            queries.append(query)
    # The teacher has no lexicon, so it only guesses at a sense that it was not trained on.
    known = {p.sense for each in formats.read(joint.TRAIN, "conll2012") for p in each.predicates}
    return [
        each.with_predicates(
            [p if p.sense in known else replace(p, sense=None) for p in each.predicates]
        )
        for result in labeller.label(queries)
        for each in result.sentences
    ]


def letters(sentence: Sentence) -> str:
    return re.sub("[^a-z]", "", sentence.text.lower())


def student() -> Path:
    data = RUNS / "distilled.jsonl"
    if not data.exists():
        sentences = chain(formats.read(joint.TRAIN, "conll2012"), model_labelled())
        formats.write(sentences, data, "srl_jsonl")
    pruned = RUNS / "pruned.tar.gz"
    if not pruned.exists():
        pruning.prune(joint.on_ewt("joint_small") / "model.tar.gz", joint.TRAIN, 768, pruned)
    overrides = {
        "validation_dataset_reader.type": "conll2012",
        "vocabulary.lexicon": str(PROPBANK),
        "data_loader.batch_sampler.max_pieces": 512,
        "trainer.num_epochs": 3,
        "trainer.optimizer.lr": 1.5e-3,
        "trainer.optimizer.parameter_groups.0.1.lr": 3e-4,
    }
    params = harness.config("joint_finetune", data, joint.DEV, overrides, SRL_ARCHIVE_PATH=pruned)
    return harness.trained("bundled", params)


if __name__ == "__main__":
    export(str(student() / "model.tar.gz"), pretrained.resolve("en"))
