"""Train readers to imitate their teachers. See "Distillation" in docs/recipes.md."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity, normalize

from wsdmeta.encoders.batches import padding_id
from wsdmeta.encoders.readers import ReaderEncoder
from wsdmeta.example import Episode
from wsdmeta.methods.protonet import ProtoNet
from wsdmeta.training.curriculum import Curriculum
from wsdmeta.training.distillation_data import (
    NO_WORD,
    TextSampler,
    Windows,
    as_tensors,
    cut_windows,
)
from wsdmeta.training.recipe import Recipe
from wsdmeta.training.teachers import TargetTeacher, TopicTeacher

TARGETS_A_WINDOW = 8
"""A further target costs the teacher nothing, and a reader little."""
CONTRAST_SCALE = 15
"""Multiplies cosines before the softmax, as in the ProtoNets that we train."""
EPISODE_TARGET_WEIGHT = 3
"""An episode's target is an ambiguous word or an acronym, so it matters more than a random one."""
CENTRE_WINDOWS = 1000
"""The mean topic is taken over at least so many windows."""


@dataclass(frozen=True)
class Batch:
    """A step's episodes, and the windows of their examples and of its unlabelled texts."""

    episodes: list[Episode]
    windows: list[Windows]


@dataclass
class Distillation:
    """The objective of a student, whose targets learn from a teacher, from labels or from both."""

    recipe: Recipe
    method: ProtoNet
    curriculum: Curriculum
    texts: TextSampler
    target_teacher: TargetTeacher | None
    topic_teacher: TopicTeacher

    def __post_init__(self) -> None:
        assert self.recipe.distillation
        assert isinstance(self.method.encoder, ReaderEncoder)
        self.settings = self.recipe.distillation
        self.student = self.method.encoder
        self.mean_topic = self._mean_topic()

    def draw(self, rng: Random, step: int) -> Batch:
        episodes = self.curriculum.sample_step(rng, step, self.recipe.training.episodes_per_step)
        texts = [self.texts(rng) for _ in range(self.settings.texts_per_step)]
        targets = TARGETS_A_WINDOW if self.target_teacher else 1
        windows = cut_windows(episodes, texts, self.student.windower, targets, rng)
        padding = padding_id(self.student.model)
        return Batch(episodes, as_tensors(windows, padding, self.method.device))

    def updates(self, batch: Batch) -> list[Batch]:
        return [batch]

    def losses(self, batch: Batch, precision: torch.autocast) -> Iterator[Tensor]:
        network = self.student.network
        groups = [windows.to(self.method.device) for windows in batch.windows]
        found, found_topics, wanted, wanted_topics = [], [], [], []
        for windows in groups:
            with precision:
                states = network.full_layers(windows.ids, windows.mask)
                targets, topics = network.read(states, windows.targets, windows.mask)
            found.append(targets.float())
            found_topics.append(topics.float())
            if self.target_teacher:
                wanted.append(self.target_teacher.read(windows, states))
            wanted_topics.append(self.topic_teacher.read(windows))
        topics = torch.cat(found_topics)
        # All topics share a large common part, which would hide how they differ.
        centred = torch.cat(wanted_topics) - self.mean_topic
        loss = self.settings.topic_loss * (1 - cosine_similarity(topics, centred, dim=-1)).mean()
        if self.target_teacher:
            loss = loss + self._imitation_loss(groups, found, wanted)
        if self.settings.label_loss:
            vectors = torch.cat([targets[:, 0] for targets in found])
            order = torch.cat([windows.numbers for windows in groups]).argsort()
            label_loss = self.method.loss_of(batch.episodes, vectors[order])
            loss = loss + self.settings.label_loss * label_loss
        yield loss

    def _imitation_loss(
        self, groups: Sequence[Windows], found: Sequence[Tensor], wanted: Sequence[Tensor]
    ) -> Tensor:
        """The weighted mean, over all the targets, of how far each is from the teacher's."""
        words = torch.cat([windows.words.flatten() for windows in groups])
        own_weight = 0 if self.settings.label_loss else EPISODE_TARGET_WEIGHT
        weights = torch.cat([_target_weights(windows, own_weight).flatten() for windows in groups])
        students = torch.cat([vectors.flatten(0, 1) for vectors in found])
        teachers = torch.cat([vectors.flatten(0, 1) for vectors in wanted])
        losses = 1 - cosine_similarity(students, teachers, dim=-1)
        losses = losses + self.settings.contrast * contrast(students, teachers, words)
        return (weights * losses).sum() / weights.sum().clamp(min=1)

    def _mean_topic(self) -> Tensor:
        rng = Random(0)
        topics: list[Tensor] = []
        step = 0
        while len(topics) < CENTRE_WINDOWS:
            for windows in self.draw(rng, step).windows:
                topics += self.topic_teacher.read(windows.to(self.method.device))
            step += 1
        return torch.stack(topics).mean(0)


def _target_weights(windows: Windows, episode_weight: float) -> Tensor:
    """How much each place for a target counts: (windows, targets)."""
    weights = (windows.words != NO_WORD).float()
    weights[:, 0] *= torch.where(windows.from_episode, episode_weight, 1)
    return weights


def contrast(found: Tensor, wanted: Tensor, words: Tensor) -> Tensor:
    """How differently the student ranks each target's likeness to other uses of the same word.

    Most of a vector says which word it is, and only a little says which sense. This
    Kullback-Leibler divergence looks at the sense alone.

    Args:
        found, wanted: (targets, width)
        words: (targets,), a number that one word's uses share
    """
    rivals = (words[:, None] == words).fill_diagonal_(False)

    def log_probabilities(vectors: Tensor) -> Tensor:
        units = normalize(vectors, dim=-1)
        # A finite filler keeps the softmax defined for a word that has no other use.
        return (CONTRAST_SCALE * units @ units.T).masked_fill(~rivals, -1e4).log_softmax(-1)

    teacher = log_probabilities(wanted)
    return (teacher.exp() * (teacher - log_probabilities(found))).sum(-1)
