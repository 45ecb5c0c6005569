"""Merged cells, kept as ranges. openpyxl would make an object of every cell that a range covers."""

import re
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

# In a sheet's XML, no cell's text has a "<".
MERGE_TAG = re.compile(
    rb"""<(?:\w+:)?mergeCell\s+ref=["']([^"']*)["']\s*(?:/|></(?:\w+:)?mergeCell)>"""
)
CHUNK_BYTES = 1 << 20
LONGEST_TAG = 200

Cells = dict[int, str]
"""The cells of a row that are not empty, by column from 1."""


class Merge(NamedTuple):
    """A range of cells that is shown as one. Its value is that of its top left cell."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, reference: str) -> "Merge":
        from openpyxl.worksheet.cell_range import CellRange

        cells = CellRange(reference)
        return cls(cells.min_row, cells.min_col, cells.max_row, cells.max_col)

    @property
    def reference(self) -> str:
        from openpyxl.utils import get_column_letter as letter

        return f"{letter(self.left)}{self.top}:{letter(self.right)}{self.bottom}"

    def covers(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right


def read_merges(xml: IO[bytes]) -> list[Merge]:
    """The ranges in a sheet's XML, from the top. They follow the rows, so this reads it all."""
    references = set()
    chunk = b""
    while more := xml.read(CHUNK_BYTES):
        chunk = chunk[-LONGEST_TAG:] + more
        if b"mergeCell" in chunk:
            references.update(MERGE_TAG.findall(chunk))
    return sorted(Merge.of(reference.decode()) for reference in references)


def as_shown(
    rows: Iterable[tuple[int, Cells]], merges: Iterable[Merge]
) -> Iterator[tuple[int, Cells]]:
    """Give a range's value to each of its rows, in its first column, and drop what it hides.

    A row that has nothing of its own is left out.
    """
    waiting = sorted(merges, reverse=True)
    values: dict[Merge, str] = {}
    for line, cells in rows:
        values = {merge: value for merge, value in values.items() if merge.bottom >= line}
        starting = set()
        while waiting and waiting[-1].top <= line:
            merge = waiting.pop()
            values[merge] = cells.get(merge.left, "") if merge.top == line else ""
            if merge.top == line and values[merge]:
                starting.add(merge)
        own = {
            column: text
            for column, text in cells.items()
            if not any(merge.covers(line, column) for merge in values)
        }
        if own or starting:
            shared = {m.left: value for m, value in values.items() if value and m.bottom >= line}
            yield line, own | shared
