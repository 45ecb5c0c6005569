"""A DataFrame or a Series, of pandas or Polars, read as rows. Neither library is imported."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, Protocol, runtime_checkable

from wsdmeta.errors import WsdmetaError, quoted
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


class FrameFile(str):
    """Goes wherever a file's path does, as "-" does for standard input.

    As a string, it is the name that messages give it. A row's line is its position, from 1.
    """

    frame: Frame

    @classmethod
    def of(cls, frame: Frame) -> "FrameFile":
        file = cls(f"<{type(frame).__name__}>")
        file.frame = frame
        return file

    def rows(self) -> Iterator[Row]:
        columns = self._columns()
        for number, cells in enumerate(zip(*columns.values(), strict=True), 1):
            fields = dict(zip(columns, map(_json_value, cells), strict=True))
            yield Row(number, fields, file=self)

    def _columns(self) -> dict[str, list[Any]]:
        """A Series is a column of texts, whatever its name."""
        if isinstance(self.frame, Series):
            return {"text": self.frame.to_list()}
        columns = {}
        for name in self.frame.columns:
            column = self.frame[name]
            if not isinstance(column, Series):
                cause = f"two columns are headed {quoted(str(name))}."
                raise WsdmetaError(cause, "Rename one of them.", self)
            columns[str(name)] = column.to_list()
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
