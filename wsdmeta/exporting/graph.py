"""The encoder as an ONNX graph, traced from torch."""

import logging
import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Collection
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from wsdmeta.encoders.readers import ReaderNetwork
from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.inference.onnx_model import graph_inputs
from wsdmeta.spec.manifest import DATA
from wsdmeta.spec.pieces import MAX_OTHER_PIECES, Pieces

OPSET = 20
ALIGNMENT = 64


class Embedder(nn.Module, ABC):
    """What an exported graph computes. It has no padding, since its windows have one length."""

    @abstractmethod
    def forward(self, ids: Tensor, target: Tensor) -> Tensor:
        """The target's vector, followed by the topic's if there is one: (windows, width).

        Args:
            ids: (windows, pieces)
            target: (windows, pieces), each piece's weight in the mean that stands for the target
        """

    def embed(self, window: Pieces) -> Tensor:
        vectors: Tensor = self(*map(torch.from_numpy, graph_inputs([window]).values()))
        return vectors[0]


class TransformerEmbedder(Embedder):
    """Its topic, if it has one, is a linear function of the window's mean state."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        self.topic: nn.Module | None = None

    def forward(self, ids: Tensor, target: Tensor) -> Tensor:
        states = self.model(input_ids=ids)[0]
        weights = torch.stack([target, torch.ones_like(target) / target.shape[1]], 1)
        vectors: Tensor = weights @ states
        if self.topic is None:
            return vectors[:, 0]
        return torch.cat([vectors[:, 0], self.topic(vectors[:, 1])], -1)


class ReaderEmbedder(Embedder):
    def __init__(self, network: ReaderNetwork, *, with_topic: bool) -> None:
        super().__init__()
        self.network = network
        self.with_topic = with_topic

    def forward(self, ids: Tensor, target: Tensor) -> Tensor:
        targets, topics = self.network(ids, target[:, None], None)
        vectors: Tensor = targets[:, 0]
        return torch.cat([vectors, topics], -1) if self.with_topic else vectors


def trace(embedder: Embedder, example: Pieces, window: int) -> onnx.ModelProto:
    """The embedder as a graph that takes any number of windows, with `window` pieces a side."""
    longest = 2 * window + MAX_OTHER_PIECES
    inputs = graph_inputs([example, example])  # torch would take a batch of one for a constant
    shape = {0: torch.export.Dim("windows"), 1: torch.export.Dim("pieces", max=longest)}
    for name in ("torch.onnx", "torch.export", "onnxscript", "onnx_ir"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                embedder.eval(),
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
    model: onnx.ModelProto, external: Collection[str], notes: dict[str, str], path: Path
) -> dict[str, int]:
    """Write the graph, and the `external` tensors to a file beside it. Returns their offsets."""
    offsets = {}
    codes = path.with_name(path.name + DATA)
    with codes.open("wb") as file:
        for tensor in model.graph.initializer:
            if tensor.name in external:
                offset = math.ceil(file.tell() / ALIGNMENT) * ALIGNMENT
                file.seek(offset)
                length = file.write(tensor.raw_data)
                onnx.external_data_helper.set_external_data(tensor, codes.name, offset, length)
                offsets[tensor.name] = offset
                tensor.ClearField("raw_data")
    onnx.helper.set_model_props(model, notes)
    path.write_bytes(model.SerializeToString())
    return offsets
