"""Fine-tuning in mini-batches at test time, which LEOPARD and its baselines share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

import msgspec
import torch
from torch import Tensor, nn

from wsdmeta.encoders.base import Features
from wsdmeta.spec.settings import Count, Settings, Whole

WARMUP = 0.1


class Stage(Settings, frozen=True, kw_only=True):
    """With up to `shots` examples a class: `steps` for each class, on `batch` of each at a time."""

    shots: Count
    steps: Whole
    batch: Count


Stages = Annotated[tuple[Stage, ...], msgspec.Meta(min_length=1)]


@dataclass(frozen=True)
class Batch:
    features: Sequence[Features]
    classes: Tensor


def plan(stages: Sequence[Stage], classes: Tensor) -> tuple[int, int]:
    """The steps in all, and the examples of each class in a batch."""
    count = int(classes.max()) + 1
    stage = next((s for s in stages if len(classes) <= s.shots * count), stages[-1])
    return stage.steps * count, stage.batch


def batches(support: Batch, each: int, generator: torch.Generator) -> Iterator[Batch]:
    """Without end, and with every class. No example comes again until its class has no new one."""

    def turns(rows: Tensor) -> Iterator[list[int]]:
        while True:
            shuffled = rows[torch.randperm(len(rows), generator=generator)]
            yield from (part.tolist() for part in shuffled.split(each))

    classes = support.classes.cpu()
    piles = [turns((classes == number).nonzero()[:, 0]) for number in classes.unique()]
    while True:
        rows = [row for pile in piles for row in next(pile)]
        yield Batch([support.features[row] for row in rows], support.classes[rows])


def head_logits(vectors: Tensor, head: Tensor) -> Tensor:
    """`head` is (classes, width + 1), with the biases last."""
    return nn.functional.linear(vectors, head[:, :-1], head[:, -1])


def pace(step: int, steps: int) -> float:
    """The share of the rate: up in a line over the warm-up, and then down."""
    warmup = max(1.0, WARMUP * steps)
    return min((step + 1) / warmup, (steps - step) / max(1.0, steps - warmup), 1.0)


@contextmanager
def practising(encoder: nn.Module, generator: torch.Generator) -> Iterator[None]:
    """With gradients and the encoder's dropout, which draws from `generator`'s seed."""
    was_training, device = encoder.training, next(encoder.parameters()).device
    with torch.enable_grad(), torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(generator.initial_seed())
        try:
            encoder.train()
            yield
        finally:
            encoder.train(was_training)
