"""`results.json`: one record for each finished cell, from which every report is made."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import msgspec
from filelock import FileLock

from wsdmeta.errors import WsdmetaError
from wsdmeta.reproduction.profile import RECIPE_TABLES, Values
from wsdmeta.spec.manifest import check_version
from wsdmeta.system.files import write_text
from wsdmeta.training.recipe import Recipe

FORMAT_VERSION = 2
"""Version 1 said less of its settings than it takes to check them, so it is only read."""
RESULTS = "results.json"
LOCK = ".results.lock"
Setting = tuple[str, str, int]
"""A key without its seed or sample: the encoder or task, the method, and the support's size."""


class CellRecord(Protocol):
    """What both papers' records have."""

    @property
    def key(self) -> tuple[str, str, int, int]: ...

    @property
    def profile(self) -> str: ...

    @property
    def format_version(self) -> int: ...


AnyRecord = TypeVar("AnyRecord", bound=CellRecord)


class Results(Generic[AnyRecord]):
    """The file of records, one to a line, which other processes may be adding to."""

    def __init__(self, folder: Path, kind: type[AnyRecord]) -> None:
        self.path = folder / RESULTS
        self.kind = kind
        self._content = b"[]"
        self._records: dict[Hashable, AnyRecord] = {}

    def read(self) -> dict[Hashable, AnyRecord]:
        """The records by key. The file is parsed only if it has changed."""
        content = self.path.read_bytes() if self.path.exists() else b"[]"
        if content != self._content:
            self._records = {record.key: record for record in self._parse(content)}
            self._content = content
        return self._records

    def add(self, new: Iterable[AnyRecord]) -> None:
        with FileLock(self.path.with_name(LOCK)):
            records = self.read() | {record.key: record for record in new}
            ordered = sorted(records.values(), key=lambda record: record.key)
            text = json_list(msgspec.to_builtins(ordered))
            write_text(self.path, text)
            self._records = records
            self._content = text.encode()

    def _parse(self, content: bytes) -> list[AnyRecord]:
        try:
            values = json.loads(content)
            for value in values:
                check_version(value, FORMAT_VERSION, self.path)
            return [msgspec.convert(value, self.kind) for value in values]
        except (ValueError, TypeError, RecursionError) as error:
            cause = f"these are not the results of this `wsdmeta reproduce` command: {error}."
            remedy = "Restore the file, or use a new --output."
            raise WsdmetaError(cause, remedy, self.path) from error


def json_list(values: Iterable[object]) -> str:
    """A JSON list with one value to a line."""
    return "[\n" + ",\n".join(map(json.dumps, values)) + "\n]\n"


def write_predictions(output: Path, key: Hashable, rows: Iterable[Mapping[str, object]]) -> None:
    """Keep a cell's answer to each test example, so that anyone can check its score."""
    text = "".join(json.dumps(row) + "\n" for row in rows)
    write_text(output / "predictions" / f"{key}.jsonl", text)


def by_setting(records: Iterable[AnyRecord]) -> dict[Setting, list[AnyRecord]]:
    """Group the records that differ only in their seed or sample."""
    groups = defaultdict(list)
    for record in records:
        groups[record.key[:3]].append(record)
    return dict(groups)


def portable_base(base: str) -> str:
    """The name of pretrained weights, without the folders that are this machine's own."""
    return Path(base).name if Path(base).is_absolute() else base


def portable_settings(recipe: Recipe, test: Values) -> dict[str, Any]:
    """What decides a cell's result, with no path that would differ on another machine."""
    settings: dict[str, Any] = msgspec.to_builtins(recipe)
    settings["encoder"]["base"] = portable_base(recipe.encoder.base)
    tables = {name: settings[name] for name in RECIPE_TABLES}
    return tables | {"test": test}


def chosen_settings(recipe: Recipe, test: Values) -> dict[str, Any]:
    """Those that are not at their defaults, so that a new recipe key changes no earlier result."""
    settings = portable_settings(recipe, test)
    for name in RECIPE_TABLES:
        table = getattr(recipe, name)
        for field in msgspec.structs.fields(table):
            if field.name != "kind" and getattr(table, field.name) == field.default:
                del settings[name][field.encode_name]
    return settings
