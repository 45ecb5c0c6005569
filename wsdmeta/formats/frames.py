"""A DataFrame or a Series, of pandas or Polars, read as rows. Neither library is imported."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats.json.json_rows import JsonRow
from wsdmeta.formats.rows import Row

MISSING = ("<NA>", "NaT")  # how pandas prints the missing values that are not None or NaN


@runtime_checkable
class DataFrame(Protocol):
    @property
    def columns(self) -> Any: ...

    def to_numpy(self) -> Any: ...

    def __getitem__(self, name: Any) -> Any: ...


@runtime_checkable
class Series(Protocol):
    def to_numpy(self) -> Any: ...

    def to_list(self) -> list[Any]: ...


Frame = DataFrame | Series


@dataclass(frozen=True)
class FrameInput:
    """A frame that rows are read from. A row's line is its position, from 1."""

    frame: Frame

    def __str__(self) -> str:
        """What messages call it."""
        return f"<{type(self.frame).__name__}>"

    def rows(self, *, with_index: bool) -> Iterator[Row]:
        columns = self._columns()
        if with_index:
            columns = {x: cells for x, cells in self._index().items() if x not in columns} | columns
        for number, cells in enumerate(zip(*columns.values(), strict=True), 1):
            yield JsonRow(number, dict(zip(columns, map(_json_value, cells), strict=True)))

    def _columns(self) -> dict[str, list[Any]]:
        """A Series is a column of texts, whatever its name."""
        if isinstance(self.frame, Series):
            return {"text": self.frame.to_list()}
        columns = {}
        for name in self.frame.columns:
            column = self.frame[name]
            if not isinstance(column, Series):
                cause = f"two columns are headed {quoted(str(name))}."
                raise WsdmetaError(cause, "Rename one of them.", str(self))
            columns[str(name)] = column.to_list()
        return columns

    def _index(self) -> dict[str, list[Any]]:
        """A column for each level of pandas' index, unless that only counts the rows."""
        index = getattr(self.frame, "index", None)  # Polars has none
        if index is None or (index.names == [None] and list(index) == list(range(len(index)))):
            return {}
        columns = {}
        for level, name in enumerate(index.names):
            unnamed = "index" if index.nlevels == 1 else f"level_{level}"
            columns[unnamed if name is None else str(name)] = list(index.get_level_values(level))
        return columns


def by_label(series: Any) -> dict[Any, list[Any]]:
    """A Series whose index holds labels, and whose values are texts or lists of them."""
    unlabelled = WsdmetaError(
        "this Series has texts, but no labels.",
        "Pass the whole DataFrame, or put the labels in the index, as strings.",
    )
    if not hasattr(series, "items"):  # Polars has no index
        raise unlabelled
    texts: dict[Any, list[Any]] = defaultdict(list)
    for label, value in series.items():
        is_several = isinstance(value, Iterable) and not isinstance(value, str)
        if not is_several and not isinstance(label, str):  # it is a row's number
            raise unlabelled
        texts[label] += list(value) if is_several else [value]
    return dict(texts)


def _json_value(value: object) -> object:
    """The value as a row of JSON would hold it. A missing one is null, and a date is text."""
    if value is None or isinstance(value, str | int):
        return value
    return json.loads(json.dumps(value, default=_plain), parse_constant=lambda _: None)


def _plain(value: Any) -> object:
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        return value.tolist()
    return None if str(value) in MISSING else str(value)
