"""A row with the uses in it, which is what every command gets of a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from wsdmeta.errors import where
from wsdmeta.formats.roles import find_field
from wsdmeta.formats.rows import Row
from wsdmeta.formats.tables.kwic import is_ours

# What our readers add to a row of a format that has no columns of its own.
OUR_FIELDS = ("line", "conllu", "ann", "webanno", "tagged", "instances")
T = TypeVar("T", covariant=True)


@dataclass(frozen=True, slots=True)
class Citation:
    """Where a reader can look a use up. `line_label` says what `line` counts, as in `Row`."""

    file: str
    line: int
    line_label: str

    def __str__(self) -> str:
        return where(self.file, self.line, self.line_label)


@dataclass(frozen=True, slots=True)
class Passage(Generic[T]):
    """A paragraph, a line or a table's row, with its uses in order. A row that failed has none.

    A use is an `Occurrence` if it has only been found, a `Target` if it waits for a sense, and
    then a `Prediction`.
    """

    row: Row
    text: str = ""
    uses: Sequence[T] = ()
    has_text: bool = True

    def cite(self, offset: int = 0) -> Citation:
        """The source of this character. A line of our own concordance says where it came from."""
        row = self.row
        if is_ours(row.fields) and (line := str(row.fields["line"])).isdecimal():
            label = "page" if str(row.fields.get("page")) == line else "line"
            return Citation(row.unguarded(str(row.fields["file"])), int(line), label)
        return Citation(row.file, row.line_at(offset), row.line_label)

    @property
    def columns(self) -> dict[str, Any]:
        """The fields that hold neither its text nor its place. A hit's contexts stay."""
        row = self.row
        left_out = {find_field(row.fields, "text", row.named)}
        if row.markup.hit:
            left_out = {"file", "line", "word", "sentence"} if is_ours(row.fields) else set()
        elif not row.stands_alone:
            left_out.update(OUR_FIELDS)
        return {name: value for name, value in row.fields.items() if name not in left_out}

    @property
    def cells(self) -> dict[str, str]:
        """Each single value of `columns` as text. One in an object is named as in `meta.year`."""
        values: dict[str, Any] = {}
        for name, value in self.columns.items():
            if isinstance(value, dict):
                values |= {f"{name}.{key}": inner for key, inner in value.items()}
            else:
                values[name] = value
            # Sketch Engine joins a line's metadata with commas.
            if name == "Reference" and isinstance(value, str) and "," in value:
                values |= {f"{name} {n}": part for n, part in enumerate(value.split(","), 1)}
        return {
            name: "" if value is None else str(value)
            for name, value in values.items()
            if not isinstance(value, dict | list)
        }
