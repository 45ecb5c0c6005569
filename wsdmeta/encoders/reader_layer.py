"""A transformer layer that runs at a few positions alone, and reads states that stay fixed."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from wsdmeta.errors import WsdmetaError


@dataclass(frozen=True)
class LayerParts:
    """The modules of a pretrained layer of BERT's shape, whatever its architecture calls them."""

    query: nn.Linear
    key: nn.Linear
    value: nn.Linear
    output: nn.Linear
    expand: nn.Linear
    contract: nn.Linear
    attention_norm: nn.LayerNorm
    final_norm: nn.LayerNorm

    @classmethod
    def of(cls, layer: nn.Module) -> "LayerParts":
        query, key, value, output, expand, contract = (
            module for module in layer.modules() if isinstance(module, nn.Linear)
        )
        first, second = (module for module in layer.modules() if isinstance(module, nn.LayerNorm))
        return cls(query, key, value, output, expand, contract, first, second)


ARCHITECTURES = ("bert", "electra", "mpnet", "roberta", "xlm-roberta")


def require_bert_shape(architecture: str, base: str) -> None:
    if architecture not in ARCHITECTURES:
        cause = f"{base} is a {architecture} model, whose layers cannot become readers."
        raise WsdmetaError(cause, f"Use a base of one of these kinds: {', '.join(ARCHITECTURES)}.")


class HeadwiseLinear(nn.Module):
    """One matrix for each attention head, with no bias. `weight` is (heads, outputs, inputs)."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight.detach().contiguous())

    def forward(self, inputs: Tensor) -> Tensor:
        """From (heads, rows, inputs) to (heads, rows, outputs)."""
        return inputs @ self.weight.mT


class Reader(nn.Module):
    """Attention and a feed-forward block for a few slots, which attend to a window's states.

    No piece needs a key or a value of its own. With states x, q·(Kx + b) is (Kᵀq)·x plus a term
    that the softmax ignores, and the weighted mean of Vx + b is V(the weighted mean of x) + b. So
    a slot costs about as much as one piece does in a full layer, however long the window is.
    """

    def __init__(self, parts: LayerParts, heads: int) -> None:
        """Takes over the modules of a pretrained layer."""
        super().__init__()
        keys = parts.key.weight.unflatten(0, (heads, -1))
        self.heads = heads
        self.query = parts.query
        self.key = HeadwiseLinear(keys.mT)
        self.value = HeadwiseLinear(parts.value.weight.unflatten(0, (heads, -1)))
        self.output = parts.output
        self.output.bias = nn.Parameter(parts.output(parts.value.bias).detach())
        self.attention_norm = parts.attention_norm
        self.expand = parts.expand
        self.contract = parts.contract
        self.final_norm = parts.final_norm

    def forward(self, slots: Tensor, states: Tensor, bias: Tensor) -> Tensor:
        """The slots after this layer.

        Args:
            slots: (windows, slots, width)
            states: (windows, pieces, width), or one window that all the slots share
            bias: (windows, slots * heads, pieces), added to the attention scores
        """
        _, count, width = slots.shape
        head_width = width // self.heads
        queries = self.query(slots).reshape(-1, self.heads, head_width) / head_width**0.5
        folded = self._by_head(self.key, queries).reshape(-1, count * self.heads, width)
        weights = torch.softmax(folded @ states.mT + bias, -1)
        means = (weights @ states).reshape(-1, self.heads, width)
        attended = self._by_head(self.value, means).reshape(-1, count, width)
        slots = self.attention_norm(slots + self.output(attended))
        result: Tensor = self.final_norm(slots + self.contract(gelu(self.expand(slots))))
        return result

    @staticmethod
    def _by_head(layer: nn.Module, inputs: Tensor) -> Tensor:
        """From (rows, heads, inputs) to (rows, heads, outputs)."""
        outputs: Tensor = layer(inputs.transpose(0, 1))
        return outputs.transpose(0, 1)
