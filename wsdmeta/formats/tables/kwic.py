"""Concordances, whether ours or another program's: a hit between two contexts."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass

from wsdmeta.formats.roles import Named, find_field
from wsdmeta.formats.rows import Markup, Row

OUR_COLUMNS = ("file", "line", "word", "left", "hit", "right", "sentence")
# Such as <s> or <doc id="1">, which Sketch Engine leaves in the contexts.
STRUCTURE_TAG = re.compile(r"""</?[A-Za-z][\w.:-]*(?:\s+[\w.:-]+=(?:"[^"<>]*"|[^\s<>]*))*\s*/?>""")
FIRST_WORD = re.compile(r"\w+|\S")
HIT_AND_RIGHT = "Hit and right context"  # our heading for a column of AntConc 3's
# CQPweb's heading for a line in one column, and the marks that it may put around a hit.
WHOLE_LINE = "Concordance line"
MARKED_HIT = re.compile(r"<<<([^<>]*)>>>")


@dataclass(frozen=True)
class Kwic:
    """The names of a concordance's columns. Without `right`, the hit is its column's first word."""

    left: str
    hit: str
    right: str | None

    def join(self, row: Row) -> Row:
        """Give the row a text, which the model reads, and leave its cells as they are."""
        if is_ours(row.fields):
            return _join_ours(row)
        left, hit, right = (
            without_tags(_cell(row, name)) for name in (self.left, self.hit, self.right)
        )
        if self.right is None and (word := FIRST_WORD.match(hit)):
            _set_text(row, left, word[0], hit[word.end() :], gap="")
        else:
            _set_text(row, left, hit, right)
        return row


def _cell(row: Row, name: str | None) -> str:
    value = None if name is None else row.fields[name]
    return "" if value is None else row.unguarded(str(value))


def _set_text(row: Row, left: str, hit: str, right: str, gap: str = " ") -> None:
    before = f"{left} " if left and (hit or right) else left
    text = before + gap.join(filter(None, (hit, right)))
    row.markup = Markup(text, hit=(len(before), len(before) + len(hit)))


def is_ours(names: Container[str]) -> bool:
    """Whether these are the columns of a concordance that we wrote."""
    return "hit" in names and all(name in names for name in OUR_COLUMNS)


def _join_ours(row: Row) -> Row:
    """Give a row of our own concordance its text, spaced as its `sentence` shows."""
    names = "left", "hit", "right", "sentence"
    left, hit, right, sentence = (_cell(row, name).strip() for name in names)
    if left and not _is_unspaced(left[-1], hit, sentence):
        left += " "
    if right and not _is_unspaced(hit, right[0], sentence):
        right = f" {right}"
    row.markup = Markup(left + hit + right, hit=(len(left), len(left) + len(hit)))
    return row


def _is_unspaced(first: str, second: str, sentence: str) -> bool:
    return first + second in sentence and f"{first} {second}" not in sentence


def without_tags(cell: str) -> str:
    return " ".join(STRUCTURE_TAG.sub(" ", MARKED_HIT.sub(r"\1", cell)).split())


def find_kwic(headings: Sequence[str], named: Named = ()) -> Kwic | None:
    """A concordance's columns, or None if these are not the headings of one."""
    left = find_field(headings, "left", named)
    right = find_field(headings, "right", named)
    if left and right and (hit := _hit_between(left, right, headings, named)):
        return Kwic(left, hit, right)
    if left and HIT_AND_RIGHT in headings:
        return Kwic(left, HIT_AND_RIGHT, None)
    return None


def _hit_between(left: str, right: str, headings: Sequence[str], named: Named) -> str | None:
    """The column with a name for a hit, or else the only one between the two contexts."""
    first, last = sorted(map(headings.index, (left, right)))
    between = headings[first + 1 : last]
    hit = find_field(headings, "hit", named)
    if hit and hit not in between and "hit" not in dict(named):  # "Hit" may be its number
        hit = find_field(between, "hit") or hit
    if hit is None and len(between) == 1 and not find_field(headings, "text", named):
        return between[0]
    return hit


def with_marked_hit(row: Row) -> Row:
    """Give a line of CQPweb's that is not cut into columns its text, if it marks the hit."""
    line = _cell(row, WHOLE_LINE)
    if hit := MARKED_HIT.search(line):
        _set_text(row, *map(without_tags, (line[: hit.start()], hit[1], line[hit.end() :])))
    return row
