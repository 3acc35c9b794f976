"""Log-probabilities -> labelled spans, under constraints (He et al. 2017)."""

from srl_plugin.decoding.constraints import Constraints
from srl_plugin.decoding.decoder import Decoded, Decoder, Problem
from srl_plugin.decoding.tag_set import TagSet

__all__ = ["Constraints", "Decoded", "Decoder", "Problem", "TagSet"]
