"""The NE-Baseline: train one softmax over every training sense, then fine-tune a new head."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from wsdmeta.encoders.base import Encoder, Features, seeded
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Episode, Example
from wsdmeta.methods.inner_loop import Head, InnerLoopSettings
from wsdmeta.methods.maml import Maml
from wsdmeta.spec.settings import Positive


class NonEpisodicSettings(InnerLoopSettings, frozen=True, kw_only=True):
    """What makes it the authors' procedure.

    Attributes:
        by_episode: the softmax covers only an episode's senses, and an episode makes two updates:
            one on its support, and then one on its query.
        head_bound: a sense's weights start uniform within this of 0, and its bias at 0.
    """

    by_episode: bool = False
    head_bound: Positive | None = None


class NonEpisodic(Maml):
    one_at_a_time = False
    adapts_in_training = False

    def __init__(self, encoder: Encoder, settings: NonEpisodicSettings) -> None:
        super().__init__(encoder, settings)
        self.settings: NonEpisodicSettings = settings

    def begin(self, labels: Sequence[str], seed: int) -> None:
        if not labels:
            raise WsdmetaError(
                "the nonepisodic method needs a fixed set of training senses.",
                "Give the recipe's [data] a support_size or a folder of episodes.",
            )
        self.classes = {label: number for number, label in enumerate(labels)}
        with seeded(seed):
            self.softmax = nn.Linear(self.encoder.width, len(labels))
            if bound := self.settings.head_bound:
                nn.init.uniform_(self.softmax.weight, -bound, bound)
                nn.init.zeros_(self.softmax.bias)
        self.softmax.to(self.device)

    def updates(self, episodes: Sequence[Episode]) -> list[Sequence[Episode]]:
        if not self.settings.by_episode:
            return [episodes]
        return [[replace(episode, query=episode.support) for episode in episodes], episodes]

    def loss(self, episodes: Sequence[Episode]) -> Tensor:
        """Episodes are only a source of mini-batches."""
        if self.settings.by_episode:
            return self._loss_among_own_senses(episodes)
        batch = [example for episode in episodes for example in episode.support + episode.query]
        return cross_entropy(self.softmax(self.encoder.encode(batch)), self._classes_of(batch))

    def _loss_among_own_senses(self, episodes: Sequence[Episode]) -> Tensor:
        batch = [example for episode in episodes for example in episode.query]
        logits = self.softmax(self.encoder.encode(batch))
        absent = torch.ones_like(logits, dtype=torch.bool)
        by_episode = absent.split([len(episode.query) for episode in episodes])
        for rows, episode in zip(by_episode, episodes, strict=True):
            rows[:, self._classes_of(episode.support)] = False
        return cross_entropy(logits.masked_fill(absent, -torch.inf), self._classes_of(batch))

    def _classes_of(self, examples: Sequence[Example]) -> Tensor:
        return torch.tensor([self.classes[str(x.label)] for x in examples], device=self.device)

    def first_head(
        self, support: Sequence[Features], classes: Tensor, generator: torch.Generator
    ) -> Head:
        """A new sense's row is as it would be in the trained softmax, had no episode touched it."""
        head = super().first_head(support, classes, generator)
        if bound := self.settings.head_bound:
            return Head(head.weight * bound * self.encoder.width**0.5, torch.zeros_like(head.bias))
        return head

    def own_state(self) -> dict[str, Tensor]:
        """The softmax over the training senses is not kept, since adapting makes a new head."""
        return {name: t for name, t in super().own_state().items() if name.startswith("encoder.")}
