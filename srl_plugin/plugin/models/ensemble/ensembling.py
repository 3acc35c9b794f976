"""Training the members of a product of experts, and joining their archives."""

import io
import json
import os
from collections.abc import Sequence
from typing import Any

import torch
from allennlp.common import Params
from allennlp.common.params import remove_keys_from_params
from allennlp.models import Archive, load_archive

from srl_plugin.errors import SrlError
from srl_plugin.plugin import fold_runs
from srl_plugin.plugin.dataset_readers.vocabulary import listed
from srl_plugin.plugin.models.expert import Expert
from srl_plugin.storage import archives, runs

_MEMBER_TYPES = ("deep_bilstm_srl", "joint_srl")


def train_folds(
    config: str, folder: str, folds: int, overrides: str = "", packages: Sequence[str] = ()
) -> list[str]:
    """Train the members. Each leaves a fold out of its batches, but not out of the vocabulary."""
    members = []
    for fold in range(folds):
        params = Params.from_file(config, overrides)
        if params["model"]["type"] not in _MEMBER_TYPES:
            raise SrlError(f"{config}: a member is a {' or a '.join(_MEMBER_TYPES)}")
        sampler = params["data_loader"].get("batch_sampler") or {}
        if sampler.get("type") != "srl_budget":
            raise SrlError(f"{config}: to leave a fold out, the batch sampler must be srl_budget")
        sampler["leave_out"] = [fold, folds]
        params["pytorch_seed"] = params.get("pytorch_seed", 133) + fold
        run = fold_runs.trained(params, folder, (fold, folds), packages)
        members.append(os.path.join(run, runs.ARCHIVE))
    return members


def _settings(params: Params) -> dict[str, Any]:
    return params.as_dict(quiet=True)


def join(paths: Sequence[str], output: str) -> None:
    loaded = [load_archive(path) for path in paths]
    first = loaded[0]
    members = []
    weights: dict[str, torch.Tensor] = {}
    for number, (path, archive) in enumerate(zip(paths, loaded, strict=True)):
        kind = archive.config["model"]["type"]
        if not isinstance(archive.model, Expert):
            raise SrlError(f"{path}: a member is a {' or a '.join(_MEMBER_TYPES)}, not a {kind}")
        if difference := _difference(first, archive):
            raise SrlError(
                f"{paths[0]} and {path} differ in {difference}; "
                "members must come from one config and one training corpus"
            )
        # AllenNLP drops the paths of pretrained files on loading, but not inside a list.
        member = archive.config["model"].duplicate()
        remove_keys_from_params(member)
        members.append(_settings(member))
        weights |= {f"members.{number}.{k}": v for k, v in archive.model.state_dict().items()}

    config = _settings(first.config)
    config["model"] = {"type": "product_of_experts", "members": members}
    buffer = io.BytesIO()
    torch.save(weights, buffer)
    contents = {archives.CONFIG: json.dumps(config).encode(), "weights.th": buffer.getvalue()}
    stored = runs.members(paths[0])
    archives.write(output, contents | {k: v for k, v in stored if k.startswith("vocabulary/")})


def _difference(first: Archive, other: Archive) -> str | None:
    if type(first.model) is not type(other.model):
        return "their type of model"
    indexers = [
        _settings(member.config)["dataset_reader"].get("token_indexers")
        for member in (first, other)
    ]
    if indexers[0] != indexers[1]:
        return "their token indexers"
    vocabs = first.model.vocab, other.model.vocab
    for namespace in sorted(vocabs[0].get_namespaces() | vocabs[1].get_namespaces()):
        if listed(vocabs[0], namespace) != listed(vocabs[1], namespace):
            return f"their vocabularies ({namespace})"
    return None
