"""What every few-shot method offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, one_hot

from wsdmeta.encoders.base import Encoder
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Episode, Example
from wsdmeta.spec.settings import MethodSettings


@dataclass(frozen=True)
class Classifier:
    """What a method learned from one support set, holding whatever weights it adapted.

    Attributes:
        labels: in alphabetical order.
        logits: from examples to (examples, labels)
    """

    labels: tuple[str, ...]
    logits: Callable[[Sequence[Example]], Tensor]

    def predict(self, examples: Sequence[Example]) -> list[str]:
        with torch.no_grad():
            return [self.labels[best] for best in self.logits(examples).argmax(-1).tolist()]

    def losses(self, examples: Sequence[Example]) -> Tensor:
        """The cross-entropy of each labelled example: (examples,)."""
        logits = self.logits(examples)
        gold = [self.labels.index(str(example.label)) for example in examples]
        return cross_entropy(logits, torch.tensor(gold, device=logits.device), reduction="none")


class Method(nn.Module, ABC):
    """A way to learn from a support set. Its parameters are what meta-training changes.

    Attributes:
        one_at_a_time: whether an episode's graph is so large that training should hold only one.
        uses_encoder: False if the method never encodes an example, so that none need be prepared.
    """

    one_at_a_time = False
    uses_encoder = True

    def __init__(self, encoder: Encoder, settings: MethodSettings) -> None:
        super().__init__()
        self.encoder = encoder
        self.settings = settings

    @abstractmethod
    def adapt(self, support: Sequence[Example]) -> Classifier:
        """Learn the support's classes. The method is unchanged, so many tasks can be live."""

    def begin(self, labels: Sequence[str], seed: int) -> None:
        """Called before training, with every label that it may meet if those are known."""

    def updates(self, episodes: Sequence[Episode]) -> list[Sequence[Episode]]:
        """What `loss` is given for each update that a step's episodes make."""
        return [episodes]

    def loss(self, episodes: Sequence[Episode]) -> Tensor:
        """The meta-training loss of one update."""
        cause = f"the {self.settings.kind} method has nothing to train."
        raise WsdmetaError(cause, "Set training.steps = 0, and train into a new folder.")

    def predict(self, episodes: Sequence[Episode]) -> list[list[str]]:
        """The labels given to each episode's query."""
        return [self.adapt(episode.support).predict(episode.query) for episode in episodes]

    @property
    def device(self) -> torch.device:
        return next(chain(self.parameters(), self.buffers())).device

    def trainable(self) -> dict[str, Tensor]:
        return {name: p for name, p in self.named_parameters() if p.requires_grad}

    def own_state(self) -> dict[str, Tensor]:
        """What a checkpoint must hold. The settings restore everything that is frozen."""
        return self.trainable()


def number_classes(
    examples: Sequence[Example], device: torch.device
) -> tuple[tuple[str, ...], Tensor]:
    """The labels in alphabetical order, and each example's index into them: (examples,)."""
    labels = tuple(sorted({str(example.label) for example in examples}))
    return labels, torch.tensor([labels.index(str(x.label)) for x in examples], device=device)


def class_means(vectors: Tensor, classes: Tensor) -> Tensor:
    """From (examples, width) and (examples,), with every class present, to (classes, width)."""
    members = one_hot(classes).to(vectors)
    return members.T @ vectors / members.sum(0)[:, None]
