"""The encoder as an ONNX graph, traced from torch."""

import logging
import math
import warnings
from collections.abc import Collection
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.inference.onnx_model import graph_inputs
from wsdmeta.spec.manifest import CODES, GRAPH
from wsdmeta.spec.pieces import Pieces

OPSET = 20
ALIGNMENT = 64


class WindowReader(nn.Module):
    """Gives each window one vector: the target's, followed by the topic's if `topic` is set."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        self.topic: nn.Module | None = None

    def forward(self, ids: Tensor, target: Tensor) -> Tensor:
        """Returns (windows, width).

        Args:
            ids: (windows, pieces)
            target: (windows, pieces), each piece's weight in the mean that stands for the target
        """
        states = self.model(input_ids=ids)[0]
        weights = torch.stack([target, torch.ones_like(target) / target.shape[1]], 1)
        vectors: Tensor = weights @ states
        if self.topic is None:
            return vectors[:, 0]
        return torch.cat([vectors[:, 0], self.topic(vectors[:, 1])], -1)

    def read(self, window: Pieces) -> Tensor:
        vectors: Tensor = self(*map(torch.from_numpy, graph_inputs([window]).values()))
        return vectors[0]


def trace(reader: WindowReader, example: Pieces, longest: int) -> onnx.ModelProto:
    """The reader as a graph that takes any number of windows, of up to `longest` pieces."""
    inputs = graph_inputs([example, example])  # torch would take a batch of one for a constant
    shape = {0: torch.export.Dim("windows"), 1: torch.export.Dim("pieces", max=longest)}
    for name in ("torch.onnx", "torch.export", "onnxscript", "onnx_ir"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                reader.eval(),
                tuple(map(torch.from_numpy, inputs.values())),
                input_names=list(inputs),
                output_names=["vectors"],
                dynamic_shapes=(shape, shape),
                opset_version=OPSET,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        reason = quoted(str(error.__cause__ or error).strip().partition("\n")[0], 200)
        remedy = "Use the trained folder itself as --model."
        raise WsdmetaError(f"torch cannot export this architecture: {reason}", remedy) from error
    assert program is not None
    graph: onnx.ModelProto = program.model_proto
    _drop_notes(graph)
    return graph


def _drop_notes(model: onnx.ModelProto) -> None:
    """Remove the exporter's stack traces, which name folders on this machine."""
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.initializer, *graph.input, *graph.output]
    for part in parts:
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    graph.ClearField("value_info")


def save(
    model: onnx.ModelProto, external: Collection[str], notes: dict[str, str], folder: Path
) -> dict[str, int]:
    """Write the graph, and the `external` tensors to a file beside it. Returns their offsets."""
    offsets = {}
    with (folder / CODES).open("wb") as file:
        for tensor in model.graph.initializer:
            if tensor.name in external:
                offset = math.ceil(file.tell() / ALIGNMENT) * ALIGNMENT
                file.seek(offset)
                length = file.write(tensor.raw_data)
                onnx.external_data_helper.set_external_data(tensor, CODES, offset, length)
                offsets[tensor.name] = offset
                tensor.ClearField("raw_data")
    onnx.helper.set_model_props(model, notes)
    (folder / GRAPH).write_bytes(model.SerializeToString())
    return offsets
