"""Any Hugging Face transformer as an encoder: the mean of the target's pieces in its top layer."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from msgspec.structs import replace
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from wsdmeta.encoders import top_layer
from wsdmeta.encoders.adapters import add_adapters
from wsdmeta.encoders.base import Encoder, Features, projection
from wsdmeta.encoders.batches import in_order, length_batches, padded_ids, target_weights
from wsdmeta.encoders.hub import (
    Pretrained,
    fingerprint,
    layer_list,
    load_pretrained,
    widest_window,
)
from wsdmeta.encoders.unpadded import read_packed
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.spec.pieces import Pieces, Tokens, Windower
from wsdmeta.spec.settings import TransformerSettings

BATCH_TARGETS = 128
BATCH_PACKED = 32


class TransformerEncoder(Encoder):
    """The embeddings and the first `frozen_layers` layers are the frozen stage.

    Both stages run the whole model with the other stage's layers bypassed. That leaves masks and
    positions to the model's own code, and so works for any architecture.
    """

    def __init__(self, settings: TransformerSettings, seed: int = 0, depth: float = 1.0) -> None:
        """`depth` is the share of layers to keep where the settings give no number."""
        super().__init__(settings)
        if settings.train_embeddings and settings.frozen_layers:
            cause = "the embeddings cannot train under frozen layers, whose output is cached."
            raise WsdmetaError(cause, "Set frozen_layers = 0 or train_embeddings = false.")
        pretrained = load_pretrained(settings.base, settings.revision)
        self.settings: TransformerSettings = replace(settings, revision=pretrained.revision)
        self.model = pretrained.model.requires_grad_(settings.train_embeddings)
        self.base_fingerprint = fingerprint(self.model)
        self.base_title = Path(settings.base).name
        if settings.frozen_layers:
            self.frozen_identity = f"{self.base_fingerprint}-{settings.frozen_layers}"
        window = widest_window(self.model, settings.window)
        self.windower: Windower = Windower(pretrained.tokenizer, window)
        self.layers = self._keep_layers(depth)
        self._frozen: list[nn.Module] = []
        self._targets_only = self._packed = False
        self.projection: nn.Module = nn.Identity()
        self._split()
        self.projection = self.top(pretrained, seed)
        self.width = settings.projection or self.width
        for layer in self.layers[settings.frozen_layers :]:
            layer.requires_grad_(True)
        if settings.adapter_rank:
            generator = torch.Generator().manual_seed(seed)
            for layer in self.layers[settings.frozen_layers :]:
                add_adapters(layer, settings.adapter_rank, generator)
        self.eval()

    def top(self, pretrained: Pretrained, seed: int) -> nn.Module:
        """What follows the last layer."""
        return projection(self.width, self.settings.projection, seed, self.settings.xavier)

    def further_inputs(self, ids: Tensor) -> dict[str, Any]:
        """What the model needs beside the ids, (sequences, pieces), and their mask."""
        return {}

    def strata(self) -> list[nn.Module]:
        """The whole model stands for its embeddings: a weight counts in the last that has it."""
        return [self.model, *self.layers, self.projection]

    def _keep_layers(self, share: float) -> list[nn.Module]:
        """Drop the model's layers above those wanted, and return the rest."""
        stack = layer_list(self.model)
        wanted = self.settings.layers
        depth = 0 if stack is None else len(stack)
        if (wanted or 0) > depth or self.settings.frozen_layers > (wanted or depth):
            raise WsdmetaError(
                f"{self.settings.base} has {depth} separate layers, too few for these settings.",
                f"Keep frozen_layers <= layers <= {depth}, or leave both out.",
            )
        if stack is None:
            return [self.model]
        del stack[wanted or math.ceil(share * depth) :]
        self.model.config.num_hidden_layers = len(stack)
        return list(stack)

    @torch.no_grad()
    def _split(self) -> None:
        """Divide the model into its two stages, and check on a probe that the result is the same.

        A faster way to run the trainable stage is then chosen, if it gives the same result too.
        """
        examples = Example("A short probe.", (2, 7)), Example("Another, which is longer.", (0, 7))
        probe = [self.cut(example) for example in examples]

        def run() -> Tensor:
            states = self.frozen_stage([window.tokens for window in probe])
            pairs = zip(probe, states, strict=True)
            return self.forward([Features(w.tokens, s, slice(w.first, w.last)) for w, s in pairs])

        with _recording(self.layers[0]) as outputs:
            whole = run()
        # How many values a layer returns after its states, or None if it returns no tuple.
        self._extras = len(outputs[0]) - 1 if isinstance(outputs[0], tuple) else None
        self.width = whole.shape[-1]
        self._frozen = self.layers[: self.settings.frozen_layers]
        if not torch.allclose(run(), whole, atol=1e-3):
            raise WsdmetaError(
                f"the layers of {self.settings.base} cannot be run in two stages.",
                "Set frozen_layers = 0.",
            )
        is_plain_bert = self.model.config.model_type in top_layer.ARCHITECTURES and not (
            self.settings.adapter_rank or self.settings.dropout
        )
        self._targets_only = is_plain_bert and 0 < len(self._frozen) < len(self.layers)
        self._packed = is_plain_bert and not self._frozen
        if (self._targets_only or self._packed) and not torch.allclose(run(), whole, atol=1e-3):
            self._targets_only = self._packed = False

    def train(self, mode: bool = True) -> "TransformerEncoder":
        super().train(False)
        self.training = mode
        trainable = self.layers[len(self._frozen) :] if self._frozen else [self.model]
        for layer in trainable:
            layer.train(mode and self.settings.dropout)
        return self

    def adaptable(self, top_layers: int | None) -> dict[str, Tensor]:
        weights = super().adaptable(None)
        if top_layers is None:
            return weights
        modules = *self.layers[-top_layers:], self.projection
        chosen = {id(parameter) for module in modules for parameter in module.parameters()}
        return {name: weight for name, weight in weights.items() if id(weight) in chosen}

    def cut(self, example: Example) -> Pieces:
        return self.windower.cut(example)

    def frozen_stage(self, sequences: Sequence[Tokens]) -> list[Tensor]:
        results = [torch.empty(len(tokens), 0) for tokens in sequences]
        if not self._frozen:
            return results
        upper = self.layers[len(self._frozen) :]
        for batch in length_batches(sequences, self.model.device):
            ids, mask = padded_ids([sequences[i] for i in batch], self.model)
            with self._bypassing(upper), _recording(self._frozen[-1]) as outputs:
                self.model(input_ids=ids, attention_mask=mask, **self.further_inputs(ids))
            states = outputs[0] if self._extras is None else outputs[0][0]
            for i, rows in zip(batch, states.cpu(), strict=True):
                results[i] = rows[: len(sequences[i])].clone()
        return results

    def forward(self, features: Sequence[Features]) -> Tensor:
        read = self._read_targets if self._targets_only else self._read_all
        if self._packed and self.model.device.type == "cpu":
            read = self._read_packed
        vectors: Tensor = self.projection(read(features))
        return vectors

    def _read_targets(self, features: Sequence[Features]) -> Tensor:
        if len(self._frozen) < len(self.layers) - 1:
            features = self._inputs_of(self.layers[-1:], features)
        batches = [features[i : i + BATCH_TARGETS] for i in range(0, len(features), BATCH_TARGETS)]
        return torch.cat([top_layer.at_targets(self.layers[-1], batch) for batch in batches])

    def _read_packed(self, features: Sequence[Features]) -> Tensor:
        vectors = []
        for first in range(0, len(features), BATCH_PACKED):
            embedded = self._inputs_of(self.layers, features[first : first + BATCH_PACKED])
            vectors.append(read_packed(self.layers, embedded))
        return torch.cat(vectors)

    def _read_all(self, features: Sequence[Features]) -> Tensor:
        batches = list(length_batches([f.tokens for f in features], self.model.device))
        means = []
        for batch in batches:
            states = self._top_states([features[i] for i in batch])
            weights = target_weights([features[i].target for i in batch], states.shape[1])
            # Not a matrix product, which autocast would round to bfloat16.
            means.append((states * weights[:, :, None].to(states.device)).sum(1))
        return in_order(means, batches)

    def _inputs_of(
        self, upper: Sequence[nn.Module], features: Sequence[Features]
    ) -> list[Features]:
        """The features with the states that would enter the `upper` layers."""
        results = {}
        for batch in length_batches([f.tokens for f in features], self.model.device):
            with self._bypassing(upper):
                top = self._top_states([features[i] for i in batch])
            for i, rows in zip(batch, top, strict=True):
                results[i] = rows[: len(features[i].tokens)]
        return [Features(f.tokens, results[i], f.target) for i, f in enumerate(features)]

    def _top_states(self, batch: Sequence[Features]) -> Tensor:
        """The trainable stage's output for one padded batch: (examples, pieces, width)."""
        states = pad_sequence([example.states for example in batch], batch_first=True)
        ids, mask = padded_ids([example.tokens for example in batch], self.model)
        with self._bypassing(self._frozen, states.to(ids.device)):
            outputs = self.model(input_ids=ids, attention_mask=mask, **self.further_inputs(ids))
        top: Tensor = outputs[0]
        return top

    @contextmanager
    def _bypassing(
        self, layers: Iterable[nn.Module], states: Tensor | None = None
    ) -> Iterator[None]:
        """Make `layers` return `states`, or else their input, without computing anything."""

        def bypass(*inputs: Any, **named: Any) -> Any:
            given = inputs[0] if inputs else named.get("hidden_states", named.get("x"))
            result = given if states is None else states
            return result if self._extras is None else (result, *[None] * self._extras)

        for layer in layers:
            vars(layer)["forward"] = bypass
        try:
            yield
        finally:
            for layer in layers:
                del vars(layer)["forward"]


@contextmanager
def _recording(layer: nn.Module) -> Iterator[list[Any]]:
    """Yield a list that collects what `layer` returns during the block."""
    outputs: list[Any] = []
    with layer.register_forward_hook(lambda _, __, output: outputs.append(output)):
        yield outputs
