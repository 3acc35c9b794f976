"""A Hugging Face encoder: fetched once by name, and from then on rebuilt from the vocabulary."""

import inspect
import json
import os
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Optional

import transformers
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from allennlp.data import Vocabulary

from srl_plugin.joint.blueprint import Blueprint
from srl_plugin.plugin.dataset_readers import vocabulary


def build(
    vocab: Vocabulary,
    run_folder: Optional[str],
    pretrained_file: Optional[str] = None,
    archive: Optional[str] = None,
    encoder_layers: Optional[int] = None,
    window: int = 192,
    hidden_size: int = 192,
    num_layers: int = 2,
    frames: bool = False,
    spans: bool = False,
    characters: bool = False,
) -> Any:
    """The encoder. A new model's blueprint goes into `vocab`.

    pretrained_file: the encoder's name on the Hugging Face hub, or its folder. Loading an archive
        drops this key.
    archive: in its place, a joint model whose encoder and sizes the new one has, for another
        task. `initializer` brings the weights.
    encoder_layers: keep only this many of its layers, from the bottom.

    The rest is as in `Blueprint`.
    """
    if archive and not vocabulary.listed(vocab, vocabulary.BLUEPRINT):
        earlier = vocabulary.blueprint(vocabulary.stored_vocabulary(archive))
        _store(replace(earlier, frames=frames), vocab, run_folder)
    if archive or not pretrained_file:
        settings = dict(vocabulary.blueprint(vocab).encoder)
        # JSON has turned the layers' numbers into strings.
        pruned = settings.get("pruned_heads", {})
        settings["pruned_heads"] = {int(layer): heads for layer, heads in pruned.items()}
        config = transformers.AutoConfig.for_model(settings.pop("model_type"), **settings)
        return _without_pooler(transformers.AutoModel.from_config(_with_plain_attention(config)))

    source = os.path.expanduser(pretrained_file)
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source)
        config = transformers.AutoConfig.from_pretrained(source)
        config.num_hidden_layers = min(config.num_hidden_layers, encoder_layers or 1000)
        transformer = transformers.AutoModel.from_pretrained(
            source, config=_with_plain_attention(config)
        ).float()
    except (OSError, ValueError) as error:
        raise ConfigurationError(f"the encoder {source} cannot be loaded: {error}") from None
    if not tokenizer.is_fast or config.is_encoder_decoder:
        raise ConfigurationError(f"{source} is no plain encoder with a tokenizer.json")
    if window < 8 or hidden_size % 2:
        raise ConfigurationError("window is at least 8, and hidden_size is even")
    # RoBERTa's positions start at 2.
    window = min(window, getattr(config, "max_position_embeddings", window + 2) - 2)
    settings = {
        key: value
        for key, value in json.loads(config.to_json_string(use_diff=False)).items()
        if not key.startswith("_") and key not in ("torch_dtype", "transformers_version")
    }
    description = json.loads(tokenizer.backend_tokenizer.to_str())
    blueprint = Blueprint(
        settings,
        description,
        window,
        hidden_size,
        num_layers,
        frames,
        spans,
        characters,
        drops_blank_pieces=True,
    )
    if characters and (frames or not spans):
        raise ConfigurationError('"characters" needs "spans", and cannot be used with "frames"')
    _store(blueprint, vocab, run_folder)
    return _without_pooler(transformer)


def _store(blueprint: Blueprint, vocab: Vocabulary, run_folder: Optional[str]) -> None:
    """Weights that were trained with blank pieces, before or in this run, go on reading them."""
    if vocabulary.listed(vocab, vocabulary.BLUEPRINT):
        earlier = vocabulary.blueprint(vocab)
        if replace(blueprint, drops_blank_pieces=earlier.drops_blank_pieces) != earlier:
            raise ConfigurationError(
                'the vocabulary comes from a model with another "network": leave that key out'
            )
        return
    # A recovered run builds its vocabulary afresh, unless it is distributed.
    recovered = Path(run_folder or "", "vocabulary", f"{vocabulary.BLUEPRINT}.txt")
    if run_folder and recovered.exists() and not is_distributed():
        earlier = Blueprint(**json.loads(recovered.read_bytes()))
        blueprint = replace(blueprint, drops_blank_pieces=earlier.drops_blank_pieces)
    vocab.add_token_to_namespace(json.dumps(asdict(blueprint)), vocabulary.BLUEPRINT)


# The keys of a config's "network".
OPTIONS = list(inspect.signature(build).parameters)[2:]


def _with_plain_attention(config: Any) -> Any:
    """On sentences in bfloat16, PyTorch's fused attention would take a third of a training step."""
    config._attn_implementation = "eager"
    return config


def _without_pooler(transformer: Any) -> Any:
    # It gets no gradient. Some encoders, but not all, can run without theirs.
    if getattr(transformer, "pooler", None) is not None:
        if transformer.config.model_type in ("bert", "roberta", "xlm-roberta", "mpnet"):
            transformer.pooler = None
        else:
            transformer.pooler.requires_grad_(False)
    return transformer
