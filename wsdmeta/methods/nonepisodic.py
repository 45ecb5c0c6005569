"""The NE-Baseline: train one softmax over every training sense, then fine-tune a new head."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from wsdmeta.encoders.base import seeded
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Episode
from wsdmeta.methods.maml import Maml


class NonEpisodic(Maml):
    one_at_a_time = False
    adapts_in_training = False

    def begin(self, labels: Sequence[str], seed: int) -> None:
        if not labels:
            raise WsdmetaError(
                "the nonepisodic method needs a fixed set of training senses.",
                "Give the recipe's [data] a support_size or a folder of episodes.",
            )
        self.classes = {label: number for number, label in enumerate(labels)}
        with seeded(seed):
            self.softmax = nn.Linear(self.encoder.width, len(labels)).to(self.device)

    def loss(self, episodes: Sequence[Episode]) -> Tensor:
        """Episodes are only a source of mini-batches."""
        batch = [example for episode in episodes for example in episode.support + episode.query]
        classes = torch.tensor([self.classes[str(x.label)] for x in batch], device=self.device)
        return cross_entropy(self.softmax(self.encoder.encode(batch)), classes)

    def own_state(self) -> dict[str, Tensor]:
        """The softmax over the training senses is not kept, since adapting makes a new head."""
        return {name: t for name, t in super().own_state().items() if name.startswith("encoder.")}
