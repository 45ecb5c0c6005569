"""Concordances, as Sketch Engine and AntConc export them: a hit between two contexts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wsdmeta.formats.rows import Row, find_field

# Such as <s> or <doc id="1">, which Sketch Engine leaves in the contexts.
STRUCTURE_TAG = re.compile(r"""</?[A-Za-z][\w.:-]*(?:\s+[\w.:-]+=(?:"[^"<>]*"|[^\s<>]*))*\s*/?>""")
FILE_NAME = re.compile(r".*\w\.[A-Za-z]\w{0,5}")
FIRST_WORD = re.compile(r"\w+|\S")
NOT_A_NUMBER = re.compile(r"[^\d\s]")
HIT_AND_RIGHT = "Hit and right context"
# AntConc 3 writes no header. These are our headings for the ways in which it lays out a line.
ANTCONC_LAYOUTS = (
    ["Number", "Left", HIT_AND_RIGHT, "File"],
    ["Number", "Left", "Hit", "Right", "File"],
    ["Number", "Left", "", "Hit", "Right", "File"],
)


@dataclass(frozen=True)
class Kwic:
    """The names of a concordance's columns. Without `right`, the hit is its column's first word."""

    left: str
    hit: str
    right: str | None

    def join(self, row: Row) -> Row:
        """Give the row a passage, which the model reads, and leave its cells as they are."""
        left = _plain(row.fields[self.left])
        hit = _plain(row.fields[self.hit])
        right = _plain(row.fields[self.right]) if self.right else ""
        row.passage = " ".join(part for part in (left, hit, right) if part)
        if self.right is None and (word := FIRST_WORD.match(hit)):
            hit = word[0]
        start = len(left) + 1 if left else 0
        row.hit = start, start + len(hit)
        return row


def _plain(cell: str) -> str:
    return " ".join(STRUCTURE_TAG.sub(" ", cell).split())


def columns(headings: Sequence[str]) -> Kwic | None:
    """A concordance's columns, or None if these are not the headings of one."""
    left = find_field(headings, "left")
    hit = find_field(headings, "hit")
    right = find_field(headings, "right")
    if left and hit and right:
        return Kwic(left, hit, right)
    if left and HIT_AND_RIGHT in headings:
        return Kwic(left, HIT_AND_RIGHT, None)
    return None


def antconc_header(sample: Sequence[Sequence[str]]) -> list[str] | None:
    """Headings for these rows if they are AntConc 3's, which have a number and a file's name."""
    rows = [[cell.strip(' "\r\n') for cell in cells] for cells in sample if "".join(cells).strip()]
    for headings in ANTCONC_LAYOUTS:
        file = headings.index("File")
        wide = [cells for cells in rows if len(cells) > file]  # which leaves out any titles
        hits = [row for row in wide if row[0][:1].isdigit() and FILE_NAME.fullmatch(row[file])]
        if hits and len(hits) >= len(wide) / 2 and len(hits) >= len(rows) / 3:
            return _with_further_columns(headings, hits)
    return None


def _with_further_columns(headings: list[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """The headings, and a blank for each further column. The first that has words is the sense."""
    width = max(map(len, rows))
    header = headings + [""] * (width - len(headings))
    for i in range(len(headings), width):
        if any(NOT_A_NUMBER.search(cells[i]) for cells in rows if i < len(cells)):
            header[i] = "sense"
            break
    return header
