"""The concordances that AntConc and CQPweb save with no header, known by what their cells hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.tables.kwic import FIRST_WORD, HIT_AND_RIGHT

Cells = Sequence[str]

FILE_NAME = re.compile(r".*\w\.[A-Za-z]\w{0,5}")
NOT_A_NUMBER = re.compile(r"[^\d\s]")
# These are our headings for the ways in which each program lays out a line.
ANTCONC_3 = (
    ["Number", "Left", HIT_AND_RIGHT, "File"],
    ["Number", "Left", "Hit", "Right", "File"],
    ["Number", "Left", "", "Hit", "Right", "File"],
)
ANTCONC_4 = ["File", "Left", "Hit", "Right"]
CQPWEB = ["Number", "Text ID", "Left", "Hit", "Right"]
MOST_WORDS_IN_A_HIT = 6
STEM_LETTERS = 3
LIST_OF_COLUMNS = "Order of tab-delimited text:"
LISTED_COLUMN = re.compile(r"\d+\. (.+)")
TAB_IN_CONTEXT = WsdmetaError(
    "this line's context has a tab, so there is no telling which cell is its hit.",
    "Replace that tab with a space.",
)


def headings_for(sample: Sequence[Cells]) -> list[str] | None:
    """Headings for these rows, if they are the lines of a concordance."""
    rows = [_trimmed(cells) for cells in sample if "".join(cells).strip()]
    for headings in (*ANTCONC_3, ANTCONC_4, CQPWEB):
        wide = [cells for cells in rows if len(cells) >= len(headings)]  # so not the titles
        lines = [cells for cells in wide if _fits(cells, headings)]
        are_most = lines and len(lines) >= len(wide) / 2 and len(lines) >= len(rows) / 3
        if are_most and _is_header_of(wide[0], lines, headings):
            return None
        if are_most and (headings in ANTCONC_3 or _run_on(lines, headings)):
            return _with_further_columns(headings, lines)
    return None


def _is_header_of(first: Cells, lines: Sequence[Cells], headings: list[str]) -> bool:
    """Whether the first row has short headings, and the hits below it do not share their stems."""
    if first is lines[0] or not all(0 < len(cell.split()) <= 3 for cell in first[: len(headings)]):
        return False
    stems = {_stem(cells[_hit_column(headings)]) for cells in lines}
    has_left = any(" " in cells[headings.index("Left")] for cells in lines)
    return len(stems) > len(lines) / 2 or not has_left


def _trimmed(cells: Cells) -> list[str]:
    return [cell.strip(' "\r\n') for cell in cells]


def _fits(cells: Cells, headings: list[str]) -> bool:
    row = dict(zip(headings, cells, strict=False))
    if "Number" in row and not row["Number"][:1].isdigit():
        return False
    if "File" in row and not FILE_NAME.fullmatch(row["File"]):
        return False
    if "Text ID" in row and len(row["Text ID"].split()) != 1:
        return False
    return headings in ANTCONC_3 or 0 < len(row["Hit"].split()) <= MOST_WORDS_IN_A_HIT


def _run_on(lines: Sequence[Cells], headings: list[str]) -> bool:
    """Whether most of the lines read as one sentence, which a title, a topic and a text do not."""
    left, right = headings.index("Left"), headings.index("Right")
    running = [x for x in lines if " " in x[left] and x[right] and not x[right][0].isupper()]
    return len(running) >= len(lines) / 2


def _with_further_columns(headings: list[str], rows: Sequence[Cells]) -> list[str]:
    """The headings, and a blank for each further column. The first that has words is the sense."""
    width = max(map(len, rows))
    header = headings + [""] * (width - len(headings))
    if headings == CQPWEB:  # which goes on with tagged copies, and with each text's metadata
        return header
    for i in range(len(headings), width):
        if any(NOT_A_NUMBER.search(cells[i]) for cells in rows if i < len(cells)):
            header[i] = "sense"
            break
    return header


def listed_headings(lines: Sequence[str]) -> tuple[list[str], int] | None:
    """The columns of CQPweb's printer-friendly header, and how many lines that header has."""
    stripped = [line.strip() for line in lines]
    if LIST_OF_COLUMNS not in stripped:
        return None
    first = stripped.index(LIST_OF_COLUMNS) + 1
    headings = []
    for line in stripped[first:]:
        if not (listed := LISTED_COLUMN.fullmatch(line)):
            break
        headings.append(listed[1])
    return (headings, first + len(headings)) if headings else None


@dataclass(frozen=True)
class Realigner:
    """AntConc 3 leaves a context's tabs in it, so that the later cells of its line slip.

    Attributes:
        stems: how the hits of the other lines start.
    """

    headings: list[str]
    stems: frozenset[str]

    @classmethod
    def of(cls, headings: list[str], sample: Sequence[Cells]) -> "Realigner | None":
        """None unless these are the headings of one of AntConc 3's layouts."""
        layout = next((x for x in ANTCONC_3 if headings[: len(x)] == x), None)
        if layout is None:
            return None
        hit = _hit_column(layout)
        whole = [x for x in map(_trimmed, sample) if len(x) >= len(layout) and _fits(x, layout)]
        return cls(layout, frozenset(_stem(cells[hit]) for cells in whole))

    def realigned(self, cells: list[str]) -> list[str]:
        """The cells with each context in one. Raises if it is not clear where the hit is."""
        file = len(self.headings) - 1
        names = (i for i in range(file, len(cells)) if FILE_NAME.fullmatch(cells[i].strip()))
        slipped = next(names, file) - file
        if not slipped:
            return cells
        usual = _hit_column(self.headings)
        hits = [i for i in range(usual, usual + slipped + 1) if _stem(cells[i]) in self.stems]
        if len(hits) != 1:
            raise TAB_IN_CONTEXT
        after_left = 2 + hits[0] - usual
        right = hits[0] if HIT_AND_RIGHT in self.headings else hits[0] + 1
        return [
            cells[0],
            "\t".join(cells[1:after_left]),
            *cells[after_left:right],
            "\t".join(cells[right : file + slipped]),
            *cells[file + slipped :],
        ]


def _hit_column(headings: list[str]) -> int:
    return headings.index(HIT_AND_RIGHT if HIT_AND_RIGHT in headings else "Hit")


def _stem(cell: str) -> str:
    word = FIRST_WORD.search(cell)
    return word[0][:STEM_LETTERS].casefold() if word else ""
