"""Thinner feed-forward blocks, which are two thirds of a transformer layer's arithmetic."""

from typing import Any

import torch
from torch import Tensor, nn

from wsdmeta.encoders.reader_layer import LayerParts

PROBE_SHAPE = (48, 32)
"""The windows and pieces on which the units' activity is measured."""


@torch.no_grad()
def prune_feed_forward(model: Any, layers: list[nn.Module], units: int) -> None:
    """In each layer, keep the `units` hidden units that change its output most.

    Their activity is measured on random pieces, which need no corpus and favour no field. The
    mean output of the other units moves into the bias.
    """
    generator = torch.Generator().manual_seed(0)
    ids = torch.randint(model.config.vocab_size, PROBE_SHAPE, generator=generator)
    blocks = [LayerParts.of(layer) for layer in layers]
    activity: list[Tensor] = []

    def record(_: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        activity.append(inputs[0].flatten(0, 1))

    hooks = [block.contract.register_forward_pre_hook(record) for block in blocks]
    model(input_ids=ids)
    for hook in hooks:
        hook.remove()
    for block, outputs in zip(blocks, activity, strict=True):
        expand, contract = block.expand, block.contract
        ranked = (outputs.std(0) * contract.weight.norm(dim=0)).argsort(descending=True)
        kept, dropped = ranked[:units].sort().values, ranked[units:]
        contract.bias.add_(contract.weight[:, dropped] @ outputs[:, dropped].mean(0))
        contract.weight = nn.Parameter(contract.weight[:, kept])
        expand.weight = nn.Parameter(expand.weight[kept])
        expand.bias = nn.Parameter(expand.bias[kept])
        expand.out_features = contract.in_features = len(kept)
