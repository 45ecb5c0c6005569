"""Concordances, whether ours, Sketch Engine's or AntConc's: a hit between two contexts."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass

from wsdmeta.formats.formulas import without_guard
from wsdmeta.formats.rows import Row, find_field

OUR_COLUMNS = ("file", "line", "word", "left", "hit", "right", "sentence")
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
        if is_ours(row.fields):
            return join_if_ours(row)
        left = _plain(row.fields[self.left])
        hit = _plain(row.fields[self.hit])
        right = _plain(row.fields[self.right]) if self.right else ""
        row.passage = " ".join(part for part in (left, hit, right) if part)
        if self.right is None and (word := FIRST_WORD.match(hit)):
            hit = word[0]
        start = len(left) + 1 if left else 0
        row.hit = start, start + len(hit)
        return row


def is_ours(names: Container[str]) -> bool:
    """Whether these are the columns of a concordance that we wrote."""
    return "hit" in names and all(name in names for name in OUR_COLUMNS)


def join_if_ours(row: Row) -> Row:
    """Give a row of our own concordance its passage, spaced as its `sentence` shows."""
    if row.hit or not is_ours(row.fields):
        return row
    cells = (row.fields[name] for name in ("left", "hit", "right", "sentence"))
    left, hit, right, sentence = (without_guard("" if c is None else str(c)).strip() for c in cells)
    if left and not _is_unspaced(left[-1], hit, sentence):
        left += " "
    if right and not _is_unspaced(hit, right[0], sentence):
        right = f" {right}"
    row.passage = left + hit + right
    row.hit = len(left), len(left) + len(hit)
    return row


def _is_unspaced(first: str, second: str, sentence: str) -> bool:
    return first + second in sentence and f"{first} {second}" not in sentence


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
