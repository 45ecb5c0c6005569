"""Gradient descent on a support set, which every fine-tuning method shares.

The methods differ only in how the head starts, what adapts, the rates and the order.
"""

import zlib
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import cross_entropy, linear

from wsdmeta.encoders.base import Encoder, Features
from wsdmeta.example import Episode, Example
from wsdmeta.methods.base import Classifier, Method, number_classes
from wsdmeta.spec.settings import Count, MethodSettings, NotNegative, Whole

Weights = dict[str, Tensor]
# The head's names among the weights that adapt. No weight of a module starts with a slash.
HEAD_WEIGHT = "/weight"
HEAD_BIAS = "/bias"


class InnerLoopSettings(MethodSettings, frozen=True, kw_only=True):
    steps: Whole = 5
    head_rate: NotNegative = 1e-3
    learner_rate: NotNegative = 1e-3
    second_order: bool = False
    top_layers: Count | None = None
    support_dropout: bool = False


class Head(NamedTuple):
    weight: Tensor
    bias: Tensor


def descend(
    loss: Callable[[Weights], Tensor],
    start: Weights,
    rates: Mapping[str, float | Tensor],
    steps: int,
    *,
    second_order: bool,
    clip: float | None = None,
    schedule: Callable[[int], float] | None = None,
) -> Weights:
    """SGD whose result stays a function of `start`. First order detaches only the gradients.

    Args:
        loss: called once a step, so it may take a new batch each time.
        clip: the largest norm of a step's whole gradient.
        schedule: the share of the rates to use at each step.
    """
    # A head may be computed from the other weights. Aliases keep that path out of the inner
    # gradient, and in the outer one.
    weights = {name: weight.view_as(weight) for name, weight in start.items()}
    for step in range(steps):
        gradients = torch.autograd.grad(
            loss(weights), list(weights.values()), create_graph=second_order, allow_unused=True
        )
        share = schedule(step) if schedule else 1.0
        if clip:
            norm = torch.nn.utils.get_total_norm([g for g in gradients if g is not None])
            share *= clip / max(clip, norm.item())
        weights = {
            name: weight if gradient is None else _stepped(weight, gradient, share * rates[name])
            for (name, weight), gradient in zip(weights.items(), gradients, strict=True)
        }
    return weights


def _stepped(weight: Tensor, gradient: Tensor, rate: float | Tensor) -> Tensor:
    """`weight - rate * gradient` in one pass over memory, which is most of a small step's time."""
    if isinstance(rate, Tensor):
        return weight.addcmul(rate, gradient, value=-1)
    return weight.add(gradient, alpha=-rate)


class FineTuning(Method):
    """Puts a linear head on the encoder, and trains both on the support.

    Attributes:
        adapts_in_training: whether `loss` runs the inner loop, as `adapt` does.
    """

    one_at_a_time = True
    adapts_in_training = True

    def __init__(self, encoder: Encoder, settings: InnerLoopSettings) -> None:
        super().__init__(encoder, settings)
        self.settings: InnerLoopSettings = settings

    @abstractmethod
    def first_head(
        self, support: Sequence[Features], classes: Tensor, generator: torch.Generator
    ) -> Head:
        """Where the head starts. `classes` is (examples,), with every class present."""

    def adapt(self, support: Sequence[Example]) -> Classifier:
        with torch.enable_grad():
            labels, weights = self._fit(support, second_order=False)
        return self._classifier(labels, {name: w.detach() for name, w in weights.items()})

    def loss(self, episodes: Sequence[Episode]) -> Tensor:
        losses = []
        for episode in episodes:
            labels, weights = self._fit(episode.support, second_order=self.settings.second_order)
            with _in_mode(self.encoder, self.training and not self.settings.support_dropout):
                losses.append(self._classifier(labels, weights).losses(episode.query).mean())
        return torch.stack(losses).mean()

    def _fit(
        self, support: Sequence[Example], *, second_order: bool
    ) -> tuple[tuple[str, ...], Weights]:
        settings = self.settings
        features = self.encoder.prepare(support)
        labels, classes = number_classes(support, self.device)
        learner = self.encoder.adaptable(settings.top_layers)
        mode: AbstractContextManager[None] = nullcontext()
        if settings.support_dropout:
            mode = fine_tuning_mode(self.encoder, generator_of(support))
        with mode, differentiable_kernels(second_order or not self.training):
            head = self.first_head(features, classes, generator_of(support))
            # A random head has no history, but the inner loop needs its gradient all the same.
            start = {
                HEAD_WEIGHT: head.weight.requires_grad_(),
                HEAD_BIAS: head.bias.requires_grad_(),
            }
            rates = dict.fromkeys(learner, settings.learner_rate)
            rates |= dict.fromkeys(start, settings.head_rate)
            weights = descend(
                lambda weights: cross_entropy(self._logits(weights, features), classes),
                learner | start,
                rates,
                settings.steps,
                second_order=second_order,
            )
        return labels, weights

    def _classifier(self, labels: tuple[str, ...], weights: Weights) -> Classifier:
        return Classifier(labels, lambda query: self._logits(weights, self.encoder.prepare(query)))

    def _logits(self, weights: Weights, features: Sequence[Features]) -> Tensor:
        learner = {name: w for name, w in weights.items() if name not in (HEAD_WEIGHT, HEAD_BIAS)}
        vectors = functional_call(self.encoder, learner, (features,), tie_weights=False)
        return linear(vectors, weights[HEAD_WEIGHT], weights[HEAD_BIAS])


def generator_of(support: Sequence[Example]) -> torch.Generator:
    """A generator seeded by the support, so that no answer depends on what was asked before."""
    return torch.Generator().manual_seed(zlib.crc32(ascii(tuple(support)).encode()))


@contextmanager
def fine_tuning_mode(encoder: nn.Module, generator: torch.Generator) -> Iterator[None]:
    """Switch on gradients and the encoder's dropout, which draws from `generator`'s seed."""
    device = next(encoder.parameters()).device
    with torch.enable_grad(), torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(generator.initial_seed())
        with _in_mode(encoder, training=True):
            yield


@contextmanager
def _in_mode(encoder: nn.Module, training: bool) -> Iterator[None]:
    was_training = encoder.training
    encoder.train(training)
    try:
        yield
    finally:
        encoder.train(was_training)


@contextmanager
def differentiable_kernels(needed: bool) -> Iterator[None]:
    """Switch off the fast kernels that cannot be differentiated as the inner loop needs.

    Fused attention and cuDNN's GRU have no second derivative, and in eval mode the GRU has none.
    """
    if not needed:
        yield
        return
    with sdpa_kernel(SDPBackend.MATH), torch.backends.cudnn.flags(enabled=False):
        yield
