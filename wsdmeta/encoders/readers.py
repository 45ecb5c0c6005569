"""Stored checkpoints of readers: upper layers that run at the target alone.

They are opened and exported, but not trained. Narrowing is as fast, and keeps the accuracy.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from msgspec.structs import replace
from torch import Tensor, nn

from wsdmeta.encoders.base import Encoder, Features
from wsdmeta.encoders.batches import target_weights
from wsdmeta.encoders.bert_layer import BertLayer, position_bias
from wsdmeta.encoders.hub import fingerprint, layer_list, load_pretrained, widest_window
from wsdmeta.example import Example
from wsdmeta.spec.pieces import Pieces, Tokens, Windower
from wsdmeta.spec.settings import ReaderSettings


class ReaderEncoder(Encoder):
    """It has the shape of the stored weights, and is of no use until they are loaded."""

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
        self.network = ReaderNetwork(model, settings)
        model.requires_grad_(not settings.freeze_full_layers)
        model.get_input_embeddings().requires_grad_(False)

    @property
    def model(self) -> Any:
        """The embeddings and the full layers."""
        return self.network.model

    def cut(self, example: Example) -> Pieces:
        return self.windower.cut(example)

    def frozen_stage(self, sequences: Sequence[Tokens]) -> list[Tensor]:
        return [torch.empty(len(tokens), 0) for tokens in sequences]

    def forward(self, features: Sequence[Features]) -> Tensor:
        vectors = []
        for example in features:
            ids = torch.tensor([example.tokens], device=self.model.device)
            target = target_weights([example.target], ids.shape[1]).to(ids.device)
            vectors.append(self.network(ids, target)[0])
        return torch.cat(vectors)


class ReaderNetwork(nn.Module):
    """The target and the topic each have a slot, which starts as the mean of its pieces' states."""

    def __init__(self, model: Any, settings: ReaderSettings) -> None:
        super().__init__()
        stack = layer_list(model)
        assert stack is not None
        layers = [BertLayer.of(layer, model.config) for layer in stack]
        full = settings.full_layers
        self.readers = nn.ModuleList(map(Reader, layers[full : full + settings.readers]))
        del stack[full:]
        model.config.num_hidden_layers = full
        if settings.feed_forward:
            _prune(model, layers[:full], settings.feed_forward)
        self.model = model
        width = model.config.hidden_size
        self.topic_slot = nn.Parameter(torch.zeros(width))
        self.target_head = nn.Linear(width, width)
        self.topic_head = nn.Linear(2 * width, settings.topic_width or width)

    def forward(self, ids: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
        """The targets' vectors and the topics, given `ids` and `target`, both (windows, pieces)."""
        states = self.model(input_ids=ids)[0]
        weights = torch.stack([target, torch.ones_like(target) / target.shape[1]], 1)
        bias = position_bias(self.model, states)
        if bias is not None:  # a slot gets the mean of its pieces' biases
            bias = (weights[:, None] @ bias).transpose(1, 2).flatten(1, 2)
        means = weights @ states
        slots = torch.stack([means[:, 0], means[:, 1] + self.topic_slot], 1)
        for reader in self.readers:
            slots = reader(slots, states, bias)
        topics = self.topic_head(torch.cat([slots[:, 1], means[:, 1]], -1))
        return self.target_head(slots[:, 0]), topics


class Reader(nn.Module):
    """A layer for a few slots, whose keys and values are folded onto the queries.

    With states x, q·(Kx + b) is (Kᵀq)·x plus a term that the softmax ignores, and the weighted mean
    of Vx is V(the weighted mean of x). The values' bias is stored in the output's.
    """

    def __init__(self, layer: BertLayer) -> None:
        super().__init__()
        width = layer.key.get_parameter("weight").shape[1]
        self.heads = layer.heads
        self.key = nn.ParameterDict({"weight": torch.zeros(self.heads, width, width // self.heads)})
        self.value = nn.ParameterDict({"weight": self.key["weight"].detach().mT.contiguous()})
        self.query = layer.query
        self.output = layer.output
        self.attention_norm = layer.attention_norm
        self.expand = layer.expand
        self.contract = layer.contract
        self.final_norm = layer.final_norm

    def forward(self, slots: Tensor, states: Tensor, bias: Tensor | None) -> Tensor:
        """The next `slots`, (windows, slots, width). `bias` is (windows, slots * heads, pieces)."""
        _, count, width = slots.shape
        head_width = width // self.heads
        queries = self.query(slots).reshape(-1, self.heads, head_width) / head_width**0.5
        folded = (queries.transpose(0, 1) @ self.key["weight"].mT).transpose(0, 1)
        scores = folded.reshape(-1, count * self.heads, width) @ states.mT
        attention = (scores if bias is None else scores + bias).softmax(-1)
        means = (attention @ states).reshape(-1, self.heads, width)
        attended = (means.transpose(0, 1) @ self.value["weight"].mT).transpose(0, 1)
        slots = self.attention_norm(slots + self.output(attended.reshape(-1, count, width)))
        expanded = nn.functional.gelu(self.expand(slots))
        result: Tensor = self.final_norm(slots + self.contract(expanded))
        return result


@torch.no_grad()
def _prune(model: Any, layers: Sequence[Any], units: int) -> None:
    """Keep the feed-forward units that training kept, since frozen layers are not stored.

    They are those that change the output most on these random pieces.
    """
    generator = torch.Generator().manual_seed(0)
    ids = torch.randint(model.config.vocab_size, (48, 32), generator=generator)
    activity: list[Tensor] = []

    def record(_: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        activity.append(inputs[0].flatten(0, 1))

    hooks = [layer.contract.register_forward_pre_hook(record) for layer in layers]
    model(input_ids=ids)
    for hook in hooks:
        hook.remove()
    for layer, outputs in zip(layers, activity, strict=True):
        expand, contract = layer.expand, layer.contract
        ranked = (outputs.std(0) * contract.weight.norm(dim=0)).argsort(descending=True)
        kept, dropped = ranked[:units].sort().values, ranked[units:]
        contract.bias.add_(contract.weight[:, dropped] @ outputs[:, dropped].mean(0))
        contract.weight = nn.Parameter(contract.weight[:, kept])
        expand.weight = nn.Parameter(expand.weight[kept])
        expand.bias = nn.Parameter(expand.bias[kept])
