"""LEOPARD (Bansal et al. 2020): MAML whose softmax layer is generated from the support."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import partial

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.functional import cross_entropy

from wsdmeta.encoders.base import Encoder, Features, perceptron
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Episode, Example
from wsdmeta.methods.base import Classifier, Method, class_means, number_classes
from wsdmeta.methods.inner_loop import Weights, descend, fine_tuning_mode, generator_of
from wsdmeta.methods.tuning import (
    Batch,
    Stage,
    Stages,
    batches,
    head_logits,
    plan,
    rate_share,
)
from wsdmeta.spec.settings import Count, MethodSettings, Positive, Whole

# The learned rates of the inner loop are kept within these bounds.
LEAST_RATE = 1e-8
MOST_RATE = 1.0
CLIP = 1.0
"""The largest norm of an inner step's gradient."""
HEAD = "/head"
"""The head's name among the weights that adapt. No weight of a module starts with a slash."""


class LeopardSettings(MethodSettings, frozen=True, kw_only=True):
    kind: str = "leopard"
    nu: Whole | None = None
    generator: bool = True
    head_from_batch: bool = False
    hidden: Count = 384
    width: Count = 256
    rate: Positive = 1e-5
    steps: Whole = 7
    batch: Count = 10
    tuning: Stages = (
        Stage(shots=4, steps=300, batch=2),
        Stage(shots=8, steps=800, batch=2),
        Stage(shots=16, steps=800, batch=4),
    )


class Leopard(Method):
    """p(y | x) = softmax(W h(f(x)) + b), where class c's row of [W b] starts as mean g(f(x_c)).

    Attributes:
        rates: of the inner loop, for each layer that adapts and then for the head.
        layer_of: the place in `rates` of each weight that adapts. g and layers 0 to nu never do.
    """

    one_at_a_time = True

    def __init__(self, encoder: Encoder, settings: LeopardSettings) -> None:
        super().__init__(encoder, settings)
        self.settings: LeopardSettings = settings
        self.h = perceptron(encoder.width, settings.hidden, settings.width, seed=0)
        self.g = _generator_like(self.h) if settings.generator else None
        self.layer_of = self._adapting_layers()
        self.rates = nn.Parameter(torch.full((self.layer_of[HEAD] + 1,), settings.rate))

    def _adapting_layers(self) -> dict[str, int]:
        """Number the layers that adapt from 0 upwards, and give each weight its layer's number."""
        encoder_layers = self.encoder.strata()
        nu = self.settings.nu
        if nu is not None and nu >= len(encoder_layers):
            remedy = f"Keep nu under {len(encoder_layers)}."
            raise WsdmetaError(f"the encoder has no layer {nu}.", remedy)
        lowest = 0 if nu is None else nu + 1
        layers = enumerate([*encoder_layers, self.h[0], self.h[2]])
        depth_of = {id(weight): depth for depth, layer in layers for weight in layer.parameters()}
        depths = {
            name: depth_of[id(weight)]
            for name, weight in self.trainable().items()
            if id(weight) in depth_of and depth_of[id(weight)] >= lowest
        }
        used = sorted(set(depths.values()))
        return {name: used.index(depth) for name, depth in depths.items()} | {HEAD: len(used)}

    def forward(self, features: Sequence[Features]) -> Tensor:
        projected: Tensor = self.h(self.encoder(features))
        return projected

    def loss(self, episodes: Sequence[Episode]) -> Tensor:
        """One batch generates the head, each inner step takes a new one, and the query scores."""
        self.rates.data.clamp_(LEAST_RATE, MOST_RATE)
        losses = []
        for episode in episodes:
            labels, support = self._prepared(episode.support)
            each = max(1, self.settings.batch // len(labels))
            stream = batches(support, each, generator_of(episode.support))
            weights = self._descend(next(stream), stream, self.rates, self.settings.steps)
            losses.append(self._classifier(labels, weights).losses(episode.query).mean())
        return torch.stack(losses).mean()

    def adapt(self, support: Sequence[Example]) -> Classifier:
        """The support, or a batch of it, generates the head, and fine-tunes at learned rates."""
        labels, whole = self._prepared(support)
        generator = generator_of(support)
        steps, each = plan(self.settings.tuning, whole.classes)
        rates = self.rates.clamp(LEAST_RATE, MOST_RATE).tolist()
        stream = batches(whole, each, generator)
        first = next(stream) if self.settings.head_from_batch else whole
        with fine_tuning_mode(self.encoder, generator):
            weights = self._descend(first, stream, rates, steps)
        return self._classifier(labels, {name: w.detach() for name, w in weights.items()})

    def _descend(
        self, first: Batch, stream: Iterator[Batch], rates: Tensor | list[float], steps: int
    ) -> Weights:
        """Generate the head from `first`, and take `steps` inner steps on the batches of `stream`.

        Rates that are still being learned come as a tensor, and follow no schedule.
        """

        def loss(weights: Weights) -> Tensor:
            batch = next(stream)
            return cross_entropy(self._logits(weights, batch.features), batch.classes)

        learning = isinstance(rates, Tensor)
        with torch.set_grad_enabled(learning):
            head = self._generated(first)
        start = {name: w for name, w in self.trainable().items() if name in self.layer_of}
        return descend(
            loss,
            start | {HEAD: head.requires_grad_()},
            {name: rates[layer] for name, layer in self.layer_of.items()},
            steps,
            second_order=False,
            clip=CLIP,
            schedule=None if learning else partial(rate_share, steps=steps),
        )

    def _generated(self, batch: Batch) -> Tensor:
        """The head [W b], as (classes, width + 1). LEOPARD-ZERO has no generator: it gets zeros."""
        if self.g is None:
            return self.rates.new_zeros(int(batch.classes.max()) + 1, self.settings.width + 1)
        return class_means(self.g(self.encoder(batch.features)).to(self.rates), batch.classes)

    def _logits(self, weights: Weights, features: Sequence[Features]) -> Tensor:
        head = weights[HEAD]
        rest = {name: w for name, w in weights.items() if name != HEAD}
        projected = functional_call(self, rest, (features,), tie_weights=False)
        return head_logits(projected, head)

    def _prepared(self, support: Sequence[Example]) -> tuple[tuple[str, ...], Batch]:
        labels, classes = number_classes(support, self.device)
        return labels, Batch(self.encoder.prepare(support), classes)

    def _classifier(self, labels: tuple[str, ...], weights: Weights) -> Classifier:
        return Classifier(labels, lambda query: self._logits(weights, self.encoder.prepare(query)))


def _generator_like(projection: nn.Sequential) -> nn.Sequential:
    """g starts as h, with a bias of 0, so the first heads already favour the most similar class."""
    generator = deepcopy(projection)
    last = generator[2]
    assert isinstance(last, nn.Linear)
    last.weight = nn.Parameter(nn.functional.pad(last.weight.data, (0, 0, 0, 1)))
    last.bias = nn.Parameter(nn.functional.pad(last.bias.data, (0, 1)))
    last.out_features += 1
    return generator
