"""An export's graphs -> the PyTorch weights that they were made from, to train on."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from srl_plugin.plugin.export.quantizing import INTEGERS, SCALES, TRANSPOSED

# The graphs name each weight as the model does, after this.
_PREFIX = "model."


def weights_in(graphs: Iterable[bytes]) -> dict[str, Tensor]:
    """By their names in the model. Those in 8 bits come back as they were rounded."""
    import onnx

    stored: dict[str, np.ndarray] = {}
    for content in graphs:
        graph = onnx.load_from_string(content).graph
        stored |= {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
        # Of equal weights, the exporter stores one.
        for node in graph.node:
            if node.op_type == "Identity" and node.input[0] in stored:
                stored[node.output[0]] = stored[node.input[0]]

    weights = {}
    for name, value in stored.items():
        if name.endswith(INTEGERS):
            name = name.removesuffix(INTEGERS)
            value = value * stored[name + SCALES]
        if name.endswith(TRANSPOSED):
            name, value = name.removesuffix(TRANSPOSED), value.T
        if name.startswith(_PREFIX) and not name.endswith(SCALES):
            weights[name.removeprefix(_PREFIX)] = torch.from_numpy(np.array(value))
    return weights
