"""8-bit matrix products whose results do not depend on the rest of the batch.

ONNX Runtime's own quantiser scales a whole batch's activations together. Here each word piece has
its own scale, as does each column of weights:

    x W  =  (round(127 x / a) round(63 W / w)) a w / (127 * 63),   a = max |x|,  w = max |W|

Weights stop at 63 because processors without VNNI add pairs of products in 16 bits, and would
saturate. That way every processor computes the same integers.
"""

from typing import Any

import numpy as np

# Smaller tables and matrices stay as they are.
_LARGE = 16_384
# The unsigned byte that stands for 0.
_ZERO = np.uint8(128)
# A rounded weight keeps its name, with these after it.
TRANSPOSED, INTEGERS, SCALES = ":transposed", ":integers", ":scales"


def quantized(content: bytes) -> bytes:
    import onnx

    model = onnx.load_from_string(content)
    _Rewriter(model.graph).run()
    model.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
    return model.SerializeToString()


def without_notes(content: bytes) -> bytes:
    """The exporter notes each node's source file, which would give away the user's folders."""
    import onnx

    model = onnx.load_from_string(content)
    onnx.helper.strip_doc_string(model)
    return model.SerializeToString()


class _Rewriter:
    def __init__(self, graph: Any) -> None:
        import onnx

        self._onnx, self._graph = onnx, graph
        self._constants = {
            tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer
        }
        self._nodes: list[Any] = []
        # Queries, keys and values are products of one input, which is rounded once.
        self._rounded: dict[str, tuple[str, str]] = {}

    def run(self) -> None:
        transposed: dict[str, str] = {}
        for node in self._graph.node:
            kind, inputs, output = node.op_type, list(node.input), node.output[0]
            if kind == "Transpose" and self._is_large(inputs[0]):
                transposed[output] = inputs[0]
                self._nodes.append(node)
            elif kind == "MatMul" and inputs[1] in transposed:
                self._product(inputs[0], transposed[inputs[1]], output)
            elif kind == "Gemm" and self._is_large(inputs[1]):
                # The exporter writes a linear layer so where its input is a matrix.
                product = self._product(inputs[0], inputs[1], is_matrix=True)
                self._node("Add", product, inputs[2], output=output)
            elif kind == "Gather" and self._is_large(inputs[0]):
                self._lookup(inputs[0], inputs[1], output)
            else:
                self._nodes.append(node)
        needed = {name for node in self._nodes for name in node.input}
        self._nodes = [
            node
            for node in self._nodes
            if node.output[0] in needed or node.output[0] not in transposed
        ]
        used = {name for node in self._nodes for name in node.input}
        del self._graph.node[:], self._graph.initializer[:]
        self._graph.node.extend(self._nodes)
        self._graph.initializer.extend(
            self._onnx.numpy_helper.from_array(value, name)
            for name, value in self._constants.items()
            if name in used
        )

    def _is_large(self, name: str) -> bool:
        value = self._constants.get(name, np.empty(0))
        return value.ndim == 2 and value.dtype == np.float32 and value.size >= _LARGE

    def _constant(self, value: Any, name: str = "") -> str:
        name = name or f"int8/constant{len(self._constants)}"
        self._constants[name] = np.asarray(value)
        return name

    def _node(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"int8/value{len(self._nodes)}"
        self._nodes.append(self._onnx.helper.make_node(kind, inputs, [output], **attributes))
        return output

    def _integers(self, name: str, weights: Any, axis: int, limit: int) -> tuple[str, str]:
        """The names of the rounded weights, and of their scales."""
        scales = np.maximum(np.abs(weights).max(axis=axis, keepdims=True), 1e-12) / limit
        integers = self._constant(np.round(weights / scales).astype(np.int8), name + INTEGERS)
        scales = scales[0] if axis == 0 else scales
        return integers, self._constant(scales.astype(np.float32), name + SCALES)

    def _product(self, inputs: str, layer: str, output: str = "", is_matrix: bool = False) -> str:
        """`layer` names a linear layer's weights, which have a row for each output."""
        weights = self._constants[layer].T
        if inputs not in self._rounded:
            self._rounded[inputs] = self._round(inputs, len(weights), is_matrix)
        rounded, steps = self._rounded[inputs]
        integers, scales = self._integers(layer + TRANSPOSED, weights, axis=0, limit=63)
        operands = (rounded, integers, steps, scales, self._constant(_ZERO))
        return self._node("MatMulIntegerToFloat", *operands, output=output, domain="com.microsoft")

    def _round(self, inputs: str, width: int, is_matrix: bool) -> tuple[str, str]:
        """The inputs in 8 bits, and the size of one step in each of their rows."""
        largest = self._node("ReduceMax", self._node("Abs", inputs), axes=[-1])
        largest = self._node("Add", largest, self._constant(np.float32(1e-12)))
        steps = self._node("Mul", largest, self._constant(np.float32(1 / 127)))
        row_steps = self._node("Reshape", steps, self._constant(np.array([-1], np.int64)))
        zeros = self._node("Expand", self._constant(_ZERO), self._node("Shape", row_steps))
        if is_matrix:
            return self._node("QuantizeLinear", inputs, row_steps, zeros, axis=0), steps
        # QuantizeLinear takes a step for each index of one axis, so the rows get one axis.
        rows = self._node("Reshape", inputs, self._constant(np.array([-1, width], np.int64)))
        rounded = self._node("QuantizeLinear", rows, row_steps, zeros, axis=0)
        return self._node("Reshape", rounded, self._node("Shape", inputs)), steps

    def _lookup(self, table: str, ids: str, output: str) -> None:
        integers, scales = self._integers(table, self._constants[table], axis=1, limit=127)
        rows = self._node("Gather", integers, ids)
        floats = self._node("Cast", rows, to=self._onnx.TensorProto.FLOAT)
        self._node("Mul", floats, self._node("Gather", scales, ids), output=output)
