"""Integer stand-ins for torch's layers. They only trace into ONNX; torch cannot run them."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from wsdmeta.spec import quantize

SMALLEST_TABLE = 1 << 16
"""An embedding with fewer weights than this stays in floating point."""
SIGNED_ZERO = 128


class Int8Layer(nn.Module):
    """A matrix, kept as small integers and their scales.

    Attributes:
        codes: the matrix as stored, which is `transposed` from torch's for a linear layer.
        scales: one for each row of torch's matrix.
    """

    codes: Tensor
    scales: Tensor
    transposed = False

    def __init__(self, codes: Tensor, scales: Tensor) -> None:
        super().__init__()
        self.register_buffer("codes", codes)
        self.register_buffer("scales", scales)

    @property
    def weight(self) -> Tensor:
        """Some architectures read a layer's matrix instead of calling the layer."""
        codes = self.codes.T if self.transposed else self.codes
        return codes.float() * self.scales[:, None]


class Int8Embedding(Int8Layer):
    def forward(self, ids: Tensor) -> Tensor:
        lookup = nn.functional.embedding
        return lookup(ids, self.codes).float() * lookup(ids, self.scales[:, None])


class Int8Linear(Int8Layer):
    """A linear layer whose inputs are centred, then quantised with a scale for each piece.

    A transformer has a few huge channels and a few huge pieces. With one scale for a whole
    sentence they would leave the others only a handful of levels.

    Attributes:
        centre: its mean input.
        offset: its output there.
    """

    centre: Tensor
    offset: Tensor
    transposed = True

    def __init__(self, codes: Tensor, scales: Tensor, centre: Tensor, offset: Tensor) -> None:
        super().__init__(codes, scales)
        self.register_buffer("centre", centre)
        self.register_buffer("offset", offset)

    def forward(self, inputs: Tensor) -> Tensor:
        return signed_product(inputs - self.centre, self) + self.offset


def signed_product(inputs: Tensor, layer: Int8Layer) -> Tensor:
    """Apply the matrix to centred inputs, each row of which gets the finest unit that fits it."""
    unit = inputs.abs().amax(-1, keepdim=True).clamp(min=1e-12) / 127
    return product_by_row(inputs, unit, SIGNED_ZERO, layer)


def product_by_row(inputs: Tensor, unit: Tensor, zero: int, layer: Int8Layer) -> Tensor:
    """Round each row to bytes that count its own `unit` from `zero`, and apply the matrix."""
    rows = inputs.flatten(0, -2)
    zero_point = torch.tensor(zero, dtype=torch.uint8)
    small = to_bytes(rows, unit.flatten(), zero_point.expand(rows.shape[0]))
    product = integer_product(small, torch.ones(()), zero_point, layer)
    if inputs.dim() > 2:
        product = product.unflatten(0, inputs.shape[:-1])
    return product * unit


def to_bytes(rows: Tensor, unit: Tensor, zero_point: Tensor) -> Tensor:
    """The unit and the zero point are each one number, or one for each row."""
    inputs = rows, unit, zero_point
    small: Tensor = torch.onnx.ops.symbolic(
        "QuantizeLinear", inputs, {"axis": 0}, dtype=torch.uint8, shape=rows.shape
    )
    return small


def integer_product(
    small: Tensor, unit: Tensor, zero_point: Tensor, layer: Int8Layer, bias: Tensor | None = None
) -> Tensor:
    """Apply the matrix to bytes that share one unit, and add the bias in the same pass."""
    inputs = [small, layer.codes, unit, layer.scales, zero_point]
    product: Tensor = torch.onnx.ops.symbolic(
        "com.microsoft::MatMulIntegerToFloat",
        inputs if bias is None else [*inputs, None, bias],
        dtype=torch.float32,
        shape=(small.shape[0], len(layer.scales)),
        version=1,
    )
    return product


@torch.no_grad()
def to_int8(
    module: nn.Module, exercise: Callable[[], object], step: float, table_step: float
) -> None:
    """Replace the module's linear layers and large embeddings with int8 ones, in place.

    Args:
        exercise: runs `module` on typical text.
        step: the quantisation step of linear layers, as in `quantize.row_scales`.
        table_step: that of the vocabulary's embedding. Other embeddings get the finest.
    """
    layers = dict(module.named_modules())
    centres = _mean_inputs([m for m in layers.values() if type(m) is nn.Linear], exercise)
    tables = [m for m in layers.values() if type(m) is nn.Embedding]
    vocabulary = max(tables, key=lambda table: table.num_embeddings, default=None)
    for name, layer in layers.items():
        if isinstance(layer, nn.Linear) and layer in centres:
            codes, scales = _rounded(layer.weight, step)
            centre = centres[layer]
            linear = Int8Linear(codes.T.contiguous(), scales, centre, layer(centre))
            module.set_submodule(name, linear)
        elif type(layer) is nn.Embedding and layer.weight.numel() >= SMALLEST_TABLE:
            own_step = table_step if layer is vocabulary else 0.0
            module.set_submodule(name, Int8Embedding(*_rounded(layer.weight, own_step)))


def _rounded(weight: Tensor, step: float) -> tuple[Tensor, Tensor]:
    """A matrix's codes and scales."""
    matrix = weight.detach().numpy()
    scales = quantize.row_scales(matrix, step)
    return torch.from_numpy(quantize.codes(matrix, scales)), torch.from_numpy(scales)


def _mean_inputs(
    layers: Sequence[nn.Module], exercise: Callable[[], object]
) -> dict[nn.Module, Tensor]:
    """The mean input of each layer that `exercise` calls."""
    seen: dict[nn.Module, list[Tensor]] = {layer: [] for layer in layers}

    def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        rows = inputs[0].reshape(-1, inputs[0].shape[-1])
        seen[layer].append(rows[1:-1] if len(rows) > 2 else rows)  # the end markers are atypical

    for layer in layers:
        layer.register_forward_pre_hook(record)
    exercise()
    means = {layer: torch.cat(rows).mean(0) for layer, rows in seen.items() if rows}
    # Query, key and value share an input. Given one tensor as their centre, they also share its
    # quantisation in the traced graph.
    distinct = {mean.numpy().tobytes(): mean for mean in means.values()}
    return {layer: distinct[mean.numpy().tobytes()] for layer, mean in means.items()}
