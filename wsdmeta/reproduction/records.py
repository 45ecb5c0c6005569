"""`results.json`: one record for each finished cell, from which every report is made."""

import json
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import msgspec
from filelock import FileLock

from wsdmeta.errors import WsdmetaError
from wsdmeta.reproduction.profile import Key
from wsdmeta.spec.manifest import check_version
from wsdmeta.system.files import write_text
from wsdmeta.training.recipe import Recipe

FORMAT_VERSION = 1
RESULTS, LOCK = "results.json", ".results.lock"


class Finished(Protocol):
    @property
    def key(self) -> tuple[str, str, int, int]: ...

    @property
    def profile(self) -> str: ...


R = TypeVar("R", bound=Finished)


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """See "What it writes" in docs/reproducing.md."""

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

    @property
    def key(self) -> Key:
        return Key(self.encoder, self.method, self.support_size, self.seed)


def portable_base(base: str) -> str:
    return Path(base).name if Path(base).is_absolute() else base


def portable_settings(recipe: Recipe, test_episodes: int | None) -> dict[str, Any]:
    """What decides a cell's result, with no path that would differ on another machine."""
    settings: dict[str, Any] = msgspec.to_builtins(recipe)
    settings["encoder"]["base"] = portable_base(recipe.encoder.base)
    tables = {name: settings[name] for name in ("encoder", "method", "data", "training")}
    return tables | {"test": {"episodes": test_episodes}}


class Results(Generic[R]):
    """The file, which other processes may be adding to. A record takes one line."""

    def __init__(self, folder: Path, kind: type[R]) -> None:
        self.path, self.kind = folder / RESULTS, kind
        self._bytes = b"[]"
        self._records: dict[Hashable, R] = {}

    def read(self) -> dict[Hashable, R]:
        """It is parsed only if it has changed."""
        if (now := self.path.read_bytes() if self.path.exists() else b"[]") != self._bytes:
            try:
                values = json.loads(now)
                for value in values:
                    check_version(value, FORMAT_VERSION, self.path)
                records = [msgspec.convert(value, self.kind) for value in values]
            except (ValueError, TypeError, RecursionError) as error:
                cause = f"these are not the results of this `wsdmeta reproduce` command: {error}."
                remedy = "Restore the file, or use a new --output."
                raise WsdmetaError(cause, remedy, self.path) from error
            self._bytes, self._records = now, {record.key: record for record in records}
        return self._records

    def add(self, new: Iterable[R]) -> None:
        with FileLock(self.path.with_name(LOCK)):
            records = self.read() | {record.key: record for record in new}
            ordered = sorted(records.values(), key=lambda record: record.key)
            lines = map(json.dumps, msgspec.to_builtins(ordered))
            write_text(self.path, text := "[\n" + ",\n".join(lines) + "\n]\n")
            self._bytes, self._records = text.encode(), records
