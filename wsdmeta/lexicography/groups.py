"""Divide a corpus into groups, by folder, file, year, decade or a column, and into documents."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.formats.roles import plain_name
from wsdmeta.formats.tables.kwic import is_ours
from wsdmeta.lexicography.dates import Years, periods, start_of, without_time
from wsdmeta.tagging.passages import Passage

BLANK = "(blank)"
ROWS_BEFORE_WARNING = 10_000  # of a missing column, so that a typo need not cost a long run
DOCUMENT_HEADINGS = {
    "file",
    "filename",
    "document",
    "documentid",
    "doc",
    "docid",
    "textid",
    "title",
}
DECADE = re.compile(r"[12]\d\d0")


@dataclass(frozen=True)
class Group:
    """`year` is when it starts, with a fraction, if the groups are times."""

    name: str
    year: float | None = None


class Grouping:
    """Says which group each passage is in. A column wins over what we know by the same name."""

    def __init__(self, by: str, corpus: CorpusReader) -> None:
        self.by = by
        folders = tuple(filter(os.path.isdir, corpus.paths))
        self._compared_folders = folders if len(folders) > 1 else ()
        self._years = Years(corpus.files)
        self._columns: dict[str, None] = {}
        self._found = False
        self._rows_without = 0

    def values_of(self, passage: Passage[object]) -> dict[str, str]:
        """Its value in each column by which it could be grouped."""
        file = passage.cite().file
        cells = passage.cells
        values = {"folder": _folder_name(file, self._compared_folders), "file": file}
        if year := self._years.of(cells, file):
            values |= {"year": str(year), "decade": f"{year // 10}0s"}
        return values | {name: x for name, x in cells.items() if x.strip() or name not in values}

    def value_of(self, passage: Passage[object]) -> str:
        """Its group, unless that is a date, which `groups` may put in a longer period."""
        values = self.values_of(passage)
        for name, value in reversed(values.items()):
            if plain_name(name) == plain_name(self.by):
                self._found = True
                return self._spelled(normalize("NFC", " ".join(value.split()))) or BLANK
        self._columns |= dict.fromkeys(values)
        self._rows_without += 1
        if self._rows_without == ROWS_BEFORE_WARNING and not self._found:
            warn(f"none of the first {ROWS_BEFORE_WARNING:,} rows has a column {quoted(self.by)}.")
        return BLANK

    def _spelled(self, value: str) -> str:
        if plain_name(self.by) == "decade" and DECADE.fullmatch(value):
            return f"{value}s"
        return without_time(value)

    def require_column(self) -> None:
        """Raise an error if no passage had the column."""
        is_by_time = plain_name(self.by) in ("year", "decade")
        if is_by_time and self._years.unread:
            cause = f"no year can be read in the date {quoted(self._years.unread)}."
            warn(f"{cause}\n  Write it as in 2019-03-04.")
        if not self._columns or self._found:
            return
        remedy = f"Give --by one of: {quoted(', '.join(self._columns), 300)}."
        if is_by_time:
            remedy = "Put years in the files' names, or give --metadata a column of dates."
        raise WsdmetaError(f"there is no column {quoted(self.by)} to count by.", remedy)

    def groups(self, values: Collection[str]) -> dict[str, Group]:
        """The group of each value, in the order of the groups."""
        known = [value for value in values if value != BLANK]
        times = periods(known, self.by) if len(known) > 1 else None
        groups = {value: Group(value) for value in values}
        groups |= {value: Group(time, start_of(time)) for value, time in (times or {}).items()}
        return dict(sorted(groups.items(), key=lambda pair: _natural_order(pair[1].name)))


def document_of(passage: Passage[object]) -> str | None:
    """What a column calls it, or else the file. None for a table's row that is one by itself."""
    for name, value in passage.cells.items():
        if plain_name(name) in DOCUMENT_HEADINGS and value.strip():
            return f"{passage.cite().file} {value}"
    is_alone = passage.row.stands_alone and not is_ours(passage.row.fields)
    return None if is_alone else passage.cite().file


@lru_cache(maxsize=16)
def _folder_name(file: str, compared: tuple[str, ...]) -> str:
    """That of the nearest compared folder that holds the file, or else of the file's own."""
    wanted = set(map(Path, compared))
    folder = next((parent for parent in Path(file).parents if parent in wanted), Path(file).parent)
    return os.path.basename(os.path.abspath(folder))


def _natural_order(group: str) -> tuple[bool, list[str], str]:
    """A key that puts "chapter 2" before "chapter 10", and the blank group last."""
    parts = re.split(r"(\d+)", group.casefold())
    return group == BLANK, [part.zfill(20) if part.isdigit() else part for part in parts], group
