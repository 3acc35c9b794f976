"""Writing an export, once it has been checked against its archive."""

import json
import logging
import math
from collections.abc import Sequence
from dataclasses import asdict, replace

from allennlp.models.archival import Archive, load_archive

from srl_plugin.annotation.roles import base_role
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.backends.requests import Request
from srl_plugin.errors import SrlError
from srl_plugin.joint import exported
from srl_plugin.joint.blueprint import Labels
from srl_plugin.joint.propbank import NUMBERED
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.labelling.queries import Query
from srl_plugin.labelling.readings import Prepared
from srl_plugin.plugin.export import graphs, quantizing
from srl_plugin.plugin.models.joint.model import JointSrl
from srl_plugin.plugin.predictors.model_backend import ModelBackend
from srl_plugin.results import Result
from srl_plugin.scoring.tally import Tally
from srl_plugin.storage import archives

# A near tie can fall either way after rounding, so agreement need not be total.
_LEAST_AGREEMENT = {8: 0.8, 32: 0.97}


def export(archive_path: str, path: str, bits: int = 8) -> float:
    """Gives the share of the sample sentences' labels on which the two agree."""
    return export_loaded(load_archive(archive_path), archive_path, path, bits)


def export_loaded(archive: Archive, archive_path: str, path: str, bits: int = 8) -> float:
    """`archive_path` only names the model in messages."""
    model = archive.model
    if not isinstance(model, JointSrl):
        kind = archive.config["model"]["type"]
        raise SrlError(f"{archive_path}: only a joint_srl can be exported, and this is a {kind}")
    model.eval()
    networks = {}
    for name, traced in graphs.trace(model).items():
        graph = quantizing.without_notes(traced)
        networks[name + exported.GRAPH_ENDING] = quantizing.quantized(graph) if bits == 8 else graph
    penalties = asdict(model.constraints).items()
    shape = {name: value for name, value in vars(model.blueprint).items() if name != "tokenizer"}
    settings = {
        "type": exported.MODEL_TYPE,
        "format_version": exported.FORMAT_VERSION,
        **shape,
        "constraints": {name: "hard" if math.isinf(cost) else cost for name, cost in penalties},
    }
    if model.task.calibration:
        settings["calibration"] = model.task.calibration
    reader = archive.validation_dataset_reader
    if reader.parser:
        logging.getLogger(__name__).warning(
            "An export runs no parser, so it will not have the words or tags of %s.", reader.parser
        )
    reading = archive.config.get("validation_dataset_reader", archive.config["dataset_reader"])
    form = {key: reading[key] for key in ("type", "lemmas", "columns") if key in reading}
    contents = {
        archives.CONFIG: _json(
            {
                "model": settings,
                "dataset_reader": form,
                "validation_dataset_reader": {**form, "held_out": True},
                "data_loader": {"batch_size": 256},
            }
        ),
        exported.LABELS: _json(vars(_needed_labels(model))),
        exported.TOKENIZER: _json(model.blueprint.tokenizer),
        **networks,
    }

    copy = exported.ExportedModel(contents, path)
    plain = copy.constraints = model.constraints.updated({"syntax": "off"})
    original = Labeller(ModelBackend(model, reader, plain), auxiliaries=True)
    agreement = _agreement(original, Labeller(copy, auxiliaries=True), _samples(model))
    if agreement < _LEAST_AGREEMENT[bits]:
        raise SrlError(
            f"{archive_path}: the export agrees with the archive on only {agreement:.0%} of the "
            "sample labels, and was not written" + "; try --bits 32" * (bits == 8)
        )
    archives.write(path, contents)
    return agreement


def _needed_labels(model: JointSrl) -> Labels:
    """The rest would only slow the loading.

    Rolesets are counted by word, and not by lemma. Of the roles that training saw with a sense,
    only the numbered ones matter, and only if the lexicon lacks them.
    """
    labels = model.task.labels
    if model.blueprint.frames:
        return replace(labels, forms=labels.forms[:1])
    listed = {(sense, role) for sense, role, meaning in labels.elements if meaning}
    return replace(
        labels,
        units=[(unit, sense, 0) for unit, sense, count in labels.units if not count],
        elements=[
            (sense, role, meaning)
            for sense, role, meaning in labels.elements
            if meaning or (base_role(role) in NUMBERED and (sense, base_role(role)) not in listed)
        ],
    )


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _samples(model: JointSrl) -> list[Sentence]:
    sentences = [tuple(line.split()) for line in model.task.language.samples]
    # One more that needs several windows.
    sentences.append((sum(sentences, ()) * 20)[: min(model.blueprint.window + 20, 600)])
    return list(map(Sentence, sentences))


def _agreement(original: Labeller, copy: Labeller, sentences: Sequence[Sentence]) -> float:
    """On the predicates that each finds, and then on the senses and roles of every seventh word."""
    requests = [Request(sentence, True) for sentence in sentences[:-1]] + [
        Request(sample.with_predicates([*map(Predicate, range(0, len(sample.words), 7))]), False)
        for sample in sentences
    ]
    queries = [Query([Prepared(*request, copy.backend.language)]) for request in requests]
    tally = Tally()
    for answers in zip(original.label(queries), copy.label(queries), strict=True):
        tally.compare(*map(_labels, answers))
    return tally.f1


def _labels(result: Result) -> list[object]:
    predicates = [verb for sentence in result.sentences for verb in sentence.predicates]
    return [(verb.index, label) for verb in predicates for label in (verb.sense, *verb.arguments)]
