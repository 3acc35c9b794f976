"""Trains the FrameNet parser, from a model of PropBank's roles."""

import argparse
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from recipes.common import command, corpora, finishing, models, training
from recipes.common.stages import Workspace
from recipes.frames import data
from srl_plugin.joint.exported import is_export
from srl_plugin.joint.frames import FrameTask

_CONFIGS = Path(__file__).with_name("configs")
_LONGEST_EXEMPLAR = 80
# How many exemplars are held back to be measured on, and how many teach heads.
_HELD_BACK_SHARE, _WITH_HEADS = 0.012, 10_000
# For each stage: the most exemplars of a lexical unit, and how often the full text comes.
_MIXTURES = {"exemplars": (40, 3), "full_text": (12, 4)}


def build(workspace: Workspace, options: argparse.Namespace) -> Path:
    folder, start = options.framenet, options.start or command.model_path("en")
    full_text = list(corpora.labelled([folder / "train.jsonl", *options.labelled]))
    full_text = [sentence for sentence in full_text if sentence.is_annotated]
    exemplars = list(corpora.labelled([folder / "exemplars.jsonl"]))
    exemplars = [sentence for sentence in exemplars if len(sentence.words) <= _LONGEST_EXEMPLAR]
    random.Random(0).shuffle(exemplars)
    num_held_back = int(_HELD_BACK_SHARE * len(exemplars))
    workspace.dataset("held_back", data.without_units(exemplars[:num_held_back]))
    del exemplars[:num_held_back]

    propbank = models.exported(
        start if is_export(str(start)) else finishing.export(workspace, start)
    )
    if propbank.task.labels.has_heads and not isinstance(propbank.task, FrameTask):
        full_text = list(data.with_heads(propbank, full_text))
        exemplars[:_WITH_HEADS] = data.with_heads(propbank, exemplars[:_WITH_HEADS])
    dev = workspace.dataset("dev", data.without_units(corpora.labelled([folder / "dev.jsonl"])))
    counts = {"vocabulary.sense_counts": str(workspace.dataset("counts", full_text))}
    train = partial(
        training.train, workspace, dev=dev, lexicon=folder / "lexicon", overrides=counts
    )

    model = start
    for name, (most_exemplars, repeats) in _MIXTURES.items():
        mixture = workspace.dataset(
            name, data.at_most(most_exemplars, exemplars) + repeats * full_text
        )
        model = train(name, _CONFIGS / f"{name}.jsonnet", data=mixture, start=model)
    return finishing.export(workspace, finishing.calibrate(workspace, model, dev))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(f"python -m {__package__}", description=__doc__)
    parser.add_argument(
        "--framenet",
        metavar="DIR",
        type=command.existing_path,
        required=True,
        help="what `srl corpus framenet` wrote",
    )
    command.add_paths(parser, "--labelled", "further corpora with all their targets annotated")
    command.run(build, parser, arguments, bundled="frames", stages=tuple(_MIXTURES))


if __name__ == "__main__":
    main()
