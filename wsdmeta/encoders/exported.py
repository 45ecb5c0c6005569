"""An exported model's integer weights, turned back into torch's so that they can train further."""

from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from wsdmeta.spec.codes import read_codes
from wsdmeta.spec.manifest import GRAPH

TOPIC = "topic"


class ExportedWeights:
    """The graph names its tensors after the torch modules that it was traced from."""

    def __init__(self, folder: Path) -> None:
        graph = onnx.load(folder / GRAPH, load_external_data=False).graph
        self._tensors = {tensor.name: tensor for tensor in graph.initializer}
        self._makers = {output: node for node in graph.node for output in node.output}
        self._users = {name: node for node in graph.node for name in node.input}
        self._codes = read_codes(folder)

    @torch.no_grad()
    def copy_into(self, model: nn.Module) -> None:
        """Overwrite the pretrained `model`. What the graph lacks by name was never trained."""
        for name, parameter in model.named_parameters(prefix="model"):
            if name in self._tensors:
                parameter.copy_(self.tensor(name))
        for path, layer in model.named_modules(prefix="model"):
            if f"{path}.scales" not in self._tensors:
                continue
            if isinstance(layer, nn.Embedding):
                scales = self.tensor(f"{path}.scales")
                layer.weight.copy_(self.tensor(f"{path}.codes") * scales[:, None])
            else:
                for name, values in self._linear(path).items():
                    if getattr(layer, name) is not None:
                        layer.get_parameter(name).copy_(values)

    def topic_layer(self) -> nn.Linear | None:
        if not self.has_integers(TOPIC):
            return None
        weights = self._linear(TOPIC)
        outputs, inputs = weights["weight"].shape
        layer = nn.Linear(inputs, outputs, device="meta")
        layer.load_state_dict(weights, assign=True)
        return layer

    def has_integers(self, path: str) -> bool:
        return f"{path}.codes" in self._tensors

    def integers(self, path: str) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """A linear layer's codes, scales, centre and offset. It computes W(x - centre) + offset."""
        codes, scales = self.tensor(f"{path}.codes"), self.tensor(f"{path}.scales")
        if f"{path}.bias" in self._tensors:  # its centre was folded into other layers
            return codes, scales, torch.zeros(len(codes)), self.tensor(f"{path}.bias")
        node = self._users[f"{path}.codes"]
        while node.op_type != "Sub":  # layers with one input share a centre, under any one's name
            node = self._makers[node.input[0]]
        return codes, scales, self.tensor(node.input[1]), self.tensor(f"{path}.offset")

    def _linear(self, path: str) -> dict[str, Tensor]:
        codes, scales, centre, offset = self.integers(path)
        weight = (codes * scales).T.contiguous()
        return {"weight": weight, "bias": offset - weight @ centre}

    def tensor(self, name: str) -> Tensor:
        tensor = self._tensors[name]
        if not onnx.external_data_helper.uses_external_data(tensor):
            return torch.tensor(onnx.numpy_helper.to_array(tensor))
        place = onnx.external_data_helper.ExternalDataInfo(tensor)
        codes = np.frombuffer(self._codes, np.int8, place.length or 0, place.offset or 0)
        return torch.tensor(codes.reshape(tensor.dims))
