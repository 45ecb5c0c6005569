"""BERT's layers over sequences laid end to end, which on a CPU is faster than padding them."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from wsdmeta.encoders.base import Features

ROW_STEP = 32
"""Rows are filled up to a multiple of this, since a kernel is compiled for each new shape."""


def read_packed(layers: Sequence[Any], features: Sequence[Features]) -> Tensor:
    """The last layer's mean output over each target: (examples, width).

    The states of `features` are the first layer's input.
    """
    reference = layers[0].attention.self.key.weight  # frozen embeddings may be in bfloat16
    states = [example.states.to(reference) for example in features]
    spare_rows = ROW_STEP - sum(map(len, states)) % ROW_STEP
    states.append(states[0].new_zeros(spare_rows, states[0].shape[1]))
    for layer in layers[:-1]:
        states = _outputs(layer, states, states)
    targets = [rows[example.target] for example, rows in zip(features, states, strict=False)]
    *outputs, _ = _outputs(layers[-1], [*targets, states[-1][:1]], states)
    return torch.stack([rows.mean(0) for rows in outputs])


def _outputs(layer: Any, readers: Sequence[Tensor], contexts: Sequence[Tensor]) -> list[Tensor]:
    """A layer's output at some pieces of each sequence, which attend to all of that sequence."""
    attention = layer.attention.self

    def by_head(rows: Tensor, sequences: Sequence[Tensor]) -> list[Tensor]:
        """From (pieces, width) to (1, heads, pieces, head width) for each sequence."""
        heads = rows.unflatten(1, (attention.num_attention_heads, -1)).transpose(0, 1)
        return list(heads[None].to(inputs.dtype).split([len(part) for part in sequences], 2))

    inputs = torch.cat(list(readers))
    context = inputs if readers is contexts else torch.cat(list(contexts))
    queries = by_head(attention.query(inputs), readers)
    keys = by_head(attention.key(context), contexts)
    values = by_head(attention.value(context), contexts)
    # Products this small are slower in bfloat16.
    with torch.autocast("cpu", enabled=False):
        mixed = list(map(scaled_dot_product_attention, queries, keys, values))
    attended = torch.cat([heads[0].transpose(0, 1) for heads in mixed]).flatten(1)
    states = layer.attention.output(attended, inputs)
    outputs = layer.output(layer.intermediate(states), states)
    return list(outputs.split([len(part) for part in readers]))
