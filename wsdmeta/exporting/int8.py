"""Integer stand-ins for torch's layers. They only trace into ONNX; torch cannot run them."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from wsdmeta.encoders.reader_layer import HeadwiseLinear
from wsdmeta.spec import quantize

LINEAR = (nn.Linear, HeadwiseLinear)
SMALLEST_TABLE = 1 << 16
"""An embedding with fewer weights than this stays in floating point."""


class Int8Layer(nn.Module):
    """A matrix, or one for each attention head, kept as small integers and their scales.

    Attributes:
        codes: the matrix as stored, which is `transposed` from torch's for a linear layer.
        scales: one for each row of torch's matrix.
    """

    codes: Tensor
    scales: Tensor

    def __init__(self, weight: Tensor, step: float, *, transposed: bool) -> None:
        super().__init__()
        matrix = weight.detach().flatten(0, -2).numpy()
        self.transposed = transposed
        scales = quantize.row_scales(matrix, step)
        codes = torch.from_numpy(quantize.codes(matrix, scales)).view(weight.shape)
        self.register_buffer("codes", codes.mT.contiguous() if transposed else codes)
        self.register_buffer("scales", torch.from_numpy(scales).view(weight.shape[:-1]))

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
    """

    centre: Tensor
    offset: Tensor

    def __init__(self, layer: nn.Linear | HeadwiseLinear, centre: Tensor, step: float) -> None:
        super().__init__(layer.weight, step, transposed=True)
        self.register_buffer("centre", centre)
        self.register_buffer("offset", layer(centre).detach())
        if isinstance(layer, HeadwiseLinear):
            self.scales = self.scales[:, None]

    def forward(self, inputs: Tensor) -> Tensor:
        centred = inputs - self.centre
        unit = centred.abs().amax(-1, keepdim=True).clamp(min=1e-12) / 127
        one = torch.ones(())
        zero_point = torch.tensor(128, dtype=torch.uint8)
        operator = torch.onnx.ops.symbolic
        small = operator(
            "QuantizeLinear",
            (centred / unit, one, zero_point),
            dtype=torch.uint8,
            shape=inputs.shape,
        )
        product: Tensor = operator(
            "com.microsoft::MatMulIntegerToFloat",
            (small, self.codes, one, self.scales, zero_point),
            dtype=torch.float32,
            shape=(*inputs.shape[:-1], self.scales.shape[-1]),
            version=1,
        )
        return product * unit + self.offset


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
    centres = _mean_inputs([m for m in layers.values() if type(m) in LINEAR], exercise)
    tables = [m for m in layers.values() if type(m) is nn.Embedding]
    vocabulary = max(tables, key=lambda table: table.num_embeddings, default=None)
    for name, layer in layers.items():
        if isinstance(layer, LINEAR) and layer in centres:
            module.set_submodule(name, Int8Linear(layer, centres[layer], step))
        elif type(layer) is nn.Embedding and layer.weight.numel() >= SMALLEST_TABLE:
            own_step = table_step if layer is vocabulary else 0.0
            module.set_submodule(name, Int8Embedding(layer.weight, own_step, transposed=False))


def _mean_inputs(
    layers: Sequence[nn.Module], exercise: Callable[[], object]
) -> dict[nn.Module, Tensor]:
    """The mean input of each layer that `exercise` calls."""
    seen: dict[nn.Module, list[Tensor]] = {layer: [] for layer in layers}

    def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        if isinstance(layer, HeadwiseLinear):
            seen[layer].append(inputs[0].transpose(0, 1)[:, :, None])  # each head has its own mean
            return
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
