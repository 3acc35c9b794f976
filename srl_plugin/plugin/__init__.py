"""All that needs PyTorch or AllenNLP. Importing it registers every reader, model and predictor."""

import srl_plugin.plugin.dataset_readers.piece_indexer
import srl_plugin.plugin.dataset_readers.readers
import srl_plugin.plugin.dataset_readers.sampler
import srl_plugin.plugin.dataset_readers.vocabulary
import srl_plugin.plugin.models.deep_bilstm.model
import srl_plugin.plugin.models.dependency_path.model
import srl_plugin.plugin.models.ensemble.model
import srl_plugin.plugin.models.exported
import srl_plugin.plugin.models.frame_identifier.model
import srl_plugin.plugin.models.inverse_time
import srl_plugin.plugin.models.joint.calibrating
import srl_plugin.plugin.models.joint.model
import srl_plugin.plugin.models.optimizer
import srl_plugin.plugin.models.word_vectors
import srl_plugin.plugin.predictors.constrained_srl  # noqa: F401
from srl_plugin.plugin import compat

compat.patch()
