"""Writing an export, once it has been checked against its archive."""

import json
import logging
import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from allennlp.models import load_archive

from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.errors import SrlError
from srl_plugin.joint import exported
from srl_plugin.labelling.labeller import Labeller
from srl_plugin.labelling.queries import Query
from srl_plugin.labelling.requests import Request
from srl_plugin.plugin.export import graphs, quantizing
from srl_plugin.plugin.models.joint.model import JointSrl
from srl_plugin.plugin.predictors.model_backend import ModelBackend
from srl_plugin.results import Result
from srl_plugin.scoring.tally import Tally
from srl_plugin.storage import archives

_SAMPLES = {
    "en": """Ana sold her bike to a neighbour on Friday . | Go !
        The council said that it would not reopen the bridge until engineers had tested it .
        After the storm , we walked home slowly and made tea . | Why did you turn it down ?
        Prices , which rose sharply last year , are expected to fall if demand weakens .
        She is happy with the decision to move the office . | He gave the dog a bone .
        They bought a house because the children needed more room .""",
    "zh": """小王 昨天 买 了 两 本 书 。 | 走 ！ | 他 把 自行车 卖 给 了 邻居 。
        今年 的 产量 比 去年 增加 了 一 倍 ， 价格 却 没有 下降 。
        老师 说 ， 我们 明天 从 北京 出发 去 上海 参加 比赛 。
        公司 决定 在 南方 建立 一个 新 的 研究 中心 ， 并 希望 得到 政府 的 支持 。""",
}
# A near tie can fall either way after rounding, so agreement need not be total.
_LEAST_AGREEMENT = {8: 0.8, 32: 0.97}


def export(archive_path: str, path: str, bits: int = 8) -> float:
    """Gives the share of the sample sentences' labels on which the two agree."""
    archive = load_archive(archive_path)
    model = archive.model
    if not isinstance(model, JointSrl):
        kind = archive.config["model"]["type"]
        raise SrlError(f"{archive_path}: only a joint_srl can be exported, and this is a {kind}")
    model.eval()
    networks = list(map(quantizing.without_notes, graphs.trace(model)))
    if bits == 8:
        networks[0] = quantizing.quantized(networks[0])
    penalties = asdict(model.constraints).items()
    settings = {
        "type": exported.MODEL_TYPE,
        "format_version": exported.FORMAT_VERSION,
        "frames": model.blueprint.frames,
        "window": model.blueprint.window,
        "constraints": {name: "hard" if math.isinf(cost) else cost for name, cost in penalties},
    }
    reader = archive.validation_dataset_reader
    if reader.parser:
        logging.getLogger(__name__).warning(
            "An export runs no parser, so it will not have the words or tags of %s.", reader.parser
        )
    own = archive.config.get("validation_dataset_reader", archive.config["dataset_reader"])
    form = {key: own[key] for key in ("type", "lemmas", "columns") if key in own}
    contents = {
        archives.CONFIG: _json(
            {
                "model": settings,
                "dataset_reader": form,
                "validation_dataset_reader": {**form, "held_out": True},
                "data_loader": {"batch_size": 256},
            }
        ),
        exported.LABELS: _json(asdict(model.task.labels)),
        exported.TOKENIZER: _json(model.blueprint.tokenizer),
        **dict(zip(exported.GRAPHS, networks, strict=True)),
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


def _json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _samples(model: JointSrl) -> list[Sentence]:
    lines = _SAMPLES.get(model.language, _SAMPLES["en"]).replace("|", "\n").splitlines()
    sentences = [tuple(line.split()) for line in lines]
    # One more that needs several windows.
    sentences.append((sum(sentences, ()) * 20)[: min(model.blueprint.window + 20, 600)])
    return list(map(Sentence, sentences))


def _agreement(original: Labeller, copy: Labeller, sentences: Sequence[Sentence]) -> float:
    """On the predicates that each finds, and then on the senses and roles of every seventh word."""
    requests = [Request(sentence, True) for sentence in sentences[:-1]] + [
        Request(each.with_predicates([*map(Predicate, range(0, len(each.words), 7))]), False)
        for each in sentences
    ]
    queries = [Query([request]) for request in requests]
    tally = Tally()
    for answers in zip(original.label(queries), copy.label(queries), strict=True):
        tally.compare(*map(_labels, answers))
    return tally.f1


def _labels(result: Result) -> list[Any]:
    predicates = [each for sentence in result.sentences for each in sentence.predicates]
    return [(each.index, label) for each in predicates for label in (each.sense, *each.arguments)]
