"""An exported graph for a GPU, where ONNX Runtime lacks the CPU's integer kernel."""

from collections.abc import Iterator
from pathlib import Path

import onnx
from onnx.helper import make_node


def without_integer_kernels(path: Path) -> bytes:
    """Return a graph that multiplies the same whole numbers as floats, so calibration holds."""
    model = onnx.load(path, load_external_data=False)
    nodes = [new for node in model.graph.node for new in _in_floats(node)]
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    return bytes(model.SerializeToString())


def _in_floats(node: onnx.NodeProto) -> Iterator[onnx.NodeProto]:
    if node.op_type != "MatMulIntegerToFloat":
        yield node
        return
    inputs, codes, unit, scales, zero_point = node.input[:5]
    (output,) = node.output
    parts = "one", "left", "right", "product", "factors", "scaled"
    one, left, right, product, factors, scaled = (f"{output}/{part}" for part in parts)
    yield make_node("Constant", [], [one], value_float=1.0)
    yield make_node("DequantizeLinear", [inputs, one, zero_point], [left])
    yield make_node("Cast", [codes], [right], to=onnx.TensorProto.FLOAT)
    yield make_node("MatMul", [left, right], [product])
    yield make_node("Mul", [unit, scales], [factors])
    yield make_node("Mul", [product, factors], [scaled])
    yield make_node("Sum", [scaled, *node.input[6:]], [output])  # with the bias, if there is one
