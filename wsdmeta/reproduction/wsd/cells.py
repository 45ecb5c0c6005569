"""Which cells a WSD profile has, and what is kept of each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import msgspec

from wsdmeta.errors import WsdmetaError
from wsdmeta.reproduction.profile import Values, chosen, require_known
from wsdmeta.reproduction.records import FORMAT_VERSION
from wsdmeta.reproduction.wsd.profile import SPACY, WsdProfile
from wsdmeta.training.recipe import Recipe

MOST_SEEDS = 100


class Key(NamedTuple):
    encoder: str
    method: str
    size: int
    seed: int

    def __str__(self) -> str:
        return f"{self.encoder}_{self.method}_size{self.size}_seed{self.seed}"


@dataclass(frozen=True)
class Cell:
    """One run. `encoder` is the name in the profile, and `key` has the name in results."""

    key: Key
    encoder: str
    recipe: Recipe


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """A finished cell. See "What it writes" in docs/research/wsd.md."""

    encoder: str
    method: str
    support_size: int
    seed: int
    f1: float
    profile: str
    weights: str
    weights_sha256: str
    best_step: int
    validations: list[tuple[int, float]]
    settings: dict[str, Any]
    versions: dict[str, str]
    compute: dict[str, Any]
    episodes_sha256: str
    episode_f1: list[float]
    episode_senses: list[int]
    format_version: int = FORMAT_VERSION

    def __post_init__(self) -> None:
        if self.encoder == "glove" and self.weights.startswith("spaCy"):  # as it was once stored
            msgspec.structs.force_setattr(self, "encoder", SPACY)

    @property
    def key(self) -> Key:
        return Key(self.encoder, self.method, self.support_size, self.seed)


@dataclass(frozen=True)
class Choice:
    """What the user asked for. An empty list means all that the profile has."""

    encoders: Sequence[str]
    methods: Sequence[str]
    sizes: Sequence[int]
    seeds: Sequence[int]
    bases: Mapping[str, str]
    overlap: bool


def cells(profile: WsdProfile, choice: Choice) -> Iterator[Cell]:
    """The chosen cells that the profile does not skip, a seed at a time."""
    require_known("encoder", choice.bases, profile.encoders)
    sizes = sorted(set(choice.sizes) or profile.sizes)
    seeds = sorted(set(choice.seeds) or profile.seeds)
    if any(size < 4 or size % 4 for size in sizes):
        raise WsdmetaError("a support size must be a multiple of 4.", "Use 4, 8, 16 or 32.")
    if len(seeds) > MOST_SEEDS or not all(0 <= seed < 2**32 for seed in seeds):
        raise WsdmetaError("cannot run these seeds.", f"Use up to {MOST_SEEDS}, from 0 to 2³² - 1.")
    encoders = chosen("encoder", choice.encoders, profile.encoders)
    methods = chosen("method", choice.methods, profile.methods)
    for seed, encoder, size, method in product(seeds, encoders, sizes, methods):
        if seed not in (
            choice.seeds or profile.seeds_at(encoders=encoder, methods=method, sizes=size)
        ):
            continue
        changes: Values = {"seed": seed, "data": {"support_size": size}}
        if choice.overlap:
            changes["data"]["overlap"] = True
        if base := choice.bases.get(encoder):
            changes["encoder"] = {"base": base}
        if recipe := profile.recipe(changes, encoders=encoder, methods=method, sizes=size):
            name = profile.reported_name(encoder, recipe.encoder.base)
            yield Cell(Key(name, method, size, seed), encoder, recipe)
