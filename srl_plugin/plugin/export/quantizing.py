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
_LARGE = 32_768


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
            each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer
        }
        self._nodes: list[Any] = []
        # Queries, keys and values are products of one input, which is rounded once.
        self._rounded: dict[str, tuple[str, str]] = {}

    def run(self) -> None:
        for node in self._graph.node:
            if node.op_type == "MatMul" and self._is_large(node.input[1]):
                self._product(node.input[0], node.input[1], node.output[0])
            elif node.op_type == "Gather" and self._is_large(node.input[0]):
                self._lookup(node.input[0], node.input[1], node.output[0])
            else:
                self._nodes.append(node)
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

    def _constant(self, value: Any) -> str:
        name = f"int8/constant{len(self._constants)}"
        self._constants[name] = np.asarray(value)
        return name

    def _node(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"int8/value{len(self._nodes)}"
        self._nodes.append(self._onnx.helper.make_node(kind, inputs, [output], **attributes))
        return output

    def _integers(self, name: str, axis: int, limit: int) -> tuple[str, Any]:
        weights = self._constants[name]
        scales = np.maximum(np.abs(weights).max(axis=axis, keepdims=True), 1e-12) / limit
        return self._constant(np.round(weights / scales).astype(np.int8)), scales.astype(np.float32)

    def _product(self, inputs: str, weights: str, output: str) -> None:
        step, zero = self._constant(np.float32(1 / 127)), self._constant(np.uint8(128))
        if inputs not in self._rounded:
            largest = self._node("ReduceMax", self._node("Abs", inputs), axes=[-1])
            largest = self._node("Add", largest, self._constant(np.float32(1e-12)))
            scaled = self._node("Mul", inputs, self._node("Reciprocal", largest))
            self._rounded[inputs] = self._node("QuantizeLinear", scaled, step, zero), largest
        rounded, largest = self._rounded[inputs]
        integers, scales = self._integers(weights, axis=0, limit=63)
        operands = (rounded, integers, step, self._constant(scales[0]), zero)
        product = self._node("MatMulIntegerToFloat", *operands, domain="com.microsoft")
        self._node("Mul", product, largest, output=output)

    def _lookup(self, table: str, ids: str, output: str) -> None:
        integers, scales = self._integers(table, axis=1, limit=127)
        rows = self._node("Gather", integers, ids)
        floats = self._node("Cast", rows, to=self._onnx.TensorProto.FLOAT)
        self._node("Mul", floats, self._node("Gather", self._constant(scales), ids), output=output)
