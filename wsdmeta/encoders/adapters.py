"""Low-rank adapters (Hu et al. 2021): a third less arithmetic a step, and a small checkpoint."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear


class AdaptedLinear(nn.Module):
    """A frozen linear layer plus a trained difference, `up @ down`, that starts at zero."""

    def __init__(self, base: nn.Linear, rank: int, generator: torch.Generator) -> None:
        super().__init__()
        self.weight = base.weight.requires_grad_(False)
        self.bias = base.bias
        outputs, inputs = base.weight.shape
        start = torch.empty(rank, inputs).uniform_(-1, 1, generator=generator) / inputs**0.5
        self.down = nn.Parameter(start)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        result = linear(rows, self.weight, self.bias)
        result = result.addmm_(linear(rows, self.down), self.up.T.to(result.dtype))
        return result.view(*inputs.shape[:-1], -1)

    def merged(self) -> nn.Linear:
        layer = nn.Linear(self.weight.shape[1], self.weight.shape[0], device="meta")
        layer.weight = nn.Parameter((self.weight + self.up @ self.down).detach())
        layer.bias = self.bias
        return layer


def add_adapters(module: nn.Module, rank: int, generator: torch.Generator) -> None:
    for name, child in list(module.named_modules()):
        if isinstance(child, nn.Linear):
            module.set_submodule(name, AdaptedLinear(child, rank, generator))


def merge_adapters(module: nn.Module) -> None:
    for name, child in list(module.named_modules()):
        if isinstance(child, AdaptedLinear):
            module.set_submodule(name, child.merged())
