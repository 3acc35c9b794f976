"""Importing this registers every reader, model and predictor with AllenNLP."""

from srl_plugin import compat
from srl_plugin.dataset_readers import piece_indexer, readers, sampler, vocabulary  # noqa: F401
from srl_plugin.models import (  # noqa: F401
    deep_bilstm,
    dependency_path,
    exported,
    frame_identifier,
    joint,
    optimizer,
    product_of_experts,
    word_vectors,
)
from srl_plugin.predictors import constrained_srl  # noqa: F401

compat.mend()
