"""A profile: which cells a reproduction has, and the recipe of each. See docs/research/wsd.md.

This is what the two papers' profiles share. Each paper's folder adds its own keys.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from msgspec import field
from msgspec.structs import replace

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.spec.kinds import convert_holder
from wsdmeta.spec.settings import Count, Settings, convert
from wsdmeta.system.files import AnyPath
from wsdmeta.training.recipe import Recipe, located, read_toml

FORMAT_VERSION = 1
FOLDER = Path(__file__).parent / "profiles"
REMEDY = 'See "Profiles" in docs/research/wsd.md for the keys and their values.'
RECIPE_TABLES = ("encoder", "method", "data", "training")
Values = dict[str, Any]


class Rule(Settings, frozen=True, kw_only=True):
    """Recipe keys for some cells. A later rule overrides an earlier one, key by key."""

    methods: list[str] | None = None
    sizes: list[Count] | None = None
    skip: bool | None = None
    encoder: Values = field(default_factory=dict)
    method: Values = field(default_factory=dict)
    data: Values = field(default_factory=dict)
    training: Values = field(default_factory=dict)

    def applies_to(self, place: Mapping[str, str | int | None]) -> bool:
        """Whether each of the rule's lists that `place` names is absent, or holds its value."""
        for name, value in place.items():
            listed = getattr(self, name)
            if listed is not None and value not in listed:
                return False
        return True


class Profile(Settings, frozen=True, kw_only=True):
    """The keys of every profile.

    Attributes:
        folder: holds the profiles that go by a name.
        standins: whether tiny random weights take the place of the pretrained ones.
        test_in_bfloat16: whether tests round their products, on a device that is faster so.
        methods: the title of each, by its name.
    """

    folder: ClassVar[Path]

    format_version: int = FORMAT_VERSION
    extends: str | None = None
    path: str = ""
    notes: list[str] = field(default_factory=list)
    standins: bool = False
    test_in_bfloat16: bool = False
    sizes: list[Count] = field(default_factory=list)
    methods: dict[str, str] = field(default_factory=dict)
    rules: Sequence[Rule] = ()

    @property
    def name(self) -> str:
        return Path(self.path).stem

    def check(self) -> None:
        """Raise if a name is malformed, or is used without being declared."""
        self.check_names("method", self.methods, (rule.methods for rule in self.rules))

    def check_names(
        self, what: str, declared: Mapping[str, str], uses: Iterable[Sequence[str] | None]
    ) -> None:
        for name in declared:  # they become parts of file names
            if not name.replace("-", "").replace("_", "").isalnum():
                cause = f"{quoted(name)} is not letters, digits and hyphens."
                raise WsdmetaError(cause, REMEDY, self.path)
        for names in uses:
            require_known(what, names or (), declared, self.path)

    def recipe(self, changes: Values, **place: str | int | None) -> Recipe | None:
        """The recipe from the rules that apply at `place`, and then the user's `changes`.

        Returns None if the rules skip that place.
        """
        tables: dict[str, Values] = {name: {} for name in RECIPE_TABLES}
        skip = False
        for rule in self.rules:
            if rule.applies_to(place):
                tables = {name: table | getattr(rule, name) for name, table in tables.items()}
                if rule.skip is not None:
                    skip = rule.skip
        if skip:
            return None
        users_base = changes.get("encoder", {}).get("base")
        if users_base and users_base != tables["encoder"].get("base"):
            tables["encoder"].pop("revision", None)  # it belongs to the profile's base
        values = changes | {name: table | changes.get(name, {}) for name, table in tables.items()}
        recipe = convert_holder(values, Recipe, Path(self.path), "", REMEDY)
        if not recipe.encoder.base:
            return recipe
        return located(recipe, Path() if users_base else Path(self.path).parent)


AnyProfile = TypeVar("AnyProfile", bound=Profile)


def read_profile(
    name: AnyPath,
    kind: type[AnyProfile],
    extended_by: tuple[Path, ...] = (),
) -> AnyProfile:
    """Read one of our profiles by its name, or a TOML file, together with any that it extends."""
    path = _find(name, kind.folder, extended_by[-1].parent if extended_by else Path())
    if path.resolve() in extended_by:
        raise WsdmetaError("this profile extends itself.", REMEDY, path)
    values, source = read_toml(path, FORMAT_VERSION, REMEDY)
    profile = convert(values, kind, path, source, REMEDY)
    if profile.extends:
        parent = read_profile(profile.extends, kind, (*extended_by, path.resolve()))
        profile = _extended(parent, {key: getattr(profile, key) for key in values})
    profile = replace(profile, path=str(path))
    profile.check()
    return profile


def _find(name: AnyPath, ours: Path, relative_to: Path) -> Path:
    names = sorted(file.stem for file in ours.glob("*.toml"))
    if name in names:
        return ours / f"{name}.toml"
    if not (relative_to / name).is_file():
        remedy = f"Use {', '.join(names)} or a TOML file."
        raise WsdmetaError(f"there is no profile {quoted(os.fspath(name))}.", remedy)
    return relative_to / name


def _extended(parent: AnyProfile, own: Values) -> AnyProfile:
    """Rules follow the parent's, tables are merged with the parent's, and the rest replace."""
    merged = dict(own)
    for key, value in own.items():
        if key == "rules":
            merged[key] = [*parent.rules, *value]
        elif isinstance(value, dict):
            merged[key] = getattr(parent, key) | value
    return replace(parent, **merged)


def require_known(
    what: str, names: Iterable[str], known: Mapping[str, str], place: str = ""
) -> None:
    for name in names:
        if name not in known:
            remedy = f"Use {', '.join(known)}."
            raise WsdmetaError(f"there is no {what} {quoted(name)}.", remedy, place)


def chosen(what: str, wanted: Sequence[str], known: Mapping[str, str]) -> list[str]:
    """The names that the user asked for, in the profile's order; all of them if none was named."""
    require_known(what, wanted, known)
    return [name for name in known if name in wanted or not wanted]
