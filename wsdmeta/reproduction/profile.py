"""A profile: which cells a reproduction has, and the recipe of each. See docs/reproducing.md."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import field
from msgspec.structs import replace

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.spec.kinds import convert_holder
from wsdmeta.spec.settings import Count, NotNegative, Settings, Whole, convert
from wsdmeta.system.files import AnyPath
from wsdmeta.training.recipe import Recipe, located, read_toml

FORMAT_VERSION = 1
FOLDER = Path(__file__).parent / "profiles"
REMEDY = 'See "Profiles" in docs/reproducing.md for the keys and their values.'
TABLES = ("encoder", "method", "data", "training")
MERGED = ("encoders", "methods", "tasks", "trained_as", "costs")
MOST_SEEDS = 100
Table = dict[str, Any]


class Cost(Settings, frozen=True, kw_only=True):
    """Seconds on one core: for one pass there and back, more for each example, and once for all."""

    per_pass: NotNegative
    per_example: NotNegative
    once: NotNegative = 0.0


class Rule(Settings, frozen=True, kw_only=True):
    """Recipe keys for some cells. A later rule overrides an earlier one, key by key."""

    encoders: list[str] | None = None
    methods: list[str] | None = None
    sizes: list[Count] | None = None
    tasks: list[str] | None = None
    skip: bool | None = None
    encoder: Table = field(default_factory=dict)
    method: Table = field(default_factory=dict)
    data: Table = field(default_factory=dict)
    training: Table = field(default_factory=dict)


class Profile(Settings, frozen=True, kw_only=True):
    """`encoders`, `methods` and `tasks` give each name's title. The last four are for LEOPARD."""

    format_version: int = FORMAT_VERSION
    extends: str | None = None
    path: str = ""
    notes: list[str] = field(default_factory=list)
    standins: bool = False
    sizes: list[Count] = field(default_factory=list)
    seeds: list[Whole] = field(default_factory=list)
    test_episodes: Count | None = None
    encoders: dict[str, str] = field(default_factory=dict)
    methods: dict[str, str] = field(default_factory=dict)
    costs: dict[str, Cost] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)
    tasks: dict[str, str] = field(default_factory=dict)
    samples: list[Whole] = field(default_factory=list)
    test_examples: Count | None = None
    trained_as: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return Path(self.path).stem

    def reported(self, encoder: str) -> str:
        """A stand-in never carries the real encoder's name."""
        return f"{encoder}-standin" if self.standins else encoder


@dataclass(frozen=True)
class Choice:
    """What the user asked for. An empty list means all that the profile has."""

    encoders: Sequence[str]
    methods: Sequence[str]
    sizes: Sequence[int]
    seeds: Sequence[int]
    bases: Mapping[str, str]
    overlap: bool


class Key(NamedTuple):
    encoder: str
    method: str
    size: int
    seed: int

    def __str__(self) -> str:
        return f"{self.encoder}_{self.method}_size{self.size}_seed{self.seed}"


@dataclass(frozen=True)
class Cell:
    """`encoder` is the profile's name, and `key` has the one to report."""

    key: Key
    encoder: str
    recipe: Recipe


def read_profile(name: AnyPath, folder: Path = FOLDER, within: tuple[Path, ...] = ()) -> Profile:
    """`folder` holds the profiles that go by a name."""
    names = sorted(file.stem for file in folder.glob("*.toml"))
    path = (within[-1].parent if within else Path()) / name
    if name in names:
        path = folder / f"{name}.toml"
    elif not path.is_file():
        remedy = f"Use {', '.join(names)} or a TOML file."
        raise WsdmetaError(f"there is no profile {quoted(os.fspath(name))}.", remedy)
    if path.resolve() in within:
        raise WsdmetaError("this profile extends itself.", REMEDY, path)
    values, source = read_toml(path, FORMAT_VERSION, REMEDY)
    profile = replace(convert(values, Profile, path, source, REMEDY), path=str(path))
    if profile.extends:
        parent = read_profile(profile.extends, folder, (*within, path.resolve()))
        profile = replace(
            parent,
            **{key: getattr(profile, key) for key in values.keys() | {"path"}}
            | {"rules": parent.rules + profile.rules}
            | {key: getattr(parent, key) | getattr(profile, key) for key in MERGED},
        )
    for name in (*profile.encoders, *profile.methods, *profile.tasks):
        if not name.replace("-", "").replace("_", "").isalnum():
            raise WsdmetaError(f"{quoted(name)} is not letters, digits and hyphens.", REMEDY, path)
    for rule in profile.rules:
        chosen("encoder", rule.encoders or (), profile.encoders, path)
        chosen("method", rule.methods or (), profile.methods, path)
        chosen("task", rule.tasks or (), profile.tasks, path)
    chosen("method", [*profile.trained_as, *profile.trained_as.values()], profile.methods, path)
    return profile


def cells(profile: Profile, choice: Choice) -> Iterator[Cell]:
    chosen("encoder", list(choice.bases), profile.encoders)
    sizes, seeds = sorted({*choice.sizes} or profile.sizes), {*choice.seeds} or profile.seeds
    if any(size < 4 or size % 4 for size in sizes):
        raise WsdmetaError("a support size must be a multiple of 4.", "Use 4, 8, 16 or 32.")
    if len(seeds) > MOST_SEEDS or not all(0 <= seed < 1 << 32 for seed in seeds):
        raise WsdmetaError("cannot run these seeds.", f"Use up to {MOST_SEEDS}, from 0 to 2³² - 1.")
    encoders = chosen("encoder", choice.encoders, profile.encoders)
    methods = chosen("method", choice.methods, profile.methods)
    for seed, encoder, size, method in product(sorted(seeds), encoders, sizes, methods):
        if recipe := _recipe(profile, choice, Key(encoder, method, size, seed)):
            yield Cell(Key(profile.reported(encoder), method, size, seed), encoder, recipe)


def chosen(
    what: str, wanted: Sequence[str], known: Mapping[str, str], place: str | Path = ""
) -> list[str]:
    for name in wanted:
        if name not in known:
            remedy = f"Use {', '.join(known)}."
            raise WsdmetaError(f"there is no {what} {quoted(name)}.", remedy, place)
    return [name for name in known if name in wanted or not wanted]


def _recipe(profile: Profile, choice: Choice, key: Key) -> Recipe | None:
    changes: dict[str, Any] = {"seed": key.seed, "data": {"support_size": key.size}}
    if choice.overlap:
        changes["data"]["overlap"] = True
    if given := choice.bases.get(key.encoder):
        changes["encoder"] = {"base": given}
    return recipe_for(profile, changes, encoders=key.encoder, methods=key.method, sizes=key.size)


def recipe_for(profile: Profile, changes: Table, **place: str | int | None) -> Recipe | None:
    """By the rules whose lists hold `place`, and then the user's `changes`. None if skipped."""
    tables: dict[str, Table] = {name: {} for name in TABLES}
    skip = False
    for rule in profile.rules:
        lists = {axis: getattr(rule, axis) for axis in ("encoders", "methods", "sizes", "tasks")}
        if all(names is None or place.get(axis) in names for axis, names in lists.items()):
            skip = skip if rule.skip is None else rule.skip
            tables = {name: table | getattr(rule, name) for name, table in tables.items()}
    if skip:
        return None
    path, given = Path(profile.path), changes.get("encoder", {}).get("base")
    if given and given != tables["encoder"].get("base"):
        tables["encoder"].pop("revision", None)
    values = changes | {name: table | changes.get(name, {}) for name, table in tables.items()}
    recipe = convert_holder(values, Recipe, path, "", REMEDY)
    return located(recipe, Path() if given else path.parent) if recipe.encoder.base else recipe
