"""Fine-tuning in mini-batches at test time, which LEOPARD and its baselines share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

import msgspec
import torch
from torch import Tensor, nn

from wsdmeta.encoders.base import Features
from wsdmeta.spec.settings import Count, Settings, Whole

WARMUP = 0.1


class Stage(Settings, frozen=True, kw_only=True):
    """How to fine-tune on a support of a given size.

    Attributes:
        shots: the stage serves supports with up to this many examples a class.
        steps: how many steps to take for each class.
        batch: how many examples of each class a step sees.
    """

    shots: Count
    steps: Whole
    batch: Count


Stages = Annotated[tuple[Stage, ...], msgspec.Meta(min_length=1)]


@dataclass(frozen=True)
class Batch:
    features: Sequence[Features]
    classes: Tensor


def plan(stages: Sequence[Stage], classes: Tensor) -> tuple[int, int]:
    """How many steps to take on a support, and how many examples of each class a batch has."""
    count = int(classes.max()) + 1
    stage = next((s for s in stages if len(classes) <= s.shots * count), stages[-1])
    return stage.steps * count, stage.batch


def batches(support: Batch, each: int, generator: torch.Generator) -> Iterator[Batch]:
    """An endless stream of batches, with up to `each` examples of every class.

    No example comes again until its class has no new one left.
    """

    def shuffled_parts(rows: Tensor) -> Iterator[list[int]]:
        while True:
            shuffled = rows[torch.randperm(len(rows), generator=generator)]
            yield from (part.tolist() for part in shuffled.split(each))

    classes = support.classes.cpu()
    streams = [shuffled_parts((classes == number).nonzero()[:, 0]) for number in classes.unique()]
    while True:
        rows = [row for stream in streams for row in next(stream)]
        yield Batch([support.features[row] for row in rows], support.classes[rows])


def head_logits(vectors: Tensor, head: Tensor) -> Tensor:
    """Apply a linear `head` of shape (classes, width + 1), whose last column is the biases."""
    return nn.functional.linear(vectors, head[:, :-1], head[:, -1])


def rate_share(step: int, steps: int) -> float:
    """The share of the rate to use at `step`: it rises linearly over the warm-up, then falls."""
    warmup = max(1.0, WARMUP * steps)
    return min((step + 1) / warmup, (steps - step) / max(1.0, steps - warmup), 1.0)
