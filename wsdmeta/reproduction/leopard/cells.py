"""Which cells a LEOPARD profile has, and what is kept of each."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from wsdmeta.errors import WsdmetaError
from wsdmeta.reproduction.profile import Profile, chosen, recipe_for
from wsdmeta.reproduction.records import FORMAT_VERSION, portable_settings
from wsdmeta.training.recipe import Recipe

SIZES, SAMPLES = (4, 8, 16), range(10)


class Key(NamedTuple):
    task: str
    method: str
    k: int
    sample: int

    def __str__(self) -> str:
        return f"{self.task}_{self.method}_k{self.k}_sample{self.sample}"


@dataclass(frozen=True)
class Cell:
    """`training` makes the `model` that many cells share, and `recipe` says how this one adapts."""

    key: Key
    model: str
    training: Recipe
    recipe: Recipe

    def digest(self, test_examples: int | None) -> str:
        parts = [
            portable_settings(recipe, test_examples) for recipe in (self.training, self.recipe)
        ]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """See "What it writes" in docs/leopard.md."""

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


def cells(profile: Profile, choice: Choice) -> Iterator[Cell]:
    sizes, samples = {*choice.sizes} or {*profile.sizes}, {*choice.samples} or {*profile.samples}
    if not sizes <= {*SIZES} or not samples <= {*SAMPLES}:
        raise WsdmetaError("there is no such k or sample.", "Use k = 4, 8 or 16, and 0 to 9.")
    changes: dict[str, Any] = {"encoder": {"base": choice.base}} if choice.base else {}

    @cache
    def recipe(method: str, task: str | None = None, k: int | None = None) -> Recipe | None:
        return recipe_for(profile, changes, methods=method, tasks=task, sizes=k)

    methods = chosen("method", choice.methods, profile.methods)
    tasks = chosen("task", choice.tasks, profile.tasks)
    for sample, method, task, k in product(sorted(samples), methods, tasks, sorted(sizes)):
        model = profile.trained_as.get(method, method)
        if own := recipe(method, task, k):
            if not (training := recipe(model)):
                cause = f"{method} is trained as {model}, which is skipped."
                raise WsdmetaError(cause, "Skip both, or neither.", Path(profile.path))
            yield Cell(Key(task, method, k, sample), model, training, own)
