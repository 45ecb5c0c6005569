"""A BERT layer computed at the targets alone, which is all that the top layer is needed for."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import one_hot
from torch.nn.utils.rnn import pad_sequence

from wsdmeta.encoders.base import Features

ARCHITECTURES = ("bert", "electra", "roberta", "xlm-roberta")


def at_targets(layer: Any, features: Sequence[Features]) -> Tensor:
    """The mean output over each example's target: (examples, width).

    No other piece needs a key or a value. With states x, q·(Kx + b) is (Kᵀq)·x plus a term that
    the softmax ignores, and the weighted mean of Vx + b is V(the weighted mean of x) + b.
    """
    attention = layer.attention.self
    heads = attention.num_attention_heads
    reference = attention.key.weight  # its device and type are those to compute in
    keys, values = (p.weight.unflatten(0, (heads, -1)) for p in (attention.key, attention.value))
    # A target may have several pieces. Each is a query, and this lists the example of each.
    owners = [i for i, f in enumerate(features) for _ in f.tokens[f.target]]
    targets = torch.cat([f.states[f.target] for f in features]).to(reference)
    context = pad_sequence([features[i].states for i in owners], batch_first=True).to(reference)
    lengths = torch.tensor([len(features[i].tokens) for i in owners], device=reference.device)
    padding = torch.arange(context.shape[1], device=reference.device) >= lengths[:, None, None]

    queries = attention.query(targets).unflatten(1, (heads, -1)) / keys.shape[1] ** 0.5
    scores = torch.einsum("thd,hdw->thw", queries, keys) @ context.mT
    mixed = scores.masked_fill(padding, -torch.inf).softmax(-1) @ context
    attended = torch.einsum("hdw,thw->thd", values, mixed).flatten(1) + attention.value.bias
    states = layer.attention.output(attended, targets)
    outputs: Tensor = layer.output(layer.intermediate(states), states).to(reference)

    members = one_hot(torch.tensor(owners)).to(reference)
    return members.T @ outputs / members.sum(0)[:, None]
