"""Importing this registers every reader, model and predictor with AllenNLP."""

from srl_plugin import compat
from srl_plugin.dataset_readers import readers, sampler, vocabulary  # noqa: F401
from srl_plugin.models import deep_bilstm, dependency_path, frame_identifier, word_vectors  # noqa: F401
from srl_plugin.predictors import constrained_srl  # noqa: F401

compat.mend()
