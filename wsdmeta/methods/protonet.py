"""Prototypical networks (Snell et al. 2017): a class is the mean of its examples."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize, one_hot

from wsdmeta.encoders.base import Encoder
from wsdmeta.example import Episode, Example
from wsdmeta.methods.base import Classifier, Method, class_means, number_classes
from wsdmeta.spec.settings import ProtoNetSettings

Embed = Callable[[Sequence[Example]], Tensor]


class ProtoNet(Method):
    def __init__(self, encoder: Encoder, settings: ProtoNetSettings) -> None:
        super().__init__(encoder, settings)
        self.settings: ProtoNetSettings = settings

    def adapt(self, support: Sequence[Example]) -> Classifier:
        with torch.no_grad():
            return self._classifier(support, self._embed)

    def loss(self, episodes: Sequence[Episode]) -> Tensor:
        embed = self._embed_once(episodes)
        each = self._leave_one_out_losses if self.settings.leave_one_out else self._query_losses
        return torch.cat([each(episode, embed) for episode in episodes]).mean()

    @torch.no_grad()
    def predict(self, episodes: Sequence[Episode]) -> list[list[str]]:
        embed = self._embed_once(episodes)
        return [self._classifier(e.support, embed).predict(e.query) for e in episodes]

    def _classifier(self, support: Sequence[Example], embed: Embed) -> Classifier:
        labels, classes = number_classes(support, self.device)
        centres = class_means(embed(support), classes)
        return Classifier(labels, lambda query: self._logits(embed(query), centres))

    def _logits(self, vectors: Tensor, centres: Tensor) -> Tensor:
        """From (examples, width) and ([examples,] classes, width) to (examples, classes)."""
        if self.settings.distance == "cosine":
            similarity = (vectors[:, None] * normalize(centres, dim=-1)).sum(-1)
        else:
            similarity = -(vectors[:, None] - centres).square().sum(-1)
        return self.settings.scale * similarity

    def _query_losses(self, episode: Episode, embed: Embed) -> Tensor:
        return self._classifier(episode.support, embed).losses(episode.query)

    def _leave_one_out_losses(self, episode: Episode, embed: Embed) -> Tensor:
        """Every example is a query against the others: more signal for the same encoding."""
        examples = episode.support + episode.query
        vectors = embed(examples)
        _, classes = number_classes(examples, self.device)
        members = one_hot(classes).to(vectors)
        sums = members.T @ vectors - members[:, :, None] * vectors[:, None]
        counts = members.sum(0) - members
        logits = self._logits(vectors, sums / counts.clamp(min=1)[:, :, None])
        has_company = (counts * members).sum(-1) > 0
        return cross_entropy(logits[has_company], classes[has_company], reduction="none")

    def _embed(self, examples: Sequence[Example]) -> Tensor:
        vectors = self.encoder.encode(examples)
        return normalize(vectors, dim=-1) if self.settings.distance == "cosine" else vectors

    def _embed_once(self, episodes: Sequence[Episode]) -> Embed:
        """Encode all the episodes together, and return a lookup."""
        examples = list(dict.fromkeys(x for e in episodes for x in e.support + e.query))
        vectors, rows = self._embed(examples), {x: row for row, x in enumerate(examples)}
        return lambda wanted: vectors[[rows[example] for example in wanted]]
