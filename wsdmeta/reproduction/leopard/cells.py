"""Which cells a LEOPARD profile has, and what is kept of each."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

import msgspec

from wsdmeta.errors import WsdmetaError
from wsdmeta.reproduction.leopard.profile import LeopardProfile
from wsdmeta.reproduction.profile import Values, chosen
from wsdmeta.reproduction.records import FORMAT_VERSION, chosen_settings
from wsdmeta.training.recipe import Recipe

SIZES = (4, 8, 16)
SAMPLES = range(10)


class Key(NamedTuple):
    task: str
    method: str
    k: int
    sample: int

    def __str__(self) -> str:
        return f"{self.task}_{self.method}_k{self.k}_sample{self.sample}"


@dataclass(frozen=True)
class Cell:
    """One test of a method on one sample of a task.

    Attributes:
        model: the name of the trained model, which many cells share.
        training: the recipe that trains that model.
        recipe: the cell's own, whose method settings say how it adapts.
    """

    key: Key
    model: str
    training: Recipe
    recipe: Recipe

    def digest(self, profile: LeopardProfile) -> str:
        """A checksum of all the settings that decide the cell's result."""
        recipes = self.training, self.recipe
        parts = [chosen_settings(recipe, {"episodes": profile.test_examples}) for recipe in recipes]
        if profile.test_in_bfloat16:
            parts.append({"test_in_bfloat16": True})
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """A finished cell. See "What it writes" in docs/research/leopard.md."""

    task: str
    method: str
    k: int
    sample: int
    accuracy: float
    encoder: str
    profile: str
    test_examples: int
    settings_sha256: str
    seconds: float
    format_version: int = FORMAT_VERSION

    @property
    def key(self) -> Key:
        return Key(self.task, self.method, self.k, self.sample)


@dataclass(frozen=True)
class Choice:
    """What the user asked for. An empty list means all that the profile has."""

    tasks: Sequence[str]
    methods: Sequence[str]
    sizes: Sequence[int]
    samples: Sequence[int]
    base: str | None


def cells(profile: LeopardProfile, choice: Choice) -> Iterator[Cell]:
    """The chosen cells that the profile does not skip, a sample at a time."""
    sizes = set(choice.sizes or profile.sizes)
    samples = set(choice.samples or profile.samples)
    if not sizes.issubset(SIZES) or not samples.issubset(SAMPLES):
        raise WsdmetaError("there is no such k or sample.", "Use k = 4, 8 or 16, and 0 to 9.")
    changes: Values = {"encoder": {"base": choice.base}} if choice.base else {}

    @cache
    def recipe(method: str, task: str | None = None, k: int | None = None) -> Recipe | None:
        return profile.recipe(changes, methods=method, tasks=task, sizes=k)

    methods = chosen("method", choice.methods, profile.methods)
    tasks = chosen("task", choice.tasks, profile.tasks)
    for sample, method, task, k in product(sorted(samples), methods, tasks, sorted(sizes)):
        own = recipe(method, task, k)
        if own is None:
            continue
        model = profile.trained_as.get(method, method)
        training = recipe(model)
        if training is None:
            cause = f"{method} is trained as {model}, which is skipped."
            raise WsdmetaError(cause, "Skip both, or neither.", profile.path)
        yield Cell(Key(task, method, k, sample), model, training, own)
