"""Semantic role labelling for English and Chinese. `srl_plugin.plugin` registers it in AllenNLP."""

from srl_plugin.annotation import Argument, Predicate, Sentence
from srl_plugin.errors import SrlError

__version__ = "0.1.0"
__all__ = ["Argument", "Predicate", "Sentence", "SrlError"]
