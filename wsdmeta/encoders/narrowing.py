"""A transformer whose upper layers update only the pieces that the target attends to most.

A transformer computes every piece in every layer, to use the vector of one. High in the stack,
that vector needs fresh states of only a few others, and its own attention says which. The next in
rank still serve as keys and values, and only drift by the layer's mean change. The rest are no
longer read. Nothing is trained.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from wsdmeta.encoders.bert_layer import BertLayer, position_bias, require_bert_shape
from wsdmeta.encoders.hub import layer_list
from wsdmeta.errors import WsdmetaError
from wsdmeta.spec.pieces import Tokens

MEMORY = 0.5
"""How much of a piece's score is kept from one layer to the next."""
TARGET_LEAD = 1000.0
"""Puts the target's own pieces first, since the other scores add up to 2 at most."""


@torch.no_grad()
def measure_drift(model: Any, narrowed: int, texts: Iterable[Tokens]) -> Tensor:
    """The mean change of a state in each of the top `narrowed` layers: (narrowed, width).

    Any ordinary text will do. The marks at its ends are atypical, and are left out.
    """
    require_bert_shape(model)
    depth = model.config.num_hidden_layers
    if narrowed >= depth:
        cause = f"there are {narrowed} budgets for {depth} layers, and the first runs in full."
        raise WsdmetaError(cause, f"Give at most {depth - 1} budgets.")
    pieces = []
    for tokens in texts:
        states = model(torch.tensor([tokens]), output_hidden_states=True).hidden_states
        pieces.append(torch.cat(states[depth - narrowed :])[:, 1:-1])
    return torch.cat(pieces, 1).mean(1).diff(dim=0)


class NarrowedTransformer(nn.Module):
    """Runs a pretrained model, of whose layers the top ones each have a row of `drift`."""

    drift: Tensor

    def __init__(self, model: Any, drift: Tensor) -> None:
        super().__init__()
        self.model = model
        self.register_buffer("drift", drift)
        self.layers = [BertLayer.of(layer, model.config) for layer in layer_list(model) or ()]
        self.full_layers = len(self.layers) - len(drift)

    def read(
        self, ids: Tensor, owners: Tensor, focus: Tensor, budgets: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Run every layer. With budgets of every piece, the result is the pretrained model's.

        Args:
            ids: (texts, pieces), with no padding
            owners: (windows,), each one's text. A text's windows share its full layers.
            focus: (windows, pieces), the weights of a mean over the target's pieces
            budgets: (narrowed layers, 2), how many pieces each updates, and how many it reads

        Returns:
            The places of the pieces that the last layer read, (windows, read); their states,
            (windows, read, width); and the mean state of all the pieces, (windows, width).
        """
        pieces = ids.shape[1]
        states = self.model.embeddings(input_ids=ids)
        bias = position_bias(self.model, states)
        states, attention = self._run_in_full(states, bias)
        states = _rows(states, owners)
        scores = (focus[:, None] @ _rows(attention, owners))[:, 0]
        places = torch.arange(pieces).expand_as(focus)
        total = _sum_of_pieces(states)
        upper = self.layers[self.full_layers :]
        for layer, drift, budget in zip(upper, self.drift, budgets, strict=True):
            count, kept = (number.item() for number in budget)
            for fact in (count >= 1, count <= kept, kept <= scores.shape[1]):
                torch._check(fact)  # noqa: SLF001  # torch's documented way to tell its tracer
            best = (scores + TARGET_LEAD * focus).topk(kept).indices
            places, focus, scores = (values.gather(1, best) for values in (places, focus, scores))
            states = _pick(states, best)
            chosen, resting = states.split([count, kept - count], 1)
            own_bias = None if bias is None else _between(bias, places[:, :count], places)
            updated, by_head = layer.update(chosen, states, own_bias)
            states = torch.cat([updated, resting + drift], 1)
            total = total + _sum_of_pieces(updated - chosen) + (pieces - count) * drift
            scores = MEMORY * scores + (focus[:, None, :count] @ _mean_of_heads(by_head))[:, 0]
        return places, states, total / pieces

    def _run_in_full(self, states: Tensor, bias: Tensor | None) -> tuple[Tensor, Tensor]:
        """The states after the full layers, and each piece's running attention to each other."""
        attention = states.new_zeros(())
        for layer in self.layers[: self.full_layers]:
            states, by_head = layer.update(states, states, bias)
            attention = MEMORY * attention + _mean_of_heads(by_head)
        return states, attention


def _rows(values: Tensor, indices: Tensor) -> Tensor:
    """`values[indices]`, as the one operator with which ONNX Runtime copies whole rows."""
    return values.index_select(0, indices.flatten()).reshape(*indices.shape, *values.shape[1:])


def _pick(states: Tensor, indices: Tensor) -> Tensor:
    """From (windows, pieces, width), each window's states at its own `indices`."""
    windows, pieces, width = states.shape
    return _rows(states.reshape(-1, width), indices + pieces * torch.arange(windows)[:, None])


def _between(bias: Tensor, queries: Tensor, keys: Tensor) -> Tensor:
    """The position bias between each window's own places: (windows, heads, queries, keys)."""
    pairs = queries[:, :, None] * bias.shape[2] + keys[:, None]
    return _rows(bias.flatten(1).T, pairs).permute(0, 3, 1, 2)


# These two are products, which add in one order whatever the batch. A reduction may not.
def _sum_of_pieces(states: Tensor) -> Tensor:
    return (states.new_ones(1, states.shape[1]) @ states)[:, 0]


def _mean_of_heads(attention: Tensor) -> Tensor:
    windows, heads, queries, keys = attention.shape
    mean = attention.new_full((1, heads), 1 / heads) @ attention.flatten(2)
    return mean.reshape(windows, queries, keys)
