"""What a step of training minimises. The loop itself is the same for all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Protocol, TypeVar

import torch
from torch import Tensor

from wsdmeta.example import Episode, Example
from wsdmeta.methods.base import Method
from wsdmeta.spec.pieces import Pieces
from wsdmeta.training.curriculum import Curriculum

KEPT_WINDOWS = 1_000_000
Batch = TypeVar("Batch")


class Objective(Protocol[Batch]):
    def draw(self, rng: Random, step: int) -> Batch:
        """The step's data, tokenised. It reads no weights, so another process can draw ahead."""

    def updates(self, batch: Batch) -> list[Batch]:
        """The data of each update that the step makes."""

    def losses(self, batch: Batch, precision: torch.autocast) -> Iterator[Tensor]:
        """An update's loss, in parts. Each is differentiated before the next is computed."""


@dataclass(frozen=True)
class EpisodeBatch:
    episodes: Sequence[Episode]
    windows: dict[Example, Pieces]


class EpisodeObjective:
    """The method's own loss on the curriculum's episodes."""

    def __init__(self, method: Method, curriculum: Curriculum, episodes_per_step: int) -> None:
        self.method = method
        self.curriculum = curriculum
        self.count = episodes_per_step
        self._cut = lru_cache(KEPT_WINDOWS)(method.encoder.cut)

    def draw(self, rng: Random, step: int) -> EpisodeBatch:
        episodes = self.curriculum.sample_step(rng, step, self.count)
        examples = [example for e in episodes for example in e.support + e.query]
        return EpisodeBatch(episodes, {example: self._cut(example) for example in examples})

    def updates(self, batch: EpisodeBatch) -> list[EpisodeBatch]:
        return [EpisodeBatch(own, batch.windows) for own in self.method.updates(batch.episodes)]

    def losses(self, batch: EpisodeBatch, precision: torch.autocast) -> Iterator[Tensor]:
        self.method.encoder.windows = batch.windows
        groups = [batch.episodes]
        if self.method.one_at_a_time:
            groups = [[episode] for episode in batch.episodes]
        for group in groups:
            with precision:
                loss = self.method.loss(group) / len(groups)
            yield loss
