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

from wsdmeta.encoders.narrowing import NarrowedTransformer
from wsdmeta.encoders.readers import ReaderNetwork
from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.exporting.fusing import Survey, fuse
from wsdmeta.inference.graphs import plain_inputs
from wsdmeta.spec.manifest import DATA
from wsdmeta.spec.pieces import MAX_OTHER_PIECES, Pieces

OPSET = 20
ALIGNMENT = 64


class Embedder(nn.Module, ABC):
    """What a plain graph computes. It has no padding, since its windows have one length."""

    topic_width = 0

    @abstractmethod
    def forward(self, ids: Tensor, target: Tensor) -> Tensor:
        """The target's vector, followed by the topic's if there is one: (windows, width).

        Args:
            ids: (windows, pieces)
            target: (windows, pieces), each piece's weight in the mean that stands for the target
        """

    def embed(self, window: Pieces) -> Tensor:
        vectors: Tensor = self(*map(torch.from_numpy, plain_inputs([window]).values()))
        return vectors[0]


class TransformerEmbedder(Embedder):
    """Its topic, if it has one, is a linear function of the window's mean state."""

    def __init__(self, model: Any, topic: nn.Linear | None = None) -> None:
        super().__init__()
        self.model = model
        self.topic = topic
        self.topic_width = topic.out_features if topic else 0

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
        self.topic_width = network.topic_head.out_features if with_topic else 0

    def forward(self, ids: Tensor, target: Tensor) -> Tensor:
        vectors: tuple[Tensor, Tensor] = self.network(ids, target)
        return torch.cat(vectors, -1) if self.topic_width else vectors[0]


class NarrowedEmbedder(NarrowedTransformer):
    """What a narrowed graph computes. It takes over the integer layers of a plain embedder."""

    def __init__(self, plain: TransformerEmbedder, survey: Survey) -> None:
        shifts = fuse(plain.model, survey.units)
        drift = survey.drift
        super().__init__(plain.model, drift + shifts.diff(dim=0)[-len(drift) :])
        self.topic = plain.topic

    def forward(
        self, ids: Tensor, owners: Tensor, focus: Tensor, targets: Tensor, budgets: Tensor
    ) -> Tensor:
        """The vectors of a plain graph, for some targets in each window: (windows, targets, width).

        `targets` is (windows, targets, pieces), the weights of means. The rest are as in `read`.
        """
        places, states, mean = self.read(ids, owners, focus, budgets)
        count = targets.shape[1]
        vectors = targets.gather(2, places[:, None].expand(-1, count, -1)) @ states
        if self.topic is None:
            return vectors
        return torch.cat([vectors, self.topic(mean)[:, None].expand(-1, count, -1)], -1)


def trace(embedder: Embedder | NarrowedEmbedder, example: Pieces, window: int) -> onnx.ModelProto:
    """The embedder as a graph that takes any number of windows, with `window` pieces a side."""
    inputs, shapes = _sample_inputs(embedder, example, window)
    for name in ("torch.onnx", "torch.export", "onnxscript", "onnx_ir"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                embedder.eval(),
                tuple(inputs.values()),
                input_names=list(inputs),
                output_names=["vectors"],
                dynamic_shapes=shapes,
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


def _sample_inputs(
    embedder: Embedder | NarrowedEmbedder, example: Pieces, window: int
) -> tuple[dict[str, Tensor], tuple[dict[int, Any], ...]]:
    """Inputs to trace with, and their axes that vary. Torch would take a size of 1 as fixed."""
    windows = torch.export.Dim("windows")
    pieces = torch.export.Dim("pieces", max=2 * window + MAX_OTHER_PIECES)
    ids, target = map(torch.from_numpy, plain_inputs([example, example]).values())
    rows = {0: windows, 1: pieces}
    if isinstance(embedder, Embedder):
        return {"ids": ids, "target": target}, (rows, rows)
    inputs = {
        "ids": ids,
        "owners": torch.tensor([0, 1]),
        "focus": target,
        "targets": torch.stack([target, target], 1),
        "budgets": torch.full((len(embedder.drift), 2), 2),
    }
    texts, targets = torch.export.dims("texts", "targets")
    return inputs, (
        {0: texts, 1: pieces},
        {0: windows},
        rows,
        {0: windows, 1: targets, 2: pieces},
        {},
    )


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
