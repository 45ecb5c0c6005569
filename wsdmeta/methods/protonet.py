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
        return self._loss(episodes, self._embed_once(episodes))

    def loss_of(self, episodes: Sequence[Episode], vectors: Tensor) -> Tensor:
        """As `loss`, given the vector of each episode's support and query, in that order."""
        examples = [x for e in episodes for x in e.support + e.query]
        return self._loss(episodes, _lookup(examples, self._scaled(vectors)))

    def _loss(self, episodes: Sequence[Episode], embed: Embed) -> Tensor:
        if self.settings.leave_one_out:
            return self._leave_one_out_loss(episodes, embed)
        return torch.cat([self._query_losses(episode, embed) for episode in episodes]).mean()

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

    def _leave_one_out_loss(self, episodes: Sequence[Episode], embed: Embed) -> Tensor:
        """Every example is a query against the rest of its episode: more signal for each encoding.

        All the episodes are scored together, each example against only its own episode's classes.
        """
        owned = [(n, x) for n, e in enumerate(episodes) for x in e.support + e.query]
        numbers: dict[tuple[int, str | None], int] = {}
        indices = [numbers.setdefault((n, x.label), len(numbers)) for n, x in owned]
        classes = torch.tensor(indices, device=self.device)
        owners = torch.tensor([n for n, _ in numbers], device=self.device)
        vectors = embed([example for _, example in owned])
        members = one_hot(classes).to(vectors)
        sums = (members[:, :, None] * vectors[:, None]).sum(0)
        counts = members.sum(0)
        logits = self._logits(vectors, sums / counts[:, None])
        others = counts[classes] - 1
        own_centres = (sums[classes] - vectors) / others.clamp(min=1)[:, None]
        logits = logits.scatter(1, classes[:, None], self._logits(vectors, own_centres[:, None]))
        logits = logits.masked_fill(owners[classes, None] != owners, -torch.inf)
        return cross_entropy(logits[others > 0], classes[others > 0])

    def _embed(self, examples: Sequence[Example]) -> Tensor:
        return self._scaled(self.encoder.encode(examples))

    def _scaled(self, vectors: Tensor) -> Tensor:
        return normalize(vectors, dim=-1) if self.settings.distance == "cosine" else vectors

    def _embed_once(self, episodes: Sequence[Episode]) -> Embed:
        """Encode all the episodes together, and return a lookup."""
        examples = list(dict.fromkeys(x for e in episodes for x in e.support + e.query))
        return _lookup(examples, self._embed(examples))


def _lookup(examples: Sequence[Example], vectors: Tensor) -> Embed:
    rows = {example: row for row, example in enumerate(examples)}
    return lambda wanted: vectors[[rows[example] for example in wanted]]
