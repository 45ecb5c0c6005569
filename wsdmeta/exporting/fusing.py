"""Fewer passes over the values in a narrowed graph.

On a CPU with fast integer products, centring, scaling and adding a bias take longer than the
products do. Here each is moved into a neighbouring step where it can be. No weight changes.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from wsdmeta.encoders.bert_layer import PARTS
from wsdmeta.encoders.hub import layer_list
from wsdmeta.encoders.narrowing import measure_drift
from wsdmeta.exporting.int8 import (
    SIGNED_ZERO,
    Int8Layer,
    Int8Linear,
    integer_product,
    product_by_row,
    signed_product,
    to_bytes,
)
from wsdmeta.spec.pieces import Pieces

WIDEST_REACH = 40
"""Inputs share one unit if the largest is at most so many times their root mean square."""
HEADROOM = 1.1
LEAST_GELU = -0.17
GELU_ZERO = 16
"""The byte that stands for 0 after a GELU, which needs few levels below that."""


@dataclass(frozen=True)
class Survey:
    """What a narrowed graph must know of the model's values on ordinary text.

    Attributes:
        drift: as `measure_drift` gives it.
        units: for each linear layer whose inputs can all share a unit, by its path in the model.
    """

    drift: Tensor
    units: Mapping[str, float]


@torch.no_grad()
def survey_model(model: Any, narrowed: int, windows: Sequence[Pieces]) -> Survey:
    """Run the model, before its layers become integer ones."""
    seen = defaultdict(list)

    def record(path: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        seen[path].append(inputs[0].flatten(0, -2))

    hooks = [
        layer.register_forward_pre_hook(partial(record, path))
        for path, layer in model.named_modules()
        if isinstance(layer, nn.Linear)
    ]
    drift = measure_drift(model, narrowed, (window.tokens for window in windows))
    for hook in hooks:
        hook.remove()
    units = {}
    for path, texts in seen.items():
        centre = torch.cat([rows[1:-1] for rows in texts]).mean(0)
        centred = torch.cat(texts) - centre
        reach = centred.abs().max().item()
        if 0 < reach <= WIDEST_REACH * centred.square().mean(1).sqrt().median():
            units[path] = HEADROOM * reach / 127
    return Survey(drift, units)


class Int8Centred(Int8Layer):
    """A linear layer whose inputs arrive centred. With a `unit`, it takes two operators in all."""

    bias: Tensor
    transposed = True

    def __init__(self, layer: Int8Linear, bias: Tensor, unit: float | None) -> None:
        super().__init__(layer.codes, layer.scales)
        self.register_buffer("bias", bias)
        self.unit = unit

    def forward(self, rows: Tensor) -> Tensor:
        if self.unit is None:
            return signed_product(rows, self) + self.bias
        unit = torch.tensor(self.unit)
        zero_point = torch.tensor(SIGNED_ZERO, dtype=torch.uint8)
        return integer_product(to_bytes(rows, unit, zero_point), unit, zero_point, self, self.bias)


class Int8AfterGelu(Int8Centred):
    """A GELU's outputs are hardly ever negative, so they need neither a centre nor a sign."""

    def forward(self, rows: Tensor) -> Tensor:
        unit = rows.amax(-1, keepdim=True) / (255 - GELU_ZERO)
        unit = unit.clamp(min=-LEAST_GELU / GELU_ZERO)
        return product_by_row(rows, unit, GELU_ZERO, self) + self.bias


@torch.no_grad()
def fuse(model: Any, units: Mapping[str, float]) -> Tensor:
    """Give an integer model of BERT's shape the layers above, in place.

    The bias before a layer subtracts that layer's centre. Where the same values also skip the
    layer, the bias after it adds the centre back.

    Returns:
        How far that moves each layer's input, and then the last one's output, which stays:
        (layers + 1, width).
    """
    paths = PARTS[model.config.model_type]
    path_of = {module: path for path, module in model.named_modules()}
    norm_before = model.embeddings.LayerNorm
    shifts = []
    for layer in layer_list(model) or ():
        parts = {name: layer.get_submodule(path) for name, path in paths.items()}
        linear = {name: part for name, part in parts.items() if isinstance(part, Int8Linear)}
        query, _, value, output, expand, contract = linear.values()
        norm_before.bias -= query.centre
        parts["attention_norm"].get_parameter("bias").sub_(expand.centre)
        biases = {name: part.offset for name, part in linear.items()} | {
            "value": value.offset - output.centre,  # since attention takes a weighted mean
            "output": output.offset + query.centre,
            "contract": contract.offset - contract.weight @ contract.centre + expand.centre,
        }
        for name, part in linear.items():
            kind = Int8AfterGelu if name == "contract" else Int8Centred
            layer.set_submodule(paths[name], kind(part, biases[name], units.get(path_of[part])))
        norm_before = parts["final_norm"]
        shifts.append(-query.centre)
    return torch.stack([*shifts, torch.zeros_like(shifts[0])])
