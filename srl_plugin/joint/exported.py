"""An exported joint model, run on ONNX Runtime."""

import json
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from typing import Any

from srl_plugin import pretrained
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.backends.requests import Answer, Request, check_request
from srl_plugin.decoding import Constraints
from srl_plugin.decoding.calibration import Calibration
from srl_plugin.errors import SrlError
from srl_plugin.joint import inference
from srl_plugin.joint.blueprint import Blueprint, Labels
from srl_plugin.joint.onnx_network import Graph, OnnxNetwork
from srl_plugin.joint.tasks import task_for
from srl_plugin.joint.word_pieces import WordPieces
from srl_plugin.storage import archives

MODEL_TYPE = "exported_srl"
FORMAT_VERSION = 6
LABELS, TOKENIZER = "labels.json", "tokenizer.json"
# The SRL models of allennlp-models.
_STOCK_TYPES = ("srl", "srl_bert")
GRAPH_ENDING = ".onnx"


def is_export(path: str) -> bool:
    """False for an AllenNLP archive, or the folder of a training run."""
    if os.path.isdir(path) and os.path.isfile(os.path.join(path, archives.CONFIG)):
        return False
    if not os.path.isfile(path):
        names = ", ".join(pretrained.MODELS)
        raise SrlError(f"{path}: no such model file; the bundled models are: {names}")
    # The config comes first, so AllenNLP's weights are not unpacked here.
    configs = (content for name, content in archives.members(path) if name == archives.CONFIG)
    config = next(configs, b"")
    try:
        kind = json.loads(config)["model"]["type"]
    except (KeyError, TypeError, ValueError):
        raise SrlError(f"{path}: this is no model: it has no usable {archives.CONFIG}") from None
    if kind in _STOCK_TYPES:
        raise SrlError(
            f"{path}: this is an archive of AllenNLP's own {kind}; name no model to use ours, or "
            f"run it with: allennlp predict {path} INPUT.jsonl --include-package srl_plugin.plugin "
            "(docs/migrating.md says what to install)"
        )
    return kind == MODEL_TYPE


def description_of(contents: Mapping[str, bytes], place: str) -> tuple[Blueprint, Labels]:
    """What it takes to rebuild the model that an export was made from."""
    settings = _settings(contents, place)
    if settings["format_version"] < 2:
        raise SrlError(
            f"{place}: an export of format version 1 cannot be trained further; "
            "start from the archive that it was made from"
        )
    settings["tokenizer"] = json.loads(contents[TOKENIZER])
    names = settings.keys() & {field.name for field in fields(Blueprint)}
    blueprint = Blueprint(**{name: settings[name] for name in names})
    return blueprint, Labels.from_json(contents[LABELS])


def _settings(contents: Mapping[str, bytes], place: str) -> dict[str, Any]:
    settings = json.loads(contents[archives.CONFIG])["model"]
    if settings["format_version"] > FORMAT_VERSION:
        raise SrlError(
            f"{place}: this model has format version {settings['format_version']}, and "
            f"this srl_plugin reads up to {FORMAT_VERSION}; upgrade srl_plugin"
        )
    return settings


class ExportedModel:
    """Labels sentences with the files of an export. `place` names it in messages."""

    parser: str | None = None
    reads_trees = False

    def __init__(self, contents: Mapping[str, bytes], place: str) -> None:
        try:
            settings = _settings(contents, place)
            # ONNX Runtime builds its sessions without Python's lock, while the labels are read.
            builder = ThreadPoolExecutor(1)
            graphs = {
                name: builder.submit(Graph, contents[name + GRAPH_ENDING])
                for name in ("words", "roles", "senses", "frames")
                if name + GRAPH_ENDING in contents
            }
            builder.shutdown(wait=False)
            labels = Labels.from_json(contents[LABELS])
            self.reads_characters = settings.get("characters", False)
            self.task = task_for(
                labels,
                frames=settings["frames"],
                spans=settings.get("spans", False),
                characters=self.reads_characters,
            )
            if self.task.calibration:
                self.task.calibration = Calibration(*settings["calibration"])
            self.constraints = Constraints().updated(settings["constraints"])
            self._pieces = WordPieces(
                json.loads(contents[TOKENIZER]),
                settings["window"],
                settings.get("drops_blank_pieces", False),
                settings.get("marks_capitals", False),
            )
            heads = ["senses", "frames"] if labels.frame_counts else ["senses"]
            self._graphs = {name: graphs[name].result() for name in ("words", "roles", *heads)}
        except (SrlError, ImportError, MemoryError):
            raise
        # ONNX Runtime and tokenizers raise plain exceptions.
        except Exception as error:
            raise SrlError(f"{place}: the exported model is damaged ({error!r})") from None
        self.language, self.gives_pos = labels.language, self.task.gives_pos
        self.can_find_predicates = labels.is_complete or settings["frames"]

    def given(self, predicate: Predicate) -> Predicate:
        return self.task.given(predicate)

    def check(self, request: Request) -> None:
        check_request(request, self.can_find_predicates, bool(self.constraints.syntax))

    def label(self, batch: Sequence[Request]) -> list[Answer]:
        network = self.encode([request.sentence for request in batch])
        return inference.answer(self.task, network, batch, self.constraints)

    def encode(self, sentences: Sequence[Sentence]) -> OnnxNetwork:
        return OnnxNetwork(self._graphs, self._pieces, self.task, sentences)
