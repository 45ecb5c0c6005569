"""A few full transformer layers, then readers: layers that run at the target alone.

A transformer computes every piece of a window in every layer, to use the vector of one. Readers
spare most of that work. They are trained by distillation; see "Distillation" in docs/recipes.md.
"""

from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from msgspec.structs import replace
from torch import Tensor, nn

from wsdmeta.encoders.base import Encoder, Features, seeded
from wsdmeta.encoders.batches import in_order, length_batches, padded_ids, target_weights
from wsdmeta.encoders.hub import fingerprint, layer_list, load_pretrained, widest_window
from wsdmeta.encoders.pruning import prune_feed_forward
from wsdmeta.encoders.reader_layer import LayerParts, Reader, require_bert_shape
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.spec.pieces import Pieces, Tokens, Windower
from wsdmeta.spec.settings import ReaderSettings

TOPIC_HEAD_NOISE = 0.001
"""The topic's last layer starts so small that a few steps can turn it any way."""


class ReaderNetwork(nn.Module):
    """From a window and its targets to a vector for each target, and one for the window's topic.

    Each target has a slot, which starts as the mean of its pieces' states after the full layers.
    The topic's slot starts as the mean of all the states.
    """

    def __init__(self, model: Any, settings: ReaderSettings, seed: int = 0) -> None:
        """Takes over a pretrained model. Its lowest layers stay, and the next become readers."""
        super().__init__()
        require_bert_shape(model.config.model_type, settings.base)
        layers = layer_list(model)
        depth = settings.full_layers + settings.readers
        if layers is None or len(layers) < depth:
            cause = f"{settings.base} has too few layers for these settings."
            remedy = f"Keep full_layers + readers <= {model.config.num_hidden_layers}."
            raise WsdmetaError(cause, remedy)
        heads = model.config.num_attention_heads
        upper = layers[settings.full_layers : depth]
        self.readers = nn.ModuleList(Reader(LayerParts.of(layer), heads) for layer in upper)
        del layers[settings.full_layers :]
        model.config.num_hidden_layers = settings.full_layers
        if settings.feed_forward:
            prune_feed_forward(model, list(layers), settings.feed_forward)
        self.model = model
        self.heads = heads
        width = model.config.hidden_size
        self.topic_slot = nn.Parameter(torch.zeros(width))
        self.target_head = _linear(torch.eye(width))
        with seeded(seed):
            noise = TOPIC_HEAD_NOISE * torch.randn(settings.topic_width or width, 2 * width)
        self.topic_head = _linear(noise)

    def start_readers_from(self, layers: Sequence[nn.Module]) -> None:
        """Give each reader the weights of the layer at its height, where `layers` has one."""
        upper = layers[self.model.config.num_hidden_layers :]
        for reader, layer in zip(self.readers, upper, strict=False):
            reader.load_state_dict(Reader(LayerParts.of(deepcopy(layer)), self.heads).state_dict())

    def forward(self, ids: Tensor, targets: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """The targets' vectors, (windows, targets, width), and the topics, (windows, width).

        Args:
            ids: (windows, pieces), or one window that all the targets are in
            targets: (windows, targets, pieces), the weights of a mean over each target's pieces
            mask: (windows, pieces), 0 at padding; None if there is none
        """
        return self.read(self.full_layers(ids, mask), targets, mask)

    def full_layers(self, ids: Tensor, mask: Tensor | None) -> Tensor:
        """The states that the readers attend to: (windows, pieces, width)."""
        states: Tensor = self.model(input_ids=ids, attention_mask=mask)[0]
        return states

    def read(self, states: Tensor, targets: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """As `forward`, given what `full_layers` returned."""
        present = torch.ones_like(targets[:, :1]) if mask is None else mask[:, None].to(targets)
        weights = torch.cat([targets, present / present.sum(-1, keepdim=True)], 1)
        bias = self._position_bias(weights, states)
        if mask is not None:
            bias = bias.masked_fill(present == 0, -torch.inf)
        means = weights @ states
        slots = torch.cat([means[:, :-1], means[:, -1:] + self.topic_slot], 1)
        for reader in self.readers:
            slots = reader(slots, states, bias)
        topics = self.topic_head(torch.cat([slots[:, -1], means[:, -1]], -1))
        return self.target_head(slots[:, :-1]), topics

    def _position_bias(self, weights: Tensor, states: Tensor) -> Tensor:
        """MPNet favours some distances in attention. A slot gets the mean of its pieces' biases."""
        _, slots, pieces = weights.shape
        if self.model.config.model_type != "mpnet":
            return weights.new_zeros(1, 1, pieces)
        by_head = self.model.encoder.compute_position_bias(states[:1])[0]
        by_piece = by_head.transpose(0, 1).flatten(1)
        bias: Tensor = (weights @ by_piece).reshape(-1, slots * self.heads, pieces)
        return bias


class ReaderEncoder(Encoder):
    """The word embeddings never train. Nothing is cached, since training seldom repeats a text."""

    def __init__(self, settings: ReaderSettings, seed: int = 0) -> None:
        pretrained = load_pretrained(settings.base, settings.revision)
        super().__init__(settings)
        self.settings: ReaderSettings = replace(settings, revision=pretrained.revision)
        model = pretrained.model
        self.base_fingerprint = fingerprint(model)
        self.base_title = Path(settings.base).name
        self.width = model.config.hidden_size
        window = widest_window(model, settings.window)
        self.windower: Windower = Windower(pretrained.tokenizer, window)
        self.topic_width = settings.topic_width or self.width
        self.network = ReaderNetwork(model, settings, seed)
        model.requires_grad_(not settings.freeze_full_layers)
        model.get_input_embeddings().requires_grad_(False)

    @property
    def model(self) -> Any:
        """The embeddings and the full layers."""
        return self.network.model

    def train(self, mode: bool = True) -> "ReaderEncoder":
        """There is no dropout, which would only blur what a student imitates."""
        return super().train(False)

    def cut(self, example: Example) -> Pieces:
        return self.windower.cut(example)

    def frozen_stage(self, sequences: Sequence[Tokens]) -> list[Tensor]:
        return [torch.empty(len(tokens), 0) for tokens in sequences]

    def forward(self, features: Sequence[Features]) -> Tensor:
        model = self.model
        batches = list(length_batches([example.tokens for example in features], model.device))
        vectors = []
        for batch in batches:
            ids, mask = padded_ids([features[i].tokens for i in batch], model)
            targets = target_weights([features[i].target for i in batch], ids.shape[1])
            found, _ = self.network(ids, targets[:, None].to(ids.device, model.dtype), mask)
            vectors.append(found[:, 0])
        return in_order(vectors, batches).to(self.network.topic_slot)


def _linear(weight: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    layer.weight = nn.Parameter(weight)
    layer.bias = nn.Parameter(torch.zeros(len(weight)))
    return layer
